#pragma once

#include <marshlight/assets/node_options.h>
#include <marshlight/scene/drawable_node.h>

#include <vector>

namespace marsh {

/// A rectangle of water that faces +Y, with waves, the sun's glint and a mirror image of the scene.
class WaterNode : public DrawableNode {
 public:
  /// Both throw `Error` if a number is not finite or is out of its range.
  static Ref<WaterNode> create(const WaterOptions& options = {});
  void setOptions(const WaterOptions& options);
  [[nodiscard]] const WaterOptions& getOptions() const { return options_; }

  [[nodiscard]] Box getLocalBounds() const override;
  /// The surface at rest.
  void visitMeshes(const MeshVisitor& visit) const override;

 protected:
  explicit WaterNode(const WaterOptions& options);

  void prepare(const PrepareContext& context) override;
  void draw(DrawContext& context) override;

 private:
  [[nodiscard]] Ref<Texture> findTarget(Size size);
  void setWaves(float time);
  void setLight(const View& view);

  WaterOptions options_;
  Ref<Mesh> mesh_;
  Ref<Material> material_ = Material::create();
  /// One for each size of view, the last used first.
  std::vector<Ref<Texture>> targets_;
  /// The view that the first target is for.
  std::optional<glm::mat4> reflectedView_;
};

}  // namespace marsh
