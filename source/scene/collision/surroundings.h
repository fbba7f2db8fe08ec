#pragma once

#include <marshlight/scene/collision.h>

#include "scene/collision/scene_tracer.h"

namespace marsh::collision {

/// A triangle that an ellipsoid or a ray has met.
struct Impact {
  /// What this measures depends on the call that returns it.
  double distance = 0.0;
  glm::dvec3 point{0.0};
  /// The unit direction in which the triangle pushes.
  glm::dvec3 normal{0.0};
  /// Whether it was met from the side that is not drawn.
  bool fromBehind = false;
  Node* node = nullptr;
  std::size_t instance = 0;
  std::uint32_t triangle = 0;

  [[nodiscard]] Contact toContact() const { return {node, instance, triangle, point, normal}; }
};

/// The scene as one ellipsoid meets it. A move asks many small questions, so the meshes nearby are looked up once.
class Surroundings {
 public:
  /// `call` is for errors. `self` may be null; it and its descendants are never met.
  Surroundings(const char* call, SceneContents& scene, const Collider& collider, const Node* self)
      : search_(call, scene, {collider.subtree, self, collider.filter}), radii_(collider.radii) {}

  [[nodiscard]] const glm::dvec3& getRadii() const { return radii_; }

  /// The first triangle in the ellipsoid's way, with the share of `motion` that leads to it.
  std::optional<Impact> sweep(const glm::dvec3& center, const glm::dvec3& motion, const Node* except = nullptr);
  /// The triangle that is deepest in the ellipsoid, with its distance from the centre in radii.
  std::optional<Impact> findDeepest(const glm::dvec3& center);
  /// The first triangle along a unit direction, from either side, with its distance.
  std::optional<Impact> cast(const glm::dvec3& origin, const glm::dvec3& direction, double length,
                             const Impact* onSameMeshAs = nullptr);
  /// Whether a point is on a triangle whose normal has at least `minCosine` with `up`.
  bool isOnLevelFace(const glm::dvec3& point, const glm::dvec3& up, double minCosine);

 private:
  /// Calls `visit(mesh, triangle)` as PlacedMesh::trace does.
  template <class Visit>
  void trace(const Probe& probe, const Visit& visit);
  [[nodiscard]] Triangle toSphereSpace(Triangle triangle) const;
  /// For a triangle and the ellipsoid's place in the space of the unit sphere around `center`.
  [[nodiscard]] Impact describe(const PlacedMesh& mesh, const Triangle& triangle, const glm::dvec3& center,
                                const glm::dvec3& place) const;

  Search search_;
  glm::dvec3 radii_;
  /// The search's scratch list has the meshes that touch this.
  std::optional<Probe> region_;
};

}  // namespace marsh::collision
