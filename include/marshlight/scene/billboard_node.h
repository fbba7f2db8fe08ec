#pragma once

#include <marshlight/scene/drawable_node.h>

#include <cstdint>

namespace marsh {

enum class BillboardFacing : std::uint8_t {
  Camera,   ///< Flat on the screen, as for a marker or a glow.
  Upright,  ///< Turns about the node's Y axis alone, as for a tree or a beam.
};

struct BillboardOptions {
  /// The node's X and Y scales multiply it.
  glm::vec2 size{1.0f};
  /// The point of the picture that lies at the node: (0, 0) is its top left, and (0.5, 1) the middle of its foot.
  glm::vec2 anchor{0.5f};
  BillboardFacing facing = BillboardFacing::Camera;
  /// Radians counter-clockwise about the anchor.
  float roll = 0.0f;
  /// Multiplies the material's base colour, in linear light.
  glm::vec4 color{1.0f};
};

/// A rectangle that faces whichever camera draws it. Billboards that share a material are drawn together.
class BillboardNode : public DrawableNode {
 public:
  /// Without a material, it gets one of its own that is unlit and blended. Throws `Error` as `setOptions` does.
  static Ref<BillboardNode> create(const BillboardOptions& options = {}, Ref<Material> material = {});

  [[nodiscard]] const BillboardOptions& getOptions() const { return options_; }
  /// Throws `Error` if a value is not finite, or the size is negative.
  void setOptions(const BillboardOptions& options);
  /// Never null.
  [[nodiscard]] const Ref<Material>& getMaterial() const { return material_; }
  void setMaterial(Ref<Material> material);

  /// Holds the rectangle whichever way it faces.
  [[nodiscard]] Box getLocalBounds() const override;

 protected:
  BillboardNode(const BillboardOptions& options, Ref<Material> material);

  void draw(DrawContext& context) override;

 private:
  BillboardOptions options_;
  Ref<Material> material_;
};

}  // namespace marsh
