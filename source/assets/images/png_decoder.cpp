#include <spng.h>

#include <memory>
#include <new>

#include "assets/image_decoder.h"
#include "core/fail.h"

namespace marsh {
namespace {

constexpr std::size_t kBestDeflateRatio = 1032;
constexpr std::size_t kMaxMetadataSize = std::size_t{256} << 20;

using Decoder = std::unique_ptr<spng_ctx, decltype(&spng_ctx_free)>;

void check(int result) {
  if (result != 0) fail("damaged PNG: {}", spng_strerror(result));
}

Decoder openDecoder(std::span<const std::uint8_t> bytes) {
  Decoder decoder(spng_ctx_new(0), spng_ctx_free);
  if (!decoder) throw std::bad_alloc();
  // Text and colour profiles are not used, and a few bytes of them can unpack to gigabytes.
  check(spng_set_chunk_limits(decoder.get(), kMaxMetadataSize, kMaxMetadataSize));
  check(spng_set_png_buffer(decoder.get(), bytes.data(), bytes.size()));
  return decoder;
}

}  // namespace

Size readPngSize(std::span<const std::uint8_t> bytes) {
  spng_ihdr header{};
  check(spng_get_ihdr(openDecoder(bytes).get(), &header));
  const Size size{static_cast<int>(header.width), static_cast<int>(header.height)};
  checkStatedSize(size, bytes.size(), kBestDeflateRatio * 8 / header.bit_depth);
  return size;
}

void decodePng(std::span<const std::uint8_t> bytes, Image& image) {
  const Decoder decoder = openDecoder(bytes);
  const std::span<Color> pixels = image.getPixels();
  check(spng_decode_image(decoder.get(), pixels.data(), pixels.size_bytes(), SPNG_FMT_RGBA8, SPNG_DECODE_TRNS));
  // The checksum of the last pixels is checked only by reading on. Other faults after them lose nothing.
  if (spng_decode_chunks(decoder.get()) == SPNG_ECHUNK_CRC) check(SPNG_ECHUNK_CRC);
}

}  // namespace marsh
