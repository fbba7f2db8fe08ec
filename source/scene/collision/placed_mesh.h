#pragma once

#include <marshlight/scene/node.h>
#include <marshlight/video/material.h>

#include <glm/matrix.hpp>

#include "scene/collision/triangle.h"
#include "scene/collision/triangle_tree.h"

namespace marsh::collision {

/// A mesh at its place in the world, ready to be searched. It keeps nothing alive.
class PlacedMesh {
 public:
  PlacedMesh(Node& node, const MeshPlacement& placement, TriangleTree& tree)
      : node_(&node),
        instance_(placement.instance),
        mesh_(&placement.mesh),
        material_(placement.material),
        doubleSided_(material_ && material_->doubleSided),
        tree_(&tree),
        axes_(glm::mat3(placement.transform)),
        position_(placement.transform[3]),
        determinant_(glm::determinant(axes_)),
        inverse_(glm::inverse(axes_)) {}

  [[nodiscard]] Node& getNode() const { return *node_; }
  [[nodiscard]] std::size_t getInstance() const { return instance_; }
  [[nodiscard]] const Mesh& getMesh() const { return *mesh_; }
  [[nodiscard]] const TriangleTree& getTree() const { return *tree_; }
  /// May be null.
  [[nodiscard]] const Material* getMaterial() const { return material_; }
  [[nodiscard]] bool isDoubleSided() const { return doubleSided_; }

  /// Calls `visit(triangle)` for the triangles that the probe may touch. That may shorten the probe.
  template <class Visit>
  void trace(const Probe& probe, const Visit& visit) const {
    const glm::dvec3 offset = position_ - probe.origin;
    const auto visitCorners = [&](std::uint32_t number, const Corners& corners) {
      const auto place = [&](const glm::dvec3& corner) { return axes_ * corner + offset; };
      visit(Triangle{place(corners[0]), place(corners[1]), place(corners[2]), number, determinant_ < 0.0 ? -1.0 : 1.0});
    };
    if (std::isnormal(determinant_)) return tree_->trace(toMeshSpace(probe), probe.length, visitCorners);
    // A mesh that is scaled flat is still drawn, but no probe can be taken into its space.
    tree_->forEachTriangle(visitCorners);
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
  const Mesh* mesh_;
  const Material* material_;
  bool doubleSided_;
  TriangleTree* tree_;
  glm::dmat3 axes_;
  glm::dvec3 position_;
  double determinant_;
  glm::dmat3 inverse_;
};

/// A PlacedMesh that can be searched after the visit that gave it.
struct HeldMesh {
  PlacedMesh placed;
  Ref<const Mesh> mesh = &placed.getMesh();
  Ref<const TriangleTree> tree = &placed.getTree();
};

}  // namespace marsh::collision
