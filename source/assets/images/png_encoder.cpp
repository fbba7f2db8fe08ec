#include <marshlight/assets/image_io.h>
#include <spng.h>
#include <zlib.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <new>

#include "core/fail.h"

namespace marsh {
namespace {

void check(int result) {
  if (result != 0 && result != SPNG_EOI) fail("cannot encode a PNG: {}", spng_strerror(result));
}

}  // namespace

std::vector<std::uint8_t> encodePng(const Image& image) {
  if (image.getSize().isEmpty()) fail("an empty image cannot be stored as PNG");
  const bool opaque = std::ranges::all_of(image.getPixels(), [](Color pixel) { return pixel.a == 255; });
  const std::unique_ptr<spng_ctx, decltype(&spng_ctx_free)> encoder(spng_ctx_new(SPNG_CTX_ENCODER), spng_ctx_free);
  if (!encoder) throw std::bad_alloc();

  spng_ihdr header{};
  header.width = static_cast<std::uint32_t>(image.getSize().width);
  header.height = static_cast<std::uint32_t>(image.getSize().height);
  header.bit_depth = 8;
  header.color_type = opaque ? SPNG_COLOR_TYPE_TRUECOLOR : SPNG_COLOR_TYPE_TRUECOLOR_ALPHA;
  check(spng_set_ihdr(encoder.get(), &header));
  check(spng_set_option(encoder.get(), SPNG_ENCODE_TO_BUFFER, 1));
  // For rendered pictures, these are several times faster than the defaults and cost little in size.
  check(spng_set_option(encoder.get(), SPNG_FILTER_CHOICE, SPNG_FILTER_CHOICE_UP));
  check(spng_set_option(encoder.get(), SPNG_IMG_COMPRESSION_STRATEGY, Z_RLE));
  check(spng_encode_image(encoder.get(), nullptr, 0, SPNG_FMT_PNG, SPNG_ENCODE_PROGRESSIVE | SPNG_ENCODE_FINALIZE));

  const std::size_t channels = opaque ? 3 : 4;
  std::vector<std::uint8_t> row(header.width * sizeof(Color));
  for (auto pixels = image.getPixels(); !pixels.empty(); pixels = pixels.subspan(header.width)) {
    for (std::size_t x = 0; x < header.width; ++x) std::memcpy(&row[x * channels], &pixels[x], sizeof(Color));
    check(spng_encode_row(encoder.get(), row.data(), header.width * channels));
  }

  std::size_t size = 0;
  int result = 0;
  const std::unique_ptr<std::uint8_t, decltype(&std::free)> file(
      static_cast<std::uint8_t*>(spng_get_png_buffer(encoder.get(), &size, &result)), std::free);
  check(result);
  return {file.get(), file.get() + size};
}

}  // namespace marsh
