#pragma once

#include <marshlight/assets/node_options.h>
#include <marshlight/scene/drawable_node.h>

namespace marsh {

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
