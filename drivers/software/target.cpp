#include "software/target.h"

#include <algorithm>

namespace marsh::software {

std::uint32_t packPixel(Color color) {
  return std::uint32_t{color.a} << 24 | std::uint32_t{color.r} << 16 | std::uint32_t{color.g} << 8 | color.b;
}

Target::Target(Size size, int samples) : screen(size, samples), colors(size.getArea()) {
  std::ranges::fill(pixels(), 0u);
}

Image Target::toImage() const {
  Image image(screen.size);
  std::ranges::transform(pixels(), image.getPixels().begin(), [](std::uint32_t pixel) {
    Color color = Color::fromRgb(pixel);
    color.a = static_cast<std::uint8_t>(pixel >> 24);
    return color;
  });
  return image;
}

}  // namespace marsh::software
