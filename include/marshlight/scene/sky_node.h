#pragma once

#include <marshlight/scene/drawable_node.h>

#include <numbers>
#include <vector>

namespace marsh {

/// The faces of a cube as they look from inside. They may differ in size. Unfolded, `left`, `front`, `right` and `back`
/// form a row, with `top` above `front` and `bottom` below it.
struct SkyBoxImages {
  Image right{};   ///< +X
  Image left{};    ///< -X
  Image top{};     ///< +Y
  Image bottom{};  ///< -Y
  Image front{};   ///< -Z
  Image back{};    ///< +Z
};

/// A picture behind everything, infinitely far away. It turns with its node and ignores its position. It gives no
/// light, has no bounds, and is never picked.
class SkyNode : public DrawableNode {
 public:
  /// The faces are filtered across their edges, so no seam shows. Throws `Error` if an image is empty.
  static Ref<SkyNode> createBox(const SkyBoxImages& images);
  /// `panorama` is equirectangular, like an `Environment`'s: its top row is +Y and its middle is +X. Its last row lies
  /// `extent` radians down from the top, and fills the rest. Throws `Error` if it is null or `extent` is not above 0
  /// and at most pi.
  static Ref<SkyNode> createDome(Ref<Texture> panorama, float extent = std::numbers::pi_v<float>);

  /// Multiplies the picture, in linear light. With an alpha below 1, the skies that were added earlier show through.
  void setColor(const glm::vec4& color);
  [[nodiscard]] glm::vec4 getColor() const { return parts_.front().material->baseColor; }

 protected:
  void draw(DrawContext& context) override;

 private:
  struct Part {
    Ref<Mesh> mesh;
    Ref<Material> material;
  };

  SkyNode() = default;

  void addPart(MeshData shape, Ref<Texture> texture, Wrap wrapU);

  std::vector<Part> parts_;
};

}  // namespace marsh
