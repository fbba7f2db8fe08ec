#pragma once

#include <cstdint>

#include "software/bins.h"

namespace marsh::software {

/// The pixels of one block at which one triangle passed the depth test.
struct Stamp {
  const Triangle* triangle;
  std::uint32_t block;
  /// Bit `4 * y + x`.
  std::uint32_t pixels;
};

/// Stamps are shaded when this many have gathered.
inline constexpr std::size_t kStampLimit = 8192;

/// The tile that a thread is drawing. It lies at the start of the thread's Scratch.
struct alignas(64) Tile {
  /// Row by row. Both have a spare place at kTilePixels, which takes discarded fragments without a branch.
  std::uint32_t colors[kTilePixels + kBlockPixels];
  /// Block by block.
  float depths[kTilePixels + kBlockPixels];
  /// One triangle may go past the limit.
  Stamp stamps[kStampLimit + kTileBlocks + 1];
  /// Its top left pixel.
  int x;
  int y;
};

}  // namespace marsh::software
