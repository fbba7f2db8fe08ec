#pragma once

#include "assets/gltf/primitive.h"

namespace tinygltf {
struct Mesh;
}

// What moves the vertices of a primitive.
namespace marsh::gltf {

/// Gives the reader's mesh its morph targets, under the names that `mesh` has for them.
void readMorphTargets(PrimitiveReader& reader, const tinygltf::Mesh& mesh);
/// Gives each vertex its four strongest joints, with weights that add up to 1. The skin has `jointCount` joints.
void readJoints(PrimitiveReader& reader, std::size_t jointCount);

}  // namespace marsh::gltf
