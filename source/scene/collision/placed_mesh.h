#pragma once

#include <marshlight/scene/node.h>
#include <marshlight/video/material.h>

#include <glm/matrix.hpp>

#include "scene/collision/triangle.h"
#include "scene/collision/triangle_tree.h"

namespace marsh::collision {

/// A mesh at its place in the world, ready to be searched.
class PlacedMesh {
 public:
  PlacedMesh(Node& node, const MeshPlacement& placement, Ref<TriangleTree> tree)
      : node_(&node),
        instance_(placement.instance),
        mesh_(&placement.mesh),
        material_(placement.material),
        tree_(std::move(tree)),
        axes_(glm::mat3(placement.transform)),
        position_(placement.transform[3]),
        determinant_(glm::determinant(axes_)),
        inverse_(glm::inverse(axes_)) {}

  [[nodiscard]] Node& getNode() const { return *node_; }
  [[nodiscard]] std::size_t getInstance() const { return instance_; }
  [[nodiscard]] const Ref<const Mesh>& getMesh() const { return mesh_; }
  /// May be null.
  [[nodiscard]] const Material* getMaterial() const { return material_.get(); }
  [[nodiscard]] bool isDoubleSided() const { return material_ && material_->doubleSided; }

  /// Calls `visit(triangle)` for the triangles that the probe may touch. That may shorten the probe.
  template <class Visit>
  void trace(const Probe& probe, const Visit& visit) const {
    const glm::dvec3 offset = position_ - probe.origin;
    const auto visitNumber = [&](std::uint32_t number) {
      const auto [a, b, c] = tree_->getTriangle(number);
      const auto place = [&](const glm::dvec3& corner) { return axes_ * corner + offset; };
      visit(Triangle{place(a), place(b), place(c), number, determinant_ < 0.0 ? -1.0 : 1.0});
    };
    if (std::isnormal(determinant_)) return tree_->trace(toMeshSpace(probe), probe.length, visitNumber);
    // A mesh that is scaled flat is still drawn, but no probe can be taken into its space.
    for (std::uint32_t number = 0; number < tree_->getTriangleCount(); ++number) visitNumber(number);
  }

 private:
  [[nodiscard]] BoxProbe toMeshSpace(const Probe& probe) const {
    const glm::dmat3 stretch(glm::abs(inverse_[0]), glm::abs(inverse_[1]), glm::abs(inverse_[2]));
    const Probe local{inverse_ * (probe.origin - position_), inverse_ * probe.direction, 0.0, stretch * probe.reach};
    // Floats resolve the mesh only from nearby, so the test starts at a plane just before it.
    const Box& bounds = tree_->getBounds();
    const glm::dvec3 nearest = glm::min(local.direction * (glm::dvec3(bounds.min) - local.reach - local.origin),
                                        local.direction * (glm::dvec3(bounds.max) + local.reach - local.origin));
    const double start = (nearest.x + nearest.y + nearest.z) / glm::dot(local.direction, local.direction);
    return BoxProbe(local, start > 0.0 ? start * (1.0 - 1e-6) : 0.0);
  }

  Node* node_;
  std::size_t instance_;
  Ref<const Mesh> mesh_;
  Ref<const Material> material_;
  Ref<TriangleTree> tree_;
  glm::dmat3 axes_;
  glm::dvec3 position_;
  double determinant_;
  glm::dmat3 inverse_;
};

}  // namespace marsh::collision
