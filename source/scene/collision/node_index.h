#pragma once

#include <unordered_map>
#include <vector>

#include "scene/collision/bvh.h"
#include "scene/mesh_block.h"

namespace marsh::collision {

/// Finds a scene's mesh nodes by their boxes.
///
/// Blocks that stay as they are go into a tree. A block that changes leaves it and is loose: its rows are tested one by
/// one. The tree is built again once that has cost as much as a build, so what moves in every frame never causes one.
class NodeIndex {
 public:
  /// For a block that is new or has changed.
  void noteChange(const MeshBlock& block);
  /// Before a batch loses a node, with its last block, which dies if it has one row.
  void noteRemoval(const MeshBlock& last);
  /// Changes with either of the above.
  [[nodiscard]] std::uint64_t getRevision() const { return revision_; }

  /// Calls `visit(block, row)` for each visible row whose box the probe enters. That may shorten `length`.
  template <class Visit>
  void trace(const BoxProbe& probe, const double& length, const Visit& visit) {
    if (!loose_.empty()) rebuildIfDue();
    bvh_.trace(probe, length, [&](std::uint32_t id) {
      if (const MeshBlock* block = settled_[id / MeshBlock::kCapacity]) visit(*block, id % MeshBlock::kCapacity);
    });
    for (const LooseBlock& loose : loose_) {
      if (!probe.touches(loose.block->getBounds(), length)) continue;
      const std::span<const BoxQuad> boxes = loose.block->getBoxes();
      for (std::size_t quad = 0; quad < boxes.size(); ++quad) {
        probe.forEachTouched(boxes[quad], length, [&](std::size_t lane) { visit(*loose.block, quad * kLanes + lane); });
      }
    }
  }

 private:
  struct LooseBlock {
    const MeshBlock* block = nullptr;
    /// The searches since it last changed.
    std::size_t searches = 0;
  };
  struct Place {
    bool loose = true;
    std::size_t index = 0;
  };

  void takeFromTree(std::size_t index);
  void rebuildIfDue();

  std::unordered_map<const MeshBlock*, Place> places_;
  std::vector<LooseBlock> loose_;
  /// The blocks that the tree was built from, with null for those that have left.
  std::vector<const MeshBlock*> settled_;
  std::size_t settledCount_ = 0;
  std::size_t rowsInTree_ = 0;
  Bvh bvh_;
  std::uint64_t revision_ = 0;
};

}  // namespace marsh::collision
