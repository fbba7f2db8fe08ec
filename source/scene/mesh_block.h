#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "scene/frustum.h"
#include "scene/placement.h"

namespace marsh {

class MeshBatch;

/// Up to kCapacity mesh nodes of one batch, as rows of flat arrays, with a box around them all.
class MeshBlock {
 public:
  static constexpr std::size_t kCapacity = 256;
  using RowSet = std::array<std::uint64_t, kCapacity / 64>;

  template <class Visit>
  static void forEachRow(const RowSet& rows, const Visit& visit) {
    for (std::size_t word = 0; word < rows.size(); ++word) {
      for (std::uint64_t bits = rows[word]; bits != 0; bits &= bits - 1) visit(word * 64 + std::countr_zero(bits));
    }
  }

  MeshBlock(MeshBatch& batch, const Box& meshBounds) : batch_(&batch), meshBounds_(meshBounds) {}

  /// The block in which `node` has a row.
  static MeshBlock& of(const Node& node) { return *node.block_; }
  [[nodiscard]] MeshBatch& getBatch() const { return *batch_; }
  [[nodiscard]] std::size_t getRowCount() const { return nodes_.size(); }
  [[nodiscard]] Node& getNode(std::size_t row) const { return *nodes_[row]; }
  void setMeshBounds(const Box& bounds) {
    meshBounds_ = bounds;
    for (const Placement& placement : placements_) markMoved(placement);
  }

  /// Moves the node's own placement into a new row.
  void append(Node& node);
  /// Gives the node a placement of its own again, and fills its row with the last row of `donor`, which may be this.
  void remove(Node& node, MeshBlock& donor);

  void markMoved(const Placement& placement) {
    const std::size_t row = getRow(placement);
    moved_[row / 64] |= std::uint64_t{1} << (row % 64);
    changed_ = true;
  }
  /// Says that a stale row may have a stale parent.
  void markParentsStale() { parentsStale_ = true; }
  [[nodiscard]] glm::mat4x3& getWorld(const Placement& placement) { return worlds_[getRow(placement)]; }

  [[nodiscard]] bool needsUpdate() const { return changed_; }
  /// The first step of an update, which may write to other blocks.
  void refreshParents();
  /// The second step. Once every block has taken the first, blocks may take this one in parallel.
  void update();

  // These are current after an update. The box of a hidden row is empty.
  [[nodiscard]] const Box& getBounds() const { return bounds_; }
  [[nodiscard]] std::size_t getVisibleCount() const { return visibleCount_; }
  [[nodiscard]] std::span<const glm::mat4x3> getWorlds() const { return worlds_; }
  [[nodiscard]] std::span<const BoxQuad> getBoxes() const { return boxes_; }
  [[nodiscard]] Box getBox(std::size_t row) const { return boxes_[row / kLanes].get(row % kLanes); }
  /// The rows whose boxes touch `frustum`.
  [[nodiscard]] RowSet findInside(const Frustum& frustum) const;

 private:
  /// A run is this many quads of boxes in a row. Each word of a RowSet has a run for each lane.
  static constexpr std::size_t kRunQuads = 64 / kLanes / kLanes;

  [[nodiscard]] std::size_t getRow(const Placement& placement) const {
    return static_cast<std::size_t>(&placement - placements_.data());
  }
  void fillRow(std::size_t row, Node& node);
  void dropLastRow();
  void updateBox(std::size_t row);
  void updateBounds();

  bool changed_ = false;
  bool parentsStale_ = false;
  /// The rows whose boxes are out of date. Every stale row is among them.
  RowSet moved_{};
  std::vector<Placement> placements_;
  std::vector<glm::mat4x3> worlds_;
  std::vector<BoxQuad> boxes_;
  std::vector<Node*> nodes_;
  std::size_t visibleCount_ = 0;
  Box bounds_;
  MeshBatch* batch_;
  Box meshBounds_;
  /// Nodes that were added together mostly lie together, so one test of a run spares those of its rows.
  std::array<BoxQuad, kCapacity / 64> runBoxes_;
};

}  // namespace marsh
