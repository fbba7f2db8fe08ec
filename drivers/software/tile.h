#pragma once

#include <cstdint>

#include "software/bins.h"
#include "software/target.h"

namespace marsh::software {

/// The samples of one block at which one triangle passed the depth test.
struct Stamp {
  const Triangle* triangle;
  /// Bit `16 * sample + 4 * y + x`.
  std::uint64_t samples;
  std::uint32_t block;

  /// Bit `4 * y + x`: whether that pixel has any of the samples.
  [[nodiscard]] std::uint32_t pixels() const {
    const auto halves = static_cast<std::uint32_t>(samples | samples >> 32);
    return (halves | halves >> 16) & 0xffff;
  }
};

/// A fragment is one word. From the top: its triangle's place in a group, a bit for each sample that it covers, and
/// y and x within the tile.
inline constexpr int kFragmentSampleShift = 2 * kTileBits;
inline constexpr int kFragmentTriangleShift = kFragmentSampleShift + kMaxSamples;

/// Where TilePlane::depths holds a pixel of the tile.
constexpr int placeOfDepth(int x, int y) {
  const int block = (y >> kBlockBits) * kTileBlocksAcross + (x >> kBlockBits);
  return block * kBlockPixels + (y & (kBlockSide - 1)) * kBlockSide + (x & (kBlockSide - 1));
}

/// Stamps are shaded when this many have gathered.
inline constexpr std::size_t kStampLimit = 8192;

/// The tile that a thread is drawing. It lies at the start of the thread's Scratch.
struct alignas(64) Tile {
  std::array<TilePlane, kMaxSamples> planes;
  /// One triangle may go past the limit.
  Stamp stamps[kStampLimit + kTileBlocks + 1];
  /// Its top left pixel.
  int x;
  int y;
};

}  // namespace marsh::software
