#include "video/target_stack.h"

#include <algorithm>

#include "video/premultiplied_alpha.h"

namespace marsh {

void TargetStack::begin(TextureHandle target, Size size, Color background, Color stored) {
  count_ = 1;
  getTop().pass.begin(target, size, stored);
  getTop().background = background;
}

void TargetStack::push(TextureHandle target, Size size, Color background, bool isPushed) {
  // Draws that wait must see the target's old contents.
  for (std::size_t level = 0; level < count_; ++level) {
    PassBuilder& pass = levels_[level].pass;
    if (std::ranges::any_of(pass.getDraws(), [&](const Draw& draw) { return reads(draw, target); })) {
      pass.execute(backend_, true);
    }
  }
  if (count_ == levels_.size()) levels_.emplace_back();
  Level& level = levels_[count_++];
  level.pass.begin(target, size, premultiply(background));
  level.background = background;
  level.isPushed = isPushed;
}

void TargetStack::pop() {
  levels_[--count_].pass.execute(backend_, false);
}

TargetStack::Level* TargetStack::find(TextureHandle target) {
  for (std::size_t level = 1; level < count_; ++level) {
    if (levels_[level].pass.getTarget() == target) return &levels_[level];
  }
  return nullptr;
}

bool TargetStack::isReadBy(const Draw& draw) {
  for (std::size_t level = 1; level < count_; ++level) {
    if (reads(draw, levels_[level].pass.getTarget())) return true;
  }
  return false;
}

}  // namespace marsh
