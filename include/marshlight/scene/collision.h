#pragma once

#include <marshlight/scene/ray.h>

#include <optional>

namespace marsh {

/// An ellipsoid along the world's axes, and what it collides with. The default is the size of a person.
struct Collider {
  glm::vec3 radii{0.35f, 0.9f, 0.35f};
  /// Under gravity: the highest ledge that it walks onto, and the deepest that it walks down without falling.
  float stepHeight = 0.3f;
  /// Under gravity: the steepest ground that it stands on and walks up, in radians from 0 to pi/2.
  float maxSlope = 0.8f;
  /// If set, only this node and its descendants are in its way. It is not kept alive.
  const Node* subtree = nullptr;
  NodeFilter filter{};
};

/// Where an ellipsoid touches a triangle, in world space.
struct Contact {
  Ref<Node> node{};
  /// Which of the node's instances or parts was touched, and which triangle of that mesh.
  std::size_t instance = 0;
  std::uint32_t triangle = 0;
  glm::vec3 point{0.0f};
  /// The unit direction in which the triangle pushes. At an edge or a corner it is not the triangle's own normal.
  glm::vec3 normal{0.0f};
};

struct EllipsoidMove {
  glm::vec3 center{0.0f};
  /// How far the ellipsoid is to go.
  glm::vec3 motion{0.0f};
  /// How far gravity pulls it besides. With none it flies: nothing is ground, and it slides along every surface alike.
  glm::vec3 fall{0.0f};
};

struct MoveResult {
  /// Where the ellipsoid ends.
  glm::vec3 center{0.0f};
  /// What it stands on there.
  std::optional<Contact> ground{};
  /// The first thing that stopped it or turned it aside, other than ground.
  std::optional<Contact> obstacle{};
};

}  // namespace marsh
