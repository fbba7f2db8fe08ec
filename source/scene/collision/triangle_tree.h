#pragma once

#include <marshlight/video/mesh.h>

#include <optional>
#include <vector>

#include "scene/collision/bvh.h"

namespace marsh::collision {

/// The vertices of a triangle of `mesh`.
inline std::array<std::size_t, 3> getCorners(const MeshData& mesh, std::size_t triangle) {
  const std::size_t first = 3 * triangle;
  if (mesh.indices.empty()) return {first, first + 1, first + 2};
  return {mesh.indices[first], mesh.indices[first + 1], mesh.indices[first + 2]};
}

/// Finds the triangles of one mesh in one pose, and follows both as they change.
///
/// A mesh that has never changed gets its tree at once. One that changes has its tree refitted, and gets a new one only
/// when enough searches have gone by without a change to pay for it. With no tree, every triangle's box is tested.
class TriangleTree : public RefCounted {
 public:
  /// The mesh must be alive whenever this is used.
  explicit TriangleTree(const Mesh& mesh) : mesh_(mesh) {}

  [[nodiscard]] bool isCurrent(const Pose& pose) const;
  /// Takes the mesh as it is now, in `pose`.
  void follow(const Pose& pose);

  [[nodiscard]] std::uint32_t getTriangleCount() const { return triangleCount_; }
  /// At least as large as the triangles.
  [[nodiscard]] const Box& getBounds() const { return bounds_; }
  [[nodiscard]] std::array<glm::vec3, 3> getTriangle(std::uint32_t triangle) const {
    const std::array<std::size_t, 3> corners = getCorners(mesh_.getData(), triangle);
    return {positions_[corners[0]], positions_[corners[1]], positions_[corners[2]]};
  }

  /// As Bvh::trace, with the numbers of triangles.
  template <class Visit>
  void trace(const BoxProbe& probe, const double& length, const Visit& visit) {
    if (fit_ != Fit::Good && searchesUntilBuild_-- <= 0) build();
    if (fit_ != Fit::None) return bvh_.trace(probe, length, visit);
    for (std::uint32_t first = 0; first < triangleCount_; first += kLanes) {
      probe.forEachTouched(getBoxes(first), length, [&](std::uint32_t lane) { visit(first + lane); });
    }
  }

 private:
  enum class Fit : std::uint8_t { None, Poor, Good };

  [[nodiscard]] Box getBox(std::uint32_t triangle) const;
  [[nodiscard]] BoxQuad getBoxes(std::uint32_t first) const;
  void build();

  const Mesh& mesh_;
  std::optional<std::uint64_t> revision_;
  std::vector<glm::mat4x3> joints_;
  std::vector<float> morphWeights_;
  std::vector<glm::vec3> posed_;
  /// The mesh's own, or `posed_`.
  const glm::vec3* positions_ = nullptr;
  std::uint32_t triangleCount_ = 0;
  Box bounds_;

  Bvh bvh_;
  Fit fit_ = Fit::None;
  double costWhenBuilt_ = 0.0;
  int searchesUntilBuild_ = 0;
};

}  // namespace marsh::collision
