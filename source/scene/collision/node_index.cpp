#include "scene/collision/node_index.h"

namespace marsh::collision {
namespace {

/// Costs, as multiples of testing one loose row.
constexpr std::size_t kCostOfBlock = 8;
constexpr std::size_t kCostOfBuildingRow = 128;

}  // namespace

void NodeIndex::noteChange(const MeshBlock& block) {
  ++revision_;
  const auto [entry, isNew] = places_.try_emplace(&block);
  Place& place = entry->second;
  if (!place.loose) takeFromTree(place.index);
  if (isNew || !place.loose) {
    place = {true, loose_.size()};
    loose_.emplace_back();
  }
  loose_[place.index] = {&block, 0};
}

void NodeIndex::noteRemoval(const MeshBlock& last) {
  ++revision_;
  const auto entry = last.getRowCount() == 1 ? places_.find(&last) : places_.end();
  if (entry == places_.end()) return;
  const Place place = entry->second;
  if (place.loose) {
    places_.at(loose_.back().block).index = place.index;
    loose_[place.index] = loose_.back();
    loose_.pop_back();
  } else {
    takeFromTree(place.index);
  }
  places_.erase(entry);
}

void NodeIndex::takeFromTree(std::size_t index) {
  settled_[index] = nullptr;
  if (--settledCount_ > 0) return;
  bvh_.clear();
  rowsInTree_ = 0;
}

void NodeIndex::rebuildIfDue() {
  std::size_t rows = rowsInTree_;
  std::size_t spent = 0;
  for (LooseBlock& loose : loose_) {
    rows += loose.block->getRowCount();
    spent += loose.searches++ * (loose.block->getRowCount() + kCostOfBlock);
  }
  if (spent < rows * kCostOfBuildingRow) return;

  std::vector<Bvh::Item> items;
  items.reserve(rows);
  std::erase(settled_, nullptr);
  for (const LooseBlock& loose : loose_) settled_.push_back(loose.block);
  loose_.clear();
  for (std::size_t index = 0; index < settled_.size(); ++index) {
    places_.at(settled_[index]) = {false, index};
    for (std::size_t row = 0; row < settled_[index]->getRowCount(); ++row) {
      const Box box = settled_[index]->getBox(row);
      if (!box.isEmpty()) items.push_back({box, static_cast<std::uint32_t>(index * MeshBlock::kCapacity + row)});
    }
  }
  bvh_.build(items);
  settledCount_ = settled_.size();
  rowsInTree_ = items.size();
}

}  // namespace marsh::collision
