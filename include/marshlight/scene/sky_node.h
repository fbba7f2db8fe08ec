#pragma once

#include <marshlight/assets/sky_box_images.h>
#include <marshlight/scene/drawable_node.h>

#include <numbers>
#include <vector>

namespace marsh {

/// A picture behind everything, infinitely far away. It turns with its node and ignores its position. It gives no
/// light, has no bounds, and is never picked.
class SkyNode : public DrawableNode {
 public:
  struct Part {
    Ref<Mesh> mesh;
    Ref<Material> material;
  };

  /// The faces are filtered across their edges, so no seam shows. Throws `Error` if an image is empty.
  static Ref<SkyNode> createBox(const SkyBoxImages& images);
  /// `panorama` is equirectangular, like an `Environment`'s: its top row is +Y and its middle is +X. Its last row lies
  /// `extent` radians down from the top, and fills the rest. Throws `Error` if it is null or `extent` is not above 0
  /// and at most pi.
  static Ref<SkyNode> createDome(Ref<Texture> panorama, float extent = std::numbers::pi_v<float>);
  /// Any shape around the origin. Throws `Error` if either is null, or the material's `depthMode` is not `Sky`.
  static Ref<SkyNode> create(Ref<Mesh> mesh, Ref<Material> material);

  [[nodiscard]] const std::vector<Part>& getParts() const { return parts_; }

  /// Multiplies the picture, in linear light. With an alpha below 1, the skies that were added earlier show through.
  void setColor(const glm::vec4& color);
  [[nodiscard]] glm::vec4 getColor() const { return parts_.front().material->baseColor; }

 protected:
  void draw(DrawContext& context) override;

 private:
  SkyNode() = default;

  void addPart(MeshData shape, Ref<Texture> texture, Wrap wrapU);

  std::vector<Part> parts_;
};

}  // namespace marsh
