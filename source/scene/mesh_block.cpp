#include "scene/mesh_block.h"

#include <algorithm>
#include <memory>

namespace marsh {

void MeshBlock::append(Node& node) {
  const std::size_t row = nodes_.size();
  if (row == placements_.capacity()) {
    placements_.reserve(std::bit_ceil(row + 1));
    for (std::size_t moved = 0; moved < row; ++moved) nodes_[moved]->placement_ = &placements_[moved];
  }
  placements_.emplace_back();
  worlds_.emplace_back();
  nodes_.emplace_back();
  if (row % kLanes == 0) boxes_.emplace_back();

  const std::unique_ptr<LoosePlacement> loose(static_cast<LoosePlacement*>(node.placement_));
  fillRow(row, node);
}

void MeshBlock::remove(Node& node, MeshBlock& donor) {
  const std::size_t row = getRow(*node.placement_);
  node.placement_ = new LoosePlacement{placements_[row], worlds_[row]};
  node.block_ = nullptr;
  if (donor.nodes_.back() != &node) fillRow(row, *donor.nodes_.back());
  donor.dropLastRow();
}

void MeshBlock::fillRow(std::size_t row, Node& node) {
  placements_[row] = *node.placement_;
  worlds_[row] = node.getStoredWorld();
  nodes_[row] = &node;
  node.placement_ = &placements_[row];
  node.block_ = this;
  markMoved(placements_[row]);
  markParentsStale();
}

void MeshBlock::dropLastRow() {
  const std::size_t row = nodes_.size() - 1;
  moved_[row / 64] &= ~(std::uint64_t{1} << (row % 64));
  placements_.pop_back();
  worlds_.pop_back();
  nodes_.pop_back();
  boxes_.back().set(row % kLanes, {});
  if (row % kLanes == 0) boxes_.pop_back();
  changed_ = true;
}

void MeshBlock::refreshParents() {
  if (!parentsStale_) return;
  const Node* refreshed = nullptr;
  forEachRow(moved_, [&](std::size_t row) {
    if (placements_[row].parent == refreshed) return;
    refreshed = placements_[row].parent;
    refreshed->refreshWorld();
  });
  parentsStale_ = false;
}

// This writes only to stale rows, and reads only their parents, which are fresh. So blocks do not race.
void MeshBlock::update() {
  const Node* parent = nullptr;
  Inheritance inheritance;
  forEachRow(moved_, [&](std::size_t row) {
    Placement& placement = placements_[row];
    __builtin_prefetch(reinterpret_cast<const char*>(&placement) + 1024, 1);
    __builtin_prefetch(reinterpret_cast<const char*>(&worlds_[row]) + 1024, 1);
    __builtin_prefetch(&boxes_[row / kLanes].sides[row % kLanes], 1);
    if (!placement.stale) return;
    if (placement.parent != parent) {
      parent = placement.parent;
      inheritance = parent->getInheritance();
    }
    refresh(placement, worlds_[row], inheritance);
  });
  forEachRow(moved_, [&](std::size_t row) { updateBox(row); });
  updateBounds();
  moved_ = {};
  changed_ = false;
}

inline void MeshBlock::updateBox(std::size_t row) {
  const WorldColumns world = WorldColumns::load(worlds_[row]);
  Float4 low = world.origin;
  Float4 high = world.origin;
  const auto addAxis = [&](Float4 column, int axis) {
    const Float4 atMin = column * meshBounds_.min[axis];
    const Float4 atMax = column * meshBounds_.max[axis];
    low += minLanes(atMin, atMax);
    high += maxLanes(atMin, atMax);
  };
  addAxis(world.x, 0);
  addAxis(world.y, 1);
  addAxis(world.z, 2);
  // An empty mesh, or a transform that has overflowed, draws nothing.
  const bool finite = (toBits(high - low < BoxQuad::kInfinity) & 7U) == 7U;
  const bool drawn = finite && placements_[row].visibleInTree;
  boxes_[row / kLanes].set(row % kLanes, drawn ? Box{{low[0], low[1], low[2]}, {high[0], high[1], high[2]}} : Box{});
}

void MeshBlock::updateBounds() {
  bounds_ = {};
  Int4 counts{};
  for (std::size_t run = 0; run * kRunQuads < boxes_.size(); ++run) {
    BoxQuad all;
    for (std::size_t index = run * kRunQuads; index < std::min((run + 1) * kRunQuads, boxes_.size()); ++index) {
      all.add(boxes_[index]);
      counts -= boxes_[index].sides[0] <= boxes_[index].sides[3];
    }
    const Box box = all.getUnion();
    runBoxes_[run / kLanes].set(run % kLanes, box);
    bounds_.add(box);
  }
  visibleCount_ = static_cast<std::size_t>(counts[0] + counts[1]) + static_cast<std::size_t>(counts[2] + counts[3]);
}

MeshBlock::RowSet MeshBlock::findInside(const Frustum& frustum) const {
  RowSet inside{};
  for (std::size_t word = 0; word * 64 < nodes_.size(); ++word) {
    for (unsigned runs = frustum.test(runBoxes_[word]); runs != 0; runs &= runs - 1) {
      const std::size_t first = (word * kLanes + std::countr_zero(runs)) * kRunQuads;
      for (std::size_t quad = first; quad < std::min(first + kRunQuads, boxes_.size()); ++quad) {
        inside[word] |= std::uint64_t{frustum.test(boxes_[quad])} << (quad * kLanes % 64);
      }
    }
  }
  return inside;
}

}  // namespace marsh
