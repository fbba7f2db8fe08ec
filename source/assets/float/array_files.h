#pragma once

#include <marshlight/core/geometry.h>

#include <cstddef>
#include <span>
#include <string_view>

namespace marsh {

/// A picture of 32-bit numbers, row by row from the top left.
struct NumberImage {
  Size size{};
  /// 1 or 3.
  int channels = 1;
  /// Or else unsigned integers.
  bool holdsFloats = true;
  std::span<const std::byte> bytes{};
};

/// Writes a .npy, .tif or .tiff file, all or nothing. Throws `Error` if `path` has another ending.
void saveNumbers(const NumberImage& image, std::string_view path);

}  // namespace marsh
