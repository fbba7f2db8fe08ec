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
  const std::optional<Size> size = isImage(bytes) ? std::optional(readImageSize(bytes, name)) : std::nullopt;
  try {
    if (size) {
      checkFloatImageSize(*size);
    } else if (isRadiance(bytes)) {
      return decodeRadiance(bytes);
    } else if (asText(bytes).starts_with("\x76\x2f\x31\x01")) {
      fail("it is an OpenEXR image, which is not supported; save it as Radiance .hdr");
    } else {
      fail("{}", bytes.empty() ? "the file is empty" : "it is not a Radiance .hdr, PNG or JPEG image");
    }
  } catch (const Error& error) {
    fail("{}: {}", name, error.what());
  }
  return toLinear(decodeImage(bytes, name));
}

}  // namespace marsh
