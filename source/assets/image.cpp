#include <marshlight/assets/image.h>

#include "core/fail.h"

namespace marsh {

Image::Image(Size size, Color fill) : size_(size) {
  if (size.width < 0 || size.height < 0 || size.width > kMaxImageSide || size.height > kMaxImageSide) {
    fail("an image's sides must be from 0 to {} pixels, not {}x{}", kMaxImageSide, size.width, size.height);
  }
  pixels_.assign(size.getArea(), fill);
}

Color Image::getPixel(int x, int y) const {
  return pixels_[indexOf(x, y)];
}

void Image::setPixel(int x, int y, Color color) {
  pixels_[indexOf(x, y)] = color;
}

std::size_t Image::indexOf(int x, int y) const {
  if (x < 0 || y < 0 || x >= size_.width || y >= size_.height) {
    fail("pixel ({}, {}) is outside the {}x{} image", x, y, size_.width, size_.height);
  }
  return static_cast<std::size_t>(y) * static_cast<std::size_t>(size_.width) + static_cast<std::size_t>(x);
}

}  // namespace marsh
