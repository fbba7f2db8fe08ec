#include "software/tile_scissor.h"

#include <bit>

namespace marsh::software {
namespace {

/// Set in a float from 0 to 1, it gives one of at least 2.
constexpr std::uint32_t kBlockedBit = 0x40000000;
constexpr std::uint32_t kSignBit = 0x80000000;

}  // namespace

template <class Change>
void TileScissor::changeDepths(bool inside, const Change& change) {
  const glm::ivec2 first = first_ - glm::ivec2(tile_.x, tile_.y);
  const glm::ivec2 last = last_ - glm::ivec2(tile_.x, tile_.y);
  for (TilePlane& plane : std::span(tile_.planes).first(screen_.samples)) {
    for (int y = 0; y < kTileSide; ++y) {
      for (int x = 0; x < kTileSide; ++x) {
        if ((x >= first.x && x <= last.x && y >= first.y && y <= last.y) != inside) continue;
        float& depth = plane.depths[placeOfDepth(x, y)];
        depth = std::bit_cast<float>(change(std::bit_cast<std::uint32_t>(depth)));
      }
    }
  }
}

void TileScissor::clearDepth() {
  changeDepths(true, [](std::uint32_t) { return std::uint32_t{0}; });
}

void TileScissor::block() {
  const auto crossesBlock = [](int edge, int tileStart, int targetSide) {
    return edge % kBlockSide != 0 && edge > tileStart && edge < tileStart + kTileSide && edge < targetSide;
  };
  const auto [width, height] = screen_.size;
  isBlocking_ = crossesBlock(first_.x, tile_.x, width) || crossesBlock(last_.x + 1, tile_.x, width) ||
                crossesBlock(first_.y, tile_.y, height) || crossesBlock(last_.y + 1, tile_.y, height);
  if (isBlocking_) changeDepths(false, [](std::uint32_t bits) { return (bits & ~kSignBit) | kBlockedBit; });
}

void TileScissor::unblock() {
  changeDepths(false, [](std::uint32_t bits) { return bits & ~kBlockedBit; });
  isBlocking_ = false;
}

}  // namespace marsh::software
