#pragma once

#include "software/tile.h"

namespace marsh::software {

/// Keeps draws inside their viewports. Triangles are cut to whole blocks already; in a block that an edge of the
/// viewport crosses, the pixels outside get a depth that nothing passes.
class TileScissor {
 public:
  TileScissor(Tile& tile, const Screen& screen)
      : tile_(tile), screen_(screen), last_(screen.size.width - 1, screen.size.height - 1) {}

  void set(const Viewport& viewport) {
    if (viewport.first == first_ && viewport.last == last_) return;
    release();
    first_ = viewport.first;
    last_ = viewport.last;
    block();
  }
  /// Gives the blocked pixels their depths back.
  void release() {
    if (isBlocking_) unblock();
  }
  /// Inside the viewport.
  void clearDepth();

 private:
  template <class Change>
  void changeDepths(bool inside, const Change& change);
  void block();
  void unblock();

  Tile& tile_;
  const Screen& screen_;
  glm::ivec2 first_{0};
  glm::ivec2 last_;
  bool isBlocking_ = false;
};

}  // namespace marsh::software
