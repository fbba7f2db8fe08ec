#include <spng.h>

#include <memory>
#include <new>

#include "assets/image_decoder.h"
#include "core/fail.h"

namespace marsh {
namespace {

using Decoder = std::unique_ptr<spng_ctx, decltype(&spng_ctx_free)>;

void check(int result) {
  if (result != 0) fail("damaged PNG: {}", spng_strerror(result));
}

Decoder openDecoder(std::span<const std::uint8_t> bytes) {
  Decoder decoder(spng_ctx_new(0), spng_ctx_free);
  if (!decoder) throw std::bad_alloc();
  check(spng_set_png_buffer(decoder.get(), bytes.data(), bytes.size()));
  return decoder;
}

}  // namespace

Size readPngSize(std::span<const std::uint8_t> bytes) {
  spng_ihdr header{};
  check(spng_get_ihdr(openDecoder(bytes).get(), &header));
  return {static_cast<int>(header.width), static_cast<int>(header.height)};
}

void decodePng(std::span<const std::uint8_t> bytes, Image& image) {
  check(spng_decode_image(openDecoder(bytes).get(), image.getPixels().data(), image.getPixels().size_bytes(),
                          SPNG_FMT_RGBA8, SPNG_DECODE_TRNS));
}

}  // namespace marsh
