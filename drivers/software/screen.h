#pragma once

#include <marshlight/core/geometry.h>

#include <array>
#include <cstdint>

// How a target is divided, and how positions on it are counted.
namespace marsh::software {

/// One thread draws a tile from start to end, with its colour and depth in the cache.
inline constexpr int kTileBits = 6;
inline constexpr int kTileSide = 1 << kTileBits;
inline constexpr int kTilePixels = kTileSide * kTileSide;

/// Coverage and depth are tested for a block of 4x4 pixels at once.
inline constexpr int kBlockBits = 2;
inline constexpr int kBlockSide = 1 << kBlockBits;
inline constexpr int kBlockPixels = kBlockSide * kBlockSide;
inline constexpr int kTileBlocksAcross = kTileSide / kBlockSide;
inline constexpr int kTileBlocks = kTileBlocksAcross * kTileBlocksAcross;

/// Vertices snap to 1/256 pixel, counted from the centre of the top left pixel.
inline constexpr int kSubpixelBits = 8;
inline constexpr int kSubpixels = 1 << kSubpixelBits;

/// The standard pattern of 4x multisampling, in eighths of a pixel from its centre.
inline constexpr int kMaxSamples = 4;
inline constexpr int kSampleGridBits = 3;
inline constexpr std::array<glm::ivec2, kMaxSamples> kSampleOffsets = {{{-1, -3}, {3, -1}, {-3, 1}, {1, 3}}};

/// Triangles are clipped only this many pixels from the centre of the viewport, where their numbers would overflow.
inline constexpr float kGuardBand = 16000.0f;

/// The tiles and samples of a target.
struct Screen {
  Screen(Size targetSize, int samplesPerPixel)
      : size(targetSize),
        samples(samplesPerPixel),
        tilesAcross((size.width + kTileSide - 1) / kTileSide),
        tileCount(tilesAcross * ((size.height + kTileSide - 1) / kTileSide)) {}

  Size size;
  int samples;
  int tilesAcross;
  int tileCount;
};

/// Where a draw's clip space lies on its target.
struct Viewport {
  Viewport() = default;
  Viewport(const Rect& rect, int samplesPerPixel)
      : first(rect.x, rect.y),
        last(first + glm::ivec2(rect.width, rect.height) - 1),
        samples(samplesPerPixel),
        sampleReach(samples == 1 ? 0 : 3 << (kSubpixelBits - kSampleGridBits)),
        halfSize(glm::vec2(rect.width, rect.height) * 0.5f),
        center((first + last) * (kSubpixels / 2)),
        guardBand(kGuardBand / halfSize) {}

  /// Its top left and bottom right pixels.
  glm::ivec2 first{};
  glm::ivec2 last{};
  int samples = 1;
  /// Subpixels from a pixel's centre to its farthest sample, along either axis.
  int sampleReach = 0;
  /// Pixels.
  glm::vec2 halfSize{};
  /// Subpixels.
  glm::ivec2 center{};
  /// Clip space, at w = 1.
  glm::vec2 guardBand{};
};

/// Adding this to a float below 2^22 leaves its nearest integer in the low bits, on any CPU.
inline constexpr float kRoundingBias = 12582912.0f;

}  // namespace marsh::software
