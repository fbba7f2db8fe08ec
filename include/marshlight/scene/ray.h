#pragma once

#include <marshlight/scene/node.h>
#include <marshlight/video/mesh.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>

namespace marsh {

/// Half a line in world space. The direction may have any length but 0.
struct Ray {
  glm::vec3 origin;
  glm::vec3 direction;
};

/// Says whether a node's own meshes count in a query. It may neither change the scene nor query it.
using NodeFilter = std::function<bool(const Node&)>;

struct PickOptions {
  /// From the ray's origin, in world units.
  float maxDistance = std::numeric_limits<float>::infinity();
  /// If set, only this node and its descendants count.
  const Node* subtree = nullptr;
  NodeFilter filter{};
  /// Also hits the back faces that a single-sided material does not draw.
  bool backFaces = false;
};

/// Where a ray meets a triangle, in world space.
struct RayHit {
  Ref<Node> node{};
  /// The mesh that was hit, and which of the node's instances or parts it is.
  Ref<const Mesh> mesh{};
  std::size_t instance = 0;
  /// The triangle's number in `mesh`.
  std::uint32_t triangle = 0;
  glm::vec3 point{0.0f};
  /// The triangle's own unit normal, on the side that the ray came from.
  glm::vec3 normal{0.0f};
  /// From the ray's origin, in world units.
  float distance = 0.0f;
  /// The shares of the triangle's three corners in `point`.
  glm::vec3 barycentrics{0.0f};
  /// (0, 0) if the mesh has none.
  glm::vec2 texCoord{0.0f};
  bool backFace = false;
};

}  // namespace marsh
