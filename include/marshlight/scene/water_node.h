#pragma once

#include <marshlight/scene/drawable_node.h>

#include <vector>

namespace marsh {

struct WaterOptions {
  /// Along X and Z.
  glm::vec2 size{20.0f};
  /// What the water shows from straight above in full light, in linear light. An alpha below 1 lets the ground through.
  glm::vec4 color{0.01f, 0.07f, 0.1f, 1.0f};
  /// The height above the mean and the length of the longest wave. Shorter ones are lower in proportion.
  float waveHeight = 0.03f;
  float waveLength = 3.0f;
  /// With 1, each wave moves as fast as on deep water.
  float waveSpeed = 0.6f;
  /// The angle about +Y from +X to where the waves go, in radians.
  float waveDirection = 0.6f;
  /// How far a slope of 1 shifts the reflection, as a share of the view.
  float distortion = 0.12f;
  /// The reflection's pixels for each of the view's, along each side, up to 1. With 0, the scene is drawn only once and
  /// the water reflects an even sky.
  float reflectionScale = 0.5f;
};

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
