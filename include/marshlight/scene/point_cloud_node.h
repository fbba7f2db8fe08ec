#pragma once

#include <marshlight/scene/drawable_node.h>

#include <memory>
#include <span>

namespace marsh {

/// The most points of one cloud.
inline constexpr std::size_t kMaxCloudPoints = 1'000'000'000;

/// Many unlit points. They are grouped by place into chunks, and only the chunks in view are drawn.
class PointCloudNode : public DrawableNode {
 public:
  /// See `setPoints`.
  static Ref<PointCloudNode> create(std::span<const glm::vec3> positions = {}, std::span<const Color> colors = {});
  ~PointCloudNode() override;

  /// Replaces the points with a copy of these. It is meant for every frame, and reuses its memory. A position that is
  /// not finite, as a sensor gives for no reading, is left out. Throws `Error`, and keeps the old points, unless there
  /// is one colour for each position, or none.
  void setPoints(std::span<const glm::vec3> positions, std::span<const Color> colors = {});
  [[nodiscard]] std::size_t getPointCount() const;

  /// The side of a point in pixels: 2 by default. Throws `Error` unless it is from 1 to 64.
  void setPointSize(float pixels);
  [[nodiscard]] float getPointSize() const { return material_->pointSize; }
  /// The cloud's own material, whose base colour multiplies the points' colours.
  [[nodiscard]] const Ref<Material>& getMaterial() const { return material_; }

  [[nodiscard]] Box getLocalBounds() const override;
  /// The chunks, as meshes of points.
  void visitMeshes(const MeshVisitor& visit) const override;

 protected:
  PointCloudNode();

  void draw(DrawContext& context) override;

 private:
  struct State;

  std::unique_ptr<State> state_;
  Ref<Material> material_;
};

}  // namespace marsh
