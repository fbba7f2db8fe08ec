#include <marshlight/scene/child_list.h>

#include "core/fail.h"
#include "scene/child_slots.h"

namespace marsh {

ChildList::Iterator::Iterator() = default;
ChildList::Iterator::Iterator(const Iterator& other) = default;
ChildList::Iterator& ChildList::Iterator::operator=(const Iterator& other) = default;
ChildList::Iterator::~Iterator() = default;

ChildList::Iterator& ChildList::Iterator::operator++() {
  // Letting go of a removed child runs its destructor, which may remove the next one.
  child_ = nullptr;
  Node* const child = slots_ ? slots_->findFrom(next_) : nullptr;
  if (child && child->slotInParent_ < end_) {
    child_ = child;
    next_ = std::size_t{child->slotInParent_} + 1;
  } else {
    slots_ = nullptr;
  }
  return *this;
}

ChildList::Iterator ChildList::Iterator::operator++(int) {
  Iterator before = *this;
  ++*this;
  return before;
}

std::size_t ChildList::size() const {
  return parent_->children_ ? parent_->children_->getChildCount() : 0;
}

Ref<Node> ChildList::operator[](std::size_t index) const {
  if (index >= size()) fail("Node::getChildren: there is no child {} among {}", index, size());
  return parent_->children_->getChild(index);
}

Ref<Node> ChildList::front() const {
  return (*this)[0];
}

Ref<Node> ChildList::back() const {
  return (*this)[empty() ? 0 : size() - 1];
}

ChildList::Iterator ChildList::begin() const {
  Iterator first;
  if (empty()) return first;
  first.slots_ = parent_->children_;
  first.next_ = first.slots_->getChild(0)->slotInParent_;
  first.end_ = first.slots_->getSlotCount();
  return ++first;
}

}  // namespace marsh
