#include <marshlight/assets/image_io.h>
#include <marshlight/io/file_system.h>

#include <array>

#include "assets/float/radiance.h"
#include "assets/image_decoder.h"
#include "core/fail.h"

namespace marsh {
namespace {

FloatImage toLinear(const Image& image) {
  std::array<float, 256> light{};
  for (std::size_t value = 0; value < light.size(); ++value) light[value] = srgbToLinear(value / 255.0f);
  FloatImage result{image.getSize()};
  result.pixels.reserve(image.getPixels().size());
  for (const Color pixel : image.getPixels())
    result.pixels.emplace_back(light[pixel.r], light[pixel.g], light[pixel.b]);
  return result;
}

}  // namespace

FloatImage loadFloatImage(const FileSystem& files, std::string_view path) {
  return decodeFloatImage(files.readFile(path), path);
}

FloatImage decodeFloatImage(std::span<const std::uint8_t> bytes, std::string_view name) {
  const bool holdsFloats = isRadiance(bytes);
  const Size size = holdsFloats ? Size() : readImageSize(bytes, name);
  try {
    if (holdsFloats) return decodeRadiance(bytes);
    checkFloatImageSize(size);
  } catch (const Error& error) {
    fail("{}: {}", name, error.what());
  }
  return toLinear(decodeImage(bytes, name));
}

}  // namespace marsh
