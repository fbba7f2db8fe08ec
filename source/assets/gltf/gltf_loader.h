#pragma once

#include <marshlight/assets/model_data.h>

namespace marsh {
class JobPool;
class LoadContext;
}  // namespace marsh

namespace marsh::gltf {

/// Reads a .gltf or .glb file. Everything in this namespace throws an `Error` that gives the cause alone.
ModelData load(LoadContext& context, JobPool& jobs);

}  // namespace marsh::gltf
