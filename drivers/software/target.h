#pragma once

#include <marshlight/assets/image.h>

#include <cstdint>
#include <span>
#include <vector>

#include "core/large_buffer.h"
#include "software/screen.h"
#include "video/backend.h"

namespace marsh::software {

/// 0xAARRGGBB, which windows take as it is.
std::uint32_t packPixel(Color color);

/// One sample of each pixel of a tile. A spare place at kTilePixels takes fragments that are dropped, without a branch.
struct alignas(64) TilePlane {
  /// Row by row.
  std::uint32_t colors[kTilePixels + kBlockPixels];
  /// Block by block.
  float depths[kTilePixels + kBlockPixels];
};

/// What a pass draws into.
struct Target {
  /// Starts as zeros.
  Target(Size size, int samples, TargetFormat targetFormat = TargetFormat::Color);

  [[nodiscard]] std::span<std::uint32_t> pixels() const { return {colors.data(), screen.size.getArea()}; }
  [[nodiscard]] Image toImage() const;

  Screen screen;
  TargetFormat format;
  /// Row by row, with the samples of each pixel averaged.
  LargeBuffer<std::uint32_t> colors;
  /// The planes of each tile. They are saved only by a pass that another one may continue.
  LargeBuffer<TilePlane> planes;
  bool hasPlanes = false;
  /// A depth target has these in place of `colors`, row by row, and notes which tiles hold only zeros.
  LargeBuffer<float> depths;
  std::vector<std::uint8_t> blankTiles;
};

}  // namespace marsh::software
