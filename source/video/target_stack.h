#pragma once

#include <deque>

#include "video/pass_builder.h"

namespace marsh {

/// The targets that a frame is drawing into, with the screen at the bottom. Each waits while those above it are drawn,
/// so that it takes one pass.
class TargetStack {
 public:
  struct Level {
    PassBuilder pass;
    Color background;
    /// By pushRenderTarget, and not by setRenderTarget.
    bool isPushed = false;
  };

  explicit TargetStack(Backend& backend) : backend_(backend) {}

  /// Drops all levels but the bottom one, and starts that.
  void begin(TextureHandle target, Size size, Color background, Color stored);
  void push(TextureHandle target, Size size, Color background, bool isPushed);
  /// Runs the top level, which is gone afterwards even if that throws.
  void pop();

  [[nodiscard]] std::size_t getCount() const { return count_; }
  Level& operator[](std::size_t level) { return levels_[level]; }
  Level& getTop() { return levels_[count_ - 1]; }
  /// The level above the bottom that draws into `target`, or null.
  Level* find(TextureHandle target);
  /// Whether `draw` reads a target that is on the stack.
  bool isReadBy(const Draw& draw);

 private:
  Backend& backend_;
  /// Those from `count_` on are kept for their memory.
  std::deque<Level> levels_ = std::deque<Level>(1);
  std::size_t count_ = 1;
};

}  // namespace marsh
