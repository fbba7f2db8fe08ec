#include <libdeflate.h>
#include <marshlight/assets/image_io.h>
#include <marshlight/io/file_system.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <memory>
#include <new>

#include "core/fail.h"

namespace marsh {
namespace {

using Bytes = std::vector<std::uint8_t>;

constexpr std::array<std::uint8_t, 8> kSignature = {0x89, 'P', 'N', 'G', '\r', '\n', 0x1a, '\n'};
constexpr std::uint8_t kFilterUp = 2;
constexpr int kCompressionLevel = 2;

void appendBigEndian(Bytes& bytes, std::size_t value) {
  for (const int shift : {24, 16, 8, 0}) bytes.push_back(static_cast<std::uint8_t>(value >> shift));
}

void appendChunk(Bytes& file, std::string_view type, std::span<const std::uint8_t> data) {
  appendBigEndian(file, data.size());
  const std::size_t start = file.size();
  file.insert(file.end(), type.begin(), type.end());
  file.insert(file.end(), data.begin(), data.end());
  appendBigEndian(file, libdeflate_crc32(0, &file[start], file.size() - start));
}

/// Each row as its difference from the row above.
Bytes filterRows(const Image& image, std::size_t channels) {
  const auto width = static_cast<std::size_t>(image.getSize().width);
  const auto height = static_cast<std::size_t>(image.getSize().height);
  // A pixel is always stored whole, so the last one of three channels needs a spare byte.
  Bytes rows((1 + width * channels) * height + 1);
  const std::vector<Color> blank(width, {0, 0, 0, 0});
  const Color* above = blank.data();
  std::uint8_t* out = rows.data();
  for (std::size_t y = 0; y < height; ++y) {
    const Color* row = &image.getPixels()[y * width];
    *out++ = kFilterUp;
    for (std::size_t x = 0; x < width; ++x, out += channels) {
      const Color difference{
          static_cast<std::uint8_t>(row[x].r - above[x].r), static_cast<std::uint8_t>(row[x].g - above[x].g),
          static_cast<std::uint8_t>(row[x].b - above[x].b), static_cast<std::uint8_t>(row[x].a - above[x].a)};
      std::memcpy(out, &difference, sizeof difference);
    }
    above = row;
  }
  rows.pop_back();
  return rows;
}

void appendPixels(Bytes& file, const Bytes& rows) {
  const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> compressor(
      libdeflate_alloc_compressor(kCompressionLevel), libdeflate_free_compressor);
  if (!compressor) throw std::bad_alloc();
  const std::size_t bound = libdeflate_zlib_compress_bound(compressor.get(), rows.size());
  const auto packed = std::make_unique_for_overwrite<std::uint8_t[]>(bound);
  const std::size_t size = libdeflate_zlib_compress(compressor.get(), rows.data(), rows.size(), packed.get(), bound);
  file.reserve(file.size() + size + 24);
  appendChunk(file, "IDAT", {packed.get(), size});
}

}  // namespace

std::vector<std::uint8_t> encodePng(const Image& image) {
  if (image.getSize().isEmpty()) fail("an empty image cannot be stored as PNG");
  const bool opaque = std::ranges::all_of(image.getPixels(), [](Color pixel) { return pixel.a == 255; });

  Bytes header;
  appendBigEndian(header, static_cast<std::size_t>(image.getSize().width));
  appendBigEndian(header, static_cast<std::size_t>(image.getSize().height));
  const std::uint8_t colorType = opaque ? 2 : 6;
  for (const std::uint8_t field : std::array<std::uint8_t, 5>{8, colorType, 0, 0, 0}) header.push_back(field);

  Bytes file(kSignature.begin(), kSignature.end());
  appendChunk(file, "IHDR", header);
  appendPixels(file, filterRows(image, opaque ? 3 : 4));
  appendChunk(file, "IEND", {});
  return file;
}

void savePng(const Image& image, std::string_view path) {
  writeFile(path, encodePng(image));
}

}  // namespace marsh
