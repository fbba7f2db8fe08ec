#pragma once

#include <marshlight/assets/mesh_data.h>
#include <marshlight/video/resource.h>

#include <cstddef>
#include <cstdint>
#include <vector>

namespace marsh {

/// Geometry that can be drawn.
class Mesh : public Resource {
 public:
  /// Throws `Error` if an index is out of range, attributes differ in length, the last primitive is incomplete, a
  /// position is not finite or a joint's weight is negative. The joint weights of each vertex are scaled to add up
  /// to 1. `margin` widens the mesh's box on every side, for a shader that moves its vertices.
  static Ref<Mesh> create(MeshData data, float margin = 0.0f);

  /// Replaces the contents, for the draws that follow. It is meant for every frame, and reuses its memory. If it throws
  /// as `create` does, the mesh is as it was. No other thread may be using the mesh.
  void update(const MeshData& data);
  /// How often `update` has changed the mesh.
  [[nodiscard]] std::uint64_t getRevision() const { return revision_; }

  [[nodiscard]] const MeshData& getData() const { return data_; }
  [[nodiscard]] const Box& getBounds() const { return bounds_; }
  /// The number of points, lines or triangles.
  [[nodiscard]] std::size_t getPrimitiveCount() const;

  /// How many joints a pose must give, if it gives any. The two calls below throw `Error` for one with too few.
  [[nodiscard]] std::size_t getJointCount() const { return jointBounds_.size(); }
  /// A box around the mesh in a pose. It reads no vertices, so it is quick and not tight.
  [[nodiscard]] Box getBounds(const Pose& pose) const;
  /// Fills `positions` with the vertices as they are drawn in a pose.
  void computePositions(const Pose& pose, std::vector<glm::vec3>& positions) const;

 private:
  Mesh(MeshData data, float margin);

  [[nodiscard]] Box widen(const Box& box) const;
  void prepareToPose();
  [[nodiscard]] bool usesJoints(const Pose& pose) const;

  MeshData data_;
  float margin_;
  Box bounds_;
  /// Around the vertices that each joint moves, and the offsets of each morph target.
  std::vector<Box> jointBounds_;
  std::vector<Box> morphBounds_;
  std::uint64_t revision_ = 0;
};

}  // namespace marsh
