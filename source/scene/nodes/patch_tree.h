#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "scene/nodes/height_field.h"

namespace marsh {

/// The sides of a patch, as steps to its neighbours. Bit N of a mask of sides stands for the Nth.
inline constexpr glm::ivec2 kPatchSides[] = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}};

/// A patch that a view needs.
struct ChosenPatch {
  /// Unique within the tree.
  std::uint32_t number;
  SampleGrid grid;
  /// The sides at which the neighbour has only every second vertex.
  unsigned coarseSides;
  bool shadowOnly;
};

/// A quadtree over a height field. Each patch has the same number of cells, and its four children cover it with twice
/// the detail.
class PatchTree {
 public:
  explicit PatchTree(const HeightField& field);

  [[nodiscard]] const Box& getBounds() const { return patches_.back().bounds; }
  /// The coarsest patches that keep within the error and that may show or cast a shadow. Neighbours differ by at most
  /// one level. The result lasts until the next call.
  std::span<const ChosenPatch> choose(const ViewContext& context, const glm::mat4x3& world, float maxPixelError,
                                      bool castsShadows);

  /// Queries take the full detail in tiles, which are the areas of the patches of one level.
  using TileVisitor = std::function<void(std::size_t number, const SampleGrid& grid)>;
  [[nodiscard]] std::size_t getTileCount() const;
  /// Visits the tiles that `rank` wants, in its order. The boxes are in the field's space.
  void visitTiles(const BoxRanker& rank, const TileVisitor& visit) const;

 private:
  /// Level 0 has all the detail.
  struct Address {
    int level;
    glm::ivec2 place;

    [[nodiscard]] Address getParent() const { return {level + 1, place / 2}; }
  };
  struct Patch {
    Box bounds;
    /// How far it is, at most, above or below the full detail.
    float error = 0.0f;
    /// The last view in which its children stood in for it.
    std::uint64_t splitInView = 0;
  };
  struct Level {
    glm::ivec2 count;
    std::uint32_t firstPatch;
  };
  struct Sight;

  [[nodiscard]] Address getRoot() const { return {static_cast<int>(levels_.size()) - 1, {0, 0}}; }
  [[nodiscard]] int getTileLevel() const { return std::min(getRoot().level, 1); }
  [[nodiscard]] bool exists(Address address) const;
  [[nodiscard]] std::uint32_t getNumber(Address address) const;
  [[nodiscard]] SampleGrid getGrid(Address address) const;
  [[nodiscard]] bool isSplit(Address address) const { return patches_[getNumber(address)].splitInView == view_; }
  template <class Visit>
  void forEachChild(Address address, const Visit& visit) const;

  void measure(const HeightField& field, Address address);
  void refine(Address address, const Sight& sight);
  void split(Address address);
  void collect(Address address, const Sight& sight);
  void descend(Address address, const BoxRanker& rank, const TileVisitor& visit) const;

  glm::ivec2 lastSample_;
  std::vector<Level> levels_;
  std::vector<Patch> patches_;
  std::uint64_t view_ = 0;
  std::vector<ChosenPatch> chosen_;
};

}  // namespace marsh
