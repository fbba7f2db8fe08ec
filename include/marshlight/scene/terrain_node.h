#pragma once

#include <marshlight/assets/node_options.h>
#include <marshlight/scene/drawable_node.h>

#include <memory>
#include <optional>
#include <vector>

namespace marsh {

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

  /// A copy of the heights, with the height scale and the smoothing applied.
  [[nodiscard]] HeightMap getHeightMap() const;
  [[nodiscard]] glm::vec2 getSpacing() const;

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
