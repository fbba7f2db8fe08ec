#include "scene/mesh_block.h"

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
  BoxQuad all;
  Int4 counts{};
  for (const BoxQuad& quad : boxes_) {
#pragma GCC unroll 3
    for (std::size_t axis = 0; axis < 3; ++axis) {
      all.sides[axis] = minLanes(all.sides[axis], quad.sides[axis]);
      all.sides[axis + 3] = maxLanes(all.sides[axis + 3], quad.sides[axis + 3]);
    }
    counts -= quad.sides[0] <= quad.sides[3];
  }
  bounds_ = {};
  visibleCount_ = 0;
  for (std::size_t lane = 0; lane < kLanes; ++lane) {
    bounds_.add(all.get(lane));
    visibleCount_ += static_cast<std::size_t>(counts[lane]);
  }
}

}  // namespace marsh
