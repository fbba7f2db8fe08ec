#include <libdeflate.h>

#include <algorithm>
#include <array>
#include <memory>

#include "assets/bytes.h"
#include "assets/image_decoder.h"

namespace marsh {
namespace {

constexpr std::size_t kSignatureSize = 8;
/// A chunk's length, type and checksum.
constexpr std::size_t kChunkFrameSize = 12;
constexpr std::size_t kBitDepthOffset = 24;
constexpr std::size_t kColorTypeOffset = 25;
constexpr std::size_t kInterlaceOffset = 28;

std::uint32_t readBigEndian(ByteSpan bytes) {
  return std::uint32_t{bytes[0]} << 24 | std::uint32_t{bytes[1]} << 16 | std::uint32_t{bytes[2]} << 8 | bytes[3];
}

/// The IDAT chunks joined. Empty if there is a colour key or a damaged chunk.
std::vector<std::uint8_t> joinPixelChunks(ByteSpan file) {
  std::vector<std::uint8_t> joined;
  joined.reserve(file.size());
  for (ByteSpan rest = file.subspan(kSignatureSize); rest.size() >= kChunkFrameSize;) {
    const std::size_t length = readBigEndian(rest);
    const std::string_view type = asText(rest.subspan(4, 4));
    if (type == "IEND") return joined;
    if (type == "tRNS" || length > rest.size() - kChunkFrameSize) break;
    if (type == "IDAT") {
      if (libdeflate_crc32(0, &rest[4], length + 4) != readBigEndian(rest.subspan(length + 8))) break;
      joined.insert(joined.end(), &rest[8], &rest[8 + length]);
    }
    rest = rest.subspan(length + kChunkFrameSize);
  }
  return {};
}

bool inflate(ByteSpan packed, std::span<std::uint8_t> out) {
  const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> decompressor(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  return decompressor && libdeflate_zlib_decompress(decompressor.get(), packed.data(), packed.size(), out.data(),
                                                    out.size(), nullptr) == LIBDEFLATE_SUCCESS;
}

/// Whichever of the three is nearest to left + above - corner, written so that it needs no branch.
int predictPaeth(int left, int above, int corner) {
  const int low = std::min(left, above);
  const int high = left + above - low;
  const int pivot = 3 * corner - above - left;
  const int lowOrCorner = high <= pivot ? low : corner;
  return pivot <= low ? high : lowOrCorner;
}

template <std::size_t Channels, class Predict>
void unfilterRow(const std::uint8_t* in, const Color* above, std::span<Color> row, const Predict& predict) {
  std::array<int, Channels> left{};
  std::array<int, Channels> corner{};
  const auto* up = reinterpret_cast<const std::uint8_t*>(above);
  for (Color& pixel : row) {
    auto* out = reinterpret_cast<std::uint8_t*>(&pixel);
#pragma GCC unroll 4
    for (std::size_t channel = 0; channel < Channels; ++channel) {
      const int top = up[channel];
      left[channel] = (in[channel] + predict(left[channel], top, corner[channel])) & 0xff;
      corner[channel] = top;
      out[channel] = static_cast<std::uint8_t>(left[channel]);
    }
    if constexpr (Channels == 3) pixel.a = 255;
    in += Channels;
    up += sizeof(Color);
  }
}

template <std::size_t Channels>
bool decodeRows(ByteSpan packed, Image& image) {
  const auto width = static_cast<std::size_t>(image.getSize().width);
  const auto height = static_cast<std::size_t>(image.getSize().height);
  const std::size_t rowSize = 1 + width * Channels;
  const auto rows = std::make_unique_for_overwrite<std::uint8_t[]>(rowSize * height);
  if (!inflate(packed, {rows.get(), rowSize * height})) return false;

  const std::vector<Color> blank(width, {0, 0, 0, 0});
  const Color* above = blank.data();
  for (std::size_t y = 0; y < height; ++y) {
    const std::uint8_t* in = &rows[y * rowSize];
    const std::span<Color> row = image.getPixels().subspan(y * width, width);
    const auto unfilter = [&](const auto& predict) { unfilterRow<Channels>(in + 1, above, row, predict); };
    const std::uint8_t filter = in[0];
    if (filter > 4) return false;
    if (filter == 0) unfilter([](int, int, int) { return 0; });
    if (filter == 1) unfilter([](int left, int, int) { return left; });
    if (filter == 2) unfilter([](int, int top, int) { return top; });
    if (filter == 3) unfilter([](int left, int top, int) { return (left + top) >> 1; });
    if (filter == 4) unfilter([](int left, int top, int corner) { return predictPaeth(left, top, corner); });
    above = row.data();
  }
  return true;
}

}  // namespace

bool decodeTrueColorPng(std::span<const std::uint8_t> bytes, Image& image) {
  const bool isRgb = bytes[kColorTypeOffset] == 2;
  const bool isRgba = bytes[kColorTypeOffset] == 6;
  if (bytes[kBitDepthOffset] != 8 || bytes[kInterlaceOffset] != 0 || !(isRgb || isRgba)) return false;
  const std::vector<std::uint8_t> packed = joinPixelChunks(bytes);
  return !packed.empty() && (isRgb ? decodeRows<3>(packed, image) : decodeRows<4>(packed, image));
}

}  // namespace marsh
