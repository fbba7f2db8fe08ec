#pragma once

#include <marshlight/core/color.h>

#include <array>
#include <cstddef>
#include <cstdint>

// Direct3D's block compression, which the Khronos Data Format Specification calls S3TC, RGTC and BPTC.
namespace marsh {

/// 4x4 pixels, row by row from the top left.
using PixelBlock = std::array<Color, 16>;

struct BlockFormat {
  /// The bytes of a block.
  std::size_t size = 0;
  void (*decode)(const std::uint8_t* bytes, PixelBlock& pixels) = nullptr;
};

extern const BlockFormat kBc1;
extern const BlockFormat kBc2;
extern const BlockFormat kBc3;
/// These become grey. A signed value of -1 is black.
extern const BlockFormat kBc4;
extern const BlockFormat kSignedBc4;
/// These hold the X and Y of a normal map, so blue becomes the Z that completes them.
extern const BlockFormat kBc5;
extern const BlockFormat kSignedBc5;
extern const BlockFormat kBc7;

}  // namespace marsh
