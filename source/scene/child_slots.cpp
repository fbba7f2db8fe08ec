#include "scene/child_slots.h"

#include <algorithm>
#include <utility>

namespace marsh {

void ChildSlots::append(Ref<Node> child) {
  closeHoles();
  child->slotInParent_ = static_cast<std::uint32_t>(slots_.size());
  slots_.push_back(std::move(child));
}

Ref<Node> ChildSlots::remove(const Node& child) {
  countHole(child.slotInParent_);
  Ref<Node> reference = std::move(slots_[child.slotInParent_]);
  closeHoles();
  return reference;
}

void ChildSlots::moveAllTo(std::vector<Ref<Node>>& children) {
  for (Ref<Node>& slot : slots_) {
    if (slot) children.push_back(std::move(slot));
  }
  slots_.clear();
  holeTree_.clear();
  holeCount_ = 0;
}

const Ref<Node>& ChildSlots::getChild(std::size_t index) const {
  if (index + holeCount_ >= holeTree_.size()) return slots_[index + holeCount_];
  std::size_t slot = 0;
  for (std::size_t span = holeTree_.size() / 2; span > 0; span /= 2) {
    const std::size_t childrenInSpan = span - holeTree_[slot + span - 1];
    if (childrenInSpan <= index) {
      index -= childrenInSpan;
      slot += span;
    }
  }
  return slots_[slot];
}

void ChildSlots::countHole(std::size_t slot) {
  while (holeTree_.size() <= slot) {
    holeTree_.resize(std::max<std::size_t>(1, holeTree_.size() * 2));
    holeTree_.back() = static_cast<std::uint32_t>(holeCount_);
  }
  for (; slot < holeTree_.size(); slot |= slot + 1) ++holeTree_[slot];
  ++holeCount_;
}

void ChildSlots::closeHoles() {
  if (holeCount_ <= getChildCount() || getReferenceCount() > 1) return;
  std::erase_if(slots_, [](const Ref<Node>& slot) { return !slot; });
  for (std::uint32_t slot = 0; slot < slots_.size(); ++slot) slots_[slot]->slotInParent_ = slot;
  holeTree_.clear();
  holeCount_ = 0;
}

}  // namespace marsh
