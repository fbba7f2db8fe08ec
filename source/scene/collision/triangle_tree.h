#pragma once

#include <marshlight/video/mesh.h>

#include <optional>
#include <vector>

#include "scene/collision/bvh.h"

namespace marsh::collision {

using Corners = std::array<glm::vec3, 3>;

/// The vertices of a triangle of `mesh`.
inline std::array<std::size_t, 3> getVertices(const MeshData& mesh, std::size_t triangle) {
  const std::size_t first = 3 * triangle;
  if (mesh.indices.empty()) return {first, first + 1, first + 2};
  return {mesh.indices[first], mesh.indices[first + 1], mesh.indices[first + 2]};
}

/// Finds the triangles of one mesh in one pose, and follows both as they change.
///
/// A mesh that has never changed gets its tree at once. After a change, every triangle's box is tested instead, until
/// that has cost as much as refitting the tree, or as building one if there is none to refit or it fits poorly.
class TriangleTree : public RefCounted {
 public:
  /// The mesh must be alive whenever this is used.
  explicit TriangleTree(const Mesh& mesh) : mesh_(mesh) {}

  [[nodiscard]] bool isCurrent(const Pose& pose) const;
  /// Takes the mesh as it is now, in `pose`.
  void follow(const Pose& pose);

  /// At least as large as the triangles.
  [[nodiscard]] const Box& getBounds() const { return bounds_; }

  /// Calls `visit(number, corners)` for each triangle whose box the probe enters. That may shorten `length`.
  template <class Visit>
  void trace(const BoxProbe& probe, const double& length, const Visit& visit) {
    if (fit_ != Fit::Good) improveIfDue();
    const auto test = [&](const Leaf& leaf) {
      probe.forEachTouched(leaf.getBoxes(), length, [&](std::uint32_t lane) {
        if (lane < leaf.count) visit(leaf.numbers[lane], leaf.getTriangle(lane));
      });
    };
    if (fit_ == Fit::None || fit_ == Fit::Stale) {
      for (std::uint32_t first = 0; first < triangleCount_; first += kLanes) test(makeRun(first));
      return;
    }
    bvh_.trace(
        probe, length, [&](std::uint32_t leaf) { test(leaves_[leaf]); },
        [this](std::uint32_t leaf) __attribute__((always_inline)) { prefetch(leaves_[leaf]); });
  }

  /// Calls `visit(number, corners)` for every triangle.
  template <class Visit>
  void forEachTriangle(const Visit& visit) const {
    for (std::uint32_t number = 0; number < triangleCount_; ++number) visit(number, getTriangle(number));
  }

 private:
  enum class Fit : std::uint8_t { None, Stale, Poor, Good };

  /// Up to four triangles, one in each lane. A copy spares a search two waits for memory: the indices, then the
  /// vertices.
  struct alignas(64) Leaf {
    /// By corner, then by axis. Spare lanes repeat a triangle.
    std::array<std::array<Float4, 3>, 3> corners;
    std::array<std::uint32_t, kLanes> numbers;
    std::size_t count;

    [[nodiscard]] Corners getTriangle(std::uint32_t lane) const {
      const auto get = [&](const std::array<Float4, 3>& at) {
        return glm::vec3(at[0][lane], at[1][lane], at[2][lane]);
      };
      return {get(corners[0]), get(corners[1]), get(corners[2])};
    }
    [[nodiscard]] BoxQuad getBoxes() const {
      const auto low = [&](int axis) {
        return minLanes(minLanes(corners[0][axis], corners[1][axis]), corners[2][axis]);
      };
      const auto high = [&](int axis) {
        return maxLanes(maxLanes(corners[0][axis], corners[1][axis]), corners[2][axis]);
      };
      return {{low(0), low(1), low(2), high(0), high(1), high(2)}};
    }
  };

  [[nodiscard]] Corners getTriangle(std::uint32_t number) const {
    const std::array<std::size_t, 3> vertices = getVertices(mesh_.getData(), number);
    return {positions_[vertices[0]], positions_[vertices[1]], positions_[vertices[2]]};
  }
  void copyCorners(Leaf& leaf) const;
  /// A leaf of the triangles from `first` on.
  [[nodiscard]] Leaf makeRun(std::uint32_t first) const;
  void improveIfDue();
  void refit();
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
  LargeBuffer<Leaf> leaves_;
  Fit fit_ = Fit::None;
  double costWhenBuilt_ = 0.0;
  int searchesSinceChange_ = 0;
};

}  // namespace marsh::collision
