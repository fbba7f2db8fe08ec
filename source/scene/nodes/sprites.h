#pragma once

#include <marshlight/scene/draw_context.h>

#include <glm/geometric.hpp>
#include <glm/mat3x3.hpp>

// What billboards and particles share.

namespace marsh {

/// A unit square around the origin that faces +Z. There is one for all nodes, so that the driver joins their draws.
const Mesh& getSpriteMesh();
/// Unlit and blended, with no shadow.
Ref<Material> createSpriteMaterial();

/// The camera's right, up and backward in world space. In a mirror they are left-handed, which keeps a sprite's front
/// towards the camera.
glm::mat3 getCameraAxes(const View& view);
inline bool isPerspective(const View& view) {
  return view.projection[2][3] != 0.0f;
}

/// What a transform multiplies the size of a particle by.
inline float getMeanScale(const glm::mat4x3& transform) {
  return (glm::length(transform[0]) + glm::length(transform[1]) + glm::length(transform[2])) / 3.0f;
}

/// A box in a node's space around a box in world space. Empty, so that the node is never culled, if the node is flat.
Box toLocalBounds(const Box& box, const glm::mat4& world);

}  // namespace marsh
