#include "scene/update_list.h"

#include "core/scope_exit.h"

namespace marsh {

void UpdateList::add(Node& node) {
  if (!running_) closeHoles();
  node.updateSlot_ = static_cast<std::uint32_t>(nodes_.size());
  nodes_.push_back(&node);
}

void UpdateList::remove(const Node& node) {
  nodes_[node.updateSlot_] = nullptr;
  ++holeCount_;
}

void UpdateList::run(float seconds) {
  running_ = true;
  const ScopeExit stop([this] { running_ = false; });
  closeHoles();
  const std::size_t count = nodes_.size();
  for (std::size_t slot = 0; slot < count; ++slot) {
    if (const Ref<Node> node = nodes_[slot]) node->update(seconds);
  }
}

void UpdateList::closeHoles() {
  if (holeCount_ * 2 <= nodes_.size()) return;
  std::erase(nodes_, nullptr);
  for (std::uint32_t slot = 0; slot < nodes_.size(); ++slot) nodes_[slot]->updateSlot_ = slot;
  holeCount_ = 0;
}

}  // namespace marsh
