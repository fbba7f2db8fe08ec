#pragma once

#include <marshlight/core/color.h>
#include <marshlight/core/geometry.h>

#include <span>
#include <vector>

namespace marsh {

/// The longest side of an image, a texture or a frame, in pixels.
inline constexpr int kMaxImageSide = 16384;

/// Pixels in memory, row by row from the top left.
class Image {
 public:
  Image() = default;
  /// Throws `Error` if a side is negative or above `kMaxImageSide`.
  explicit Image(Size size, Color fill = {});

  [[nodiscard]] Size getSize() const { return size_; }
  [[nodiscard]] std::span<Color> getPixels() { return pixels_; }
  [[nodiscard]] std::span<const Color> getPixels() const { return pixels_; }

  /// Throws `Error` outside the image.
  [[nodiscard]] Color getPixel(int x, int y) const;
  /// Throws `Error` outside the image.
  void setPixel(int x, int y, Color color);

  bool operator==(const Image&) const = default;

 private:
  [[nodiscard]] std::size_t indexOf(int x, int y) const;

  Size size_;
  std::vector<Color> pixels_;
};

}  // namespace marsh
