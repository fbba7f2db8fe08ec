#include "software/target.h"

#include <algorithm>

namespace marsh::software {

std::uint32_t packPixel(Color color) {
  return std::uint32_t{color.a} << 24 | std::uint32_t{color.r} << 16 | std::uint32_t{color.g} << 8 | color.b;
}

Target::Target(Size size, int samples, TargetFormat targetFormat) : screen(size, samples), format(targetFormat) {
  if (format == TargetFormat::Depth) {
    const std::size_t padded = size.getArea() + 4;  // The sampler reads four at a time.
    depths.reserve(padded);
    std::fill_n(depths.data(), padded, 0.0f);
    blankTiles.assign(screen.tileCount, 1);
  } else {
    colors.reserve(size.getArea());
    std::ranges::fill(pixels(), 0u);
  }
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
