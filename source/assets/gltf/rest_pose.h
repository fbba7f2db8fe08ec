#pragma once

#include "assets/gltf/primitive.h"

// Skins and morph targets, baked into the vertices as they stand when no animation plays.
namespace marsh::gltf {

/// For each joint of a skin, the transform from the mesh to the model's space. `world` has an entry for each node.
std::vector<glm::mat4x3> findJointTransforms(const Document& document, int skin, std::span<const glm::mat4> world);

/// Adds each morph target, times its weight.
void applyMorphTargets(PrimitiveReader& reader, std::span<const double> weights);
/// Moves the vertices into the model's space.
void applySkin(PrimitiveReader& reader, std::span<const glm::mat4x3> joints);

}  // namespace marsh::gltf
