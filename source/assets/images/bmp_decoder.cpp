#include <algorithm>
#include <cstdlib>

#include "assets/image_decoder.h"
#include "assets/images/pixel_rows.h"
#include "core/byte_reader.h"
#include "core/fail.h"

namespace marsh {
namespace {

constexpr std::size_t kBmpFileHeaderSize = 14;
constexpr std::size_t kCoreHeaderSize = 12;
constexpr std::size_t kInfoHeaderSize = 40;
constexpr std::size_t kLongestInfoHeader = 124;

enum class BmpCompression : std::uint32_t { None, Rle8, Rle4, BitFields, Jpeg, Png, AlphaBitFields };

struct BmpHeader {
  [[nodiscard]] bool hasRuns() const {
    return compression == BmpCompression::Rle8 || compression == BmpCompression::Rle4;
  }
  [[nodiscard]] bool hasMasks() const {
    return compression == BmpCompression::BitFields || compression == BmpCompression::AlphaBitFields;
  }
  /// Where the file's row `index` goes.
  [[nodiscard]] int getY(int index) const { return startsAtTop ? index : size.height - 1 - index; }

  Size size{};
  bool startsAtTop = false;
  std::size_t bits = 0;
  BmpCompression compression = BmpCompression::None;
  ChannelMasks masks{};
  /// An index past the file's entries is black, as in Windows.
  Palette palette{};
  std::size_t pixelsAt = 0;
};

void checkBmpCompression(const BmpHeader& header, bool isOs2) {
  const auto isDepth = [&](auto... depths) { return ((header.bits == static_cast<std::size_t>(depths)) || ...); };
  const auto code = static_cast<std::uint32_t>(header.compression);
  if (isOs2 && header.compression > BmpCompression::Rle4) fail("OS/2's Huffman and RLE24 BMPs are not supported");
  if (header.compression == BmpCompression::Jpeg) fail("a BMP that holds a JPEG is not supported");
  if (header.compression == BmpCompression::Png) fail("a BMP that holds a PNG is not supported");
  if (header.bits == 64) fail("a BMP of 64 bits a pixel is not supported");
  const bool fits = (header.compression == BmpCompression::None && isDepth(1, 2, 4, 8, 16, 24, 32)) ||
                    (header.compression == BmpCompression::Rle8 && isDepth(8)) ||
                    (header.compression == BmpCompression::Rle4 && isDepth(4)) ||
                    (header.hasMasks() && isDepth(16, 24, 32));
  if (!fits) fail("damaged BMP: compression {} with {} bits a pixel", code, header.bits);
}

/// The masks follow the shortest header, where the longer ones have them inside.
ChannelMasks readBmpMasks(const BmpHeader& header, ByteReader reader, std::size_t infoSize) {
  if (!header.hasMasks()) {
    if (header.bits == 16) return kBgr555Masks;
    return header.bits == 32 ? kBgraMasks : kBgrMasks;
  }
  const bool hasAlpha = infoSize >= kInfoHeaderSize + 16 || header.compression == BmpCompression::AlphaBitFields;
  ChannelMasks masks{};
  reader = reader.at(kBmpFileHeaderSize + kInfoHeaderSize, "its BMP channel masks");
  for (std::uint32_t& mask : std::span(masks).first(hasAlpha ? 4 : 3)) mask = reader.read<std::uint32_t>();
  return masks;
}

/// Also finds the pixels, if the file does not say where they are.
void readBmpPalette(BmpHeader& header, ByteReader reader, std::size_t infoSize, std::size_t statedCount) {
  const std::size_t entrySize = infoSize == kCoreHeaderSize ? 3 : 4;
  std::size_t maskCount = header.hasMasks() ? 3 : 0;
  if (header.compression == BmpCompression::AlphaBitFields) maskCount = 4;
  const std::size_t start = kBmpFileHeaderSize + infoSize + (infoSize == kInfoHeaderSize ? 4 * maskCount : 0);
  std::size_t count = header.bits <= 8 ? std::size_t{1} << header.bits : 0;
  if (statedCount != 0) count = std::min(count, statedCount);
  if (header.pixelsAt == 0) header.pixelsAt = start + count * entrySize;
  if (header.pixelsAt < start) fail("damaged BMP: its pixels start inside its header");
  count = std::min(count, (header.pixelsAt - start) / entrySize);
  if (count == 0 && header.bits <= 8) fail("damaged BMP: it has no palette");
  const ByteSpan entries = reader.at(start, "its BMP palette").readBytes(count, entrySize);
  PixelLayout(entrySize, kBgrMasks).unpack(entries.data(), std::span(header.palette).first(count));
}

BmpHeader readBmpHeader(ByteSpan bytes) {
  ByteReader reader = ByteReader(bytes, "").at(kBmpFileHeaderSize - 4, "its BMP header");
  BmpHeader header{.pixelsAt = reader.read<std::uint32_t>()};
  const std::size_t infoSize = reader.read<std::uint32_t>();
  const bool isCore = infoSize == kCoreHeaderSize;
  if (infoSize < kCoreHeaderSize || infoSize > kLongestInfoHeader || infoSize % 4 != 0) {
    fail("damaged BMP: no version has a header of {} bytes", infoSize);
  }
  const std::int64_t width = isCore ? reader.read<std::uint16_t>() : reader.read<std::int32_t>();
  const std::int64_t height = isCore ? reader.read<std::uint16_t>() : reader.read<std::int32_t>();
  header.size = toImageSize(width, std::abs(height));
  header.startsAtTop = height < 0;
  reader.read<std::uint16_t>();
  header.bits = reader.read<std::uint16_t>();
  std::size_t colorCount = 0;
  // OS/2's second header is 64 bytes long, or is cut off after any field.
  if (infoSize >= 20) header.compression = reader.read<BmpCompression>();
  if (infoSize >= 36) colorCount = reader.read<std::array<std::uint32_t, 4>>().back();
  checkBmpCompression(header, infoSize < kInfoHeaderSize || infoSize == 64);
  header.masks = readBmpMasks(header, reader, infoSize);
  readBmpPalette(header, reader, infoSize, colorCount);
  return header;
}

void readBmpRows(const BmpHeader& header, ByteReader reader, Image& image) {
  const PixelLayout layout(header.bits / 8, header.masks);
  const std::size_t rowSize = (header.size.width * header.bits + 7) / 8;
  for (int index = 0; index < header.size.height; ++index) {
    // Some writers do not pad the last row.
    if (index > 0) reader.readBytes((4 - rowSize % 4) % 4);
    const std::uint8_t* const source = reader.readBytes(rowSize).data();
    const std::span<Color> row = getRow(image, header.getY(index));
    if (header.bits > 8) {
      layout.unpack(source, row);
    } else {
      for (std::size_t x = 0; x < row.size(); ++x) row[x] = header.palette[getPackedIndex(source, x, header.bits)];
    }
  }
  if (header.masks.back() != 0) makeOpaqueIfAlphaIsAllZero(image);
}

void readBmpRuns(const BmpHeader& header, ByteReader reader, Image& image) {
  enum Escape : std::uint8_t { EndOfRow, EndOfImage, Skip };
  std::ranges::fill(image.getPixels(), header.palette[0]);
  const auto width = static_cast<std::size_t>(header.size.width);
  std::size_t x = 0;
  int rowIndex = 0;
  // Some writers encode a row's padding too, so what goes past its end is dropped.
  const auto put = [&](std::size_t count, const std::uint8_t* source, std::size_t period) {
    const std::span<Color> row = getRow(image, header.getY(rowIndex));
    for (std::size_t done = 0; done < count && x < width; ++done) {
      row[x++] = header.palette[getPackedIndex(source, done & (period - 1), header.bits)];
    }
  };
  while (rowIndex < header.size.height - 1 || (rowIndex < header.size.height && x < width)) {
    const auto [count, code] = reader.read<std::array<std::uint8_t, 2>>();
    if (count > 0) {
      put(count, &code, 8 / header.bits);
    } else if (code == EndOfRow) {
      x = 0;
      ++rowIndex;
    } else if (code == EndOfImage) {
      return;
    } else if (code == Skip) {
      x += reader.read<std::uint8_t>();
      rowIndex += reader.read<std::uint8_t>();
    } else {
      put(code, reader.readBytes((code * header.bits + 15) / 16, 2).data(), 256);
    }
  }
}

}  // namespace

Size readBmpSize(ByteSpan bytes) {
  const BmpHeader header = readBmpHeader(bytes);
  // With runs, two bytes can end a whole row.
  checkStatedSize(header.size, bytes.size(), header.hasRuns() ? kMaxImageSide / 2 : (header.bits + 7) / header.bits);
  return header.size;
}

void decodeBmp(ByteSpan bytes, Image& image) {
  const BmpHeader header = readBmpHeader(bytes);
  const ByteReader pixels = ByteReader(bytes, "").at(header.pixelsAt, "its BMP pixels");
  if (header.hasRuns()) {
    readBmpRuns(header, pixels, image);
  } else {
    readBmpRows(header, pixels, image);
  }
}

}  // namespace marsh
