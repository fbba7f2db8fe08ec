#pragma once

#include <marshlight/assets/image.h>

#include <cstdint>
#include <span>

#include "core/large_buffer.h"
#include "software/screen.h"

namespace marsh::software {

/// 0xAARRGGBB, which windows take as it is.
std::uint32_t packPixel(Color color);

/// What a pass draws into.
struct Target {
  /// Starts as zeros.
  explicit Target(Size size);

  [[nodiscard]] std::span<std::uint32_t> pixels() const { return {colors.data(), screen.size.getArea()}; }
  [[nodiscard]] Image toImage() const;

  Screen screen;
  /// Row by row.
  LargeBuffer<std::uint32_t> colors;
  /// Tile by tile. Depth leaves its tile only for a pass that another one may continue.
  LargeBuffer<float> depths;
  bool hasDepths = false;
};

}  // namespace marsh::software
