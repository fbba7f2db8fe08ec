#pragma once

#include <marshlight/scene/drawable_node.h>

#include <memory>
#include <optional>
#include <vector>

namespace marsh {

/// The most samples along a side of a terrain.
inline constexpr int kMaxTerrainSide = 16385;

/// A grid of heights, row by row. Columns run along +X and rows along +Z, so the top of a picture is towards -Z.
struct HeightMap {
  Size size{};
  std::vector<float> heights{};

  /// The mean of red, green and blue: 0 for black and 1 for white.
  static HeightMap fromImage(const Image& image);
};

struct TerrainOptions {
  /// The distance between samples along X and Z.
  glm::vec2 spacing{1.0f};
  /// Multiplies the heights.
  float heightScale = 1.0f;
  /// How often each height is blurred with its neighbours, from 0 to 100. One or two take the steps out of 8-bit maps.
  int smoothing = 0;
};

/// Ground from a height map, centred on the node in X and Z. It is drawn in patches, each as coarse as its distance
/// allows, that join without cracks. Its texture coordinates span the whole of it once.
class TerrainNode : public DrawableNode {
 public:
  /// Without a material it is white and `Lambert`. Throws `Error` if a side has under 2 samples or over
  /// `kMaxTerrainSide`, the heights do not match the size or are not finite, or an option is out of range.
  static Ref<TerrainNode> create(HeightMap map, const TerrainOptions& options = {}, Ref<Material> material = {});
  ~TerrainNode() override;

  /// Never null.
  [[nodiscard]] const Ref<Material>& getMaterial() const { return material_; }
  void setMaterial(Ref<Material> material);
  /// About how many pixels the drawn ground may be from its true height: 2 by default, and 0 for all detail.
  void setMaxPixelError(float pixels);
  [[nodiscard]] float getMaxPixelError() const { return maxPixelError_; }

  /// The height of the full-detail triangles at a place, all in world space, or nothing outside the terrain. The node
  /// may be moved, scaled and turned about Y. Throws `Error` if it is tilted.
  [[nodiscard]] std::optional<float> getHeight(float x, float z) const;
  /// Likewise, the smooth unit normal.
  [[nodiscard]] std::optional<glm::vec3> getNormal(float x, float z) const;

  [[nodiscard]] Box getLocalBounds() const override;
  /// The full-detail surface, in tiles without normals. Each is made at its first visit, and lives as long as the node.
  void visitMeshes(const MeshVisitor& visit) const override;
  void visitWantedMeshes(const BoxRanker& rank, const MeshVisitor& visit) const override;

 protected:
  TerrainNode(HeightMap map, const TerrainOptions& options, Ref<Material> material);

  void draw(DrawContext& context) override;

 private:
  struct State;

  /// A place in world space as a column and a row of the map, if it is inside.
  [[nodiscard]] std::optional<glm::dvec2> findInMap(const char* call, float x, float z) const;

  std::unique_ptr<State> state_;
  Ref<Material> material_;
  float maxPixelError_ = 2.0f;
};

}  // namespace marsh
