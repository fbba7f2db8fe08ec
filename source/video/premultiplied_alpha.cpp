#include "video/premultiplied_alpha.h"

#include <algorithm>

#include "video/srgb_tables.h"

namespace marsh {
namespace {

Color scale(Color color, std::uint32_t numerator, std::uint32_t denominator) {
  const SrgbTables& srgb = SrgbTables::get();
  const auto scaled = [&](std::uint8_t stored) {
    return srgb.encode(std::min((srgb.decode(stored) * numerator + denominator / 2) / denominator, SrgbTables::kOne));
  };
  return {scaled(color.r), scaled(color.g), scaled(color.b), color.a};
}

}  // namespace

Color premultiply(Color color) {
  return color.a == 255 ? color : scale(color, color.a, 255);
}

void unpremultiply(Image& image) {
  for (Color& pixel : image.getPixels()) {
    if (pixel.a == 255) continue;
    pixel = pixel.a == 0 ? Color{0, 0, 0, 0} : scale(pixel, 255, pixel.a);
  }
}

}  // namespace marsh
