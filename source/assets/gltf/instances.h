#pragma once

#include <marshlight/assets/model_data.h>

namespace marsh::gltf {

struct Document;

/// Reads the EXT_mesh_gpu_instancing of one of the file's nodes into `node`, which has its parts.
void readInstances(const Document& document, int source, ModelData::Node& node);

}  // namespace marsh::gltf
