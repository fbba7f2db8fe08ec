#pragma once

#include <marshlight/scene/node.h>

#include <cstddef>
#include <cstdint>
#include <vector>

namespace marsh {

/// A node's children, in order. A removal leaves a hole, and the holes are closed once they outnumber the children.
/// An iterator holds a reference, and while there is one no child changes its slot.
class ChildSlots : public RefCounted {
 public:
  [[nodiscard]] std::size_t getChildCount() const { return slots_.size() - holeCount_; }
  [[nodiscard]] std::size_t getSlotCount() const { return slots_.size(); }

  void append(Ref<Node> child);
  /// Returns the reference that the slot held.
  Ref<Node> remove(const Node& child);
  void moveAllTo(std::vector<Ref<Node>>& children);

  /// The first child at or after `slot`, or null.
  [[nodiscard]] Node* findFrom(std::size_t slot) const {
    for (; slot < slots_.size(); ++slot) {
      if (slots_[slot]) return slots_[slot].get();
    }
    return nullptr;
  }
  /// `index` counts children alone, and is below their count.
  [[nodiscard]] const Ref<Node>& getChild(std::size_t index) const;

  /// These two take the place of the call stack, which a deep tree would overflow. One is the way back down while world
  /// transforms are refreshed. The other is where the owner leaves its children while an ancestor is being destroyed.
  const Node* pathChild = nullptr;
  std::vector<Ref<Node>>* orphans = nullptr;

 private:
  void countHole(std::size_t slot);
  void closeHoles();

  std::vector<Ref<Node>> slots_;
  /// A Fenwick tree of the holes, whose size is 0 or a power of two. Slots past its end have none.
  std::vector<std::uint32_t> holeTree_;
  std::size_t holeCount_ = 0;
};

}  // namespace marsh
