#include <algorithm>
#include <vector>

#include "assets/image_decoder.h"
#include "assets/images/pixel_rows.h"
#include "core/byte_reader.h"
#include "core/fail.h"

namespace marsh {
namespace {

constexpr std::size_t kPcxHeaderSize = 128;
constexpr std::size_t kPcxLongestRun = 63;
constexpr ChannelMasks kPcxPaletteMasks = {0xff, 0xff00, 0xff0000, 0};

struct PcxHeader {
  Size size{};
  bool hasRuns = false;
  /// Of a pixel in one plane.
  std::size_t bits = 0;
  std::size_t planes = 0;
  /// The bytes of a row in one plane.
  std::size_t pitch = 0;
  bool isGrey = false;
  /// Sixteen colours, or none.
  ByteSpan colors{};
};

PcxHeader readPcxHeader(ByteSpan bytes) {
  const ByteSpan fields = ByteReader(bytes, "its PCX header").readBytes(kPcxHeaderSize);
  const auto wordAt = [&](std::size_t offset) -> int { return readLittleEndian<std::uint16_t>(&fields[offset]); };
  const int version = fields[1];
  const PcxHeader header{.size = toImageSize(wordAt(8) - wordAt(4) + 1, wordAt(10) - wordAt(6) + 1),
                         .hasRuns = fields[2] == 1,
                         .bits = fields[3],
                         .planes = fields[65],
                         .pitch = static_cast<std::size_t>(wordAt(66)),
                         .isGrey = wordAt(68) == 2,
                         .colors = version == 0 || version == 3 ? ByteSpan() : fields.subspan(16, 48)};
  const bool isKnown = header.bits == 8 ? header.planes == 1 || header.planes == 3 || header.planes == 4
                                        : header.planes > 0 && header.bits * header.planes <= 4;
  if (!isKnown) fail("a PCX with {} planes of {} bits is not supported", header.planes, header.bits);
  if (header.pitch * 8 < header.size.width * header.bits) {
    fail("damaged PCX: rows of {} bytes cannot hold {} pixels", header.pitch, header.size.width);
  }
  return header;
}

/// A run may go on into the next plane or row.
class PcxRowReader {
 public:
  PcxRowReader(const PcxHeader& header, ByteSpan bytes)
      : reader_(ByteReader(bytes, "").at(kPcxHeaderSize, "its PCX pixels")),
        hasRuns_(header.hasRuns),
        row_(header.pitch * header.planes) {}

  const std::uint8_t* readRow() {
    if (!hasRuns_) return reader_.readBytes(row_.size()).data();
    for (std::uint8_t& byte : row_) {
      while (runLeft_ == 0) {
        value_ = reader_.read<std::uint8_t>();
        runLeft_ = value_ >= 0xc0 ? value_ & kPcxLongestRun : 1;
        if (value_ >= 0xc0) value_ = reader_.read<std::uint8_t>();
      }
      byte = value_;
      --runLeft_;
    }
    return row_.data();
  }

  ByteSpan readRest() { return reader_.readBytes(reader_.getRemaining()); }

 private:
  ByteReader reader_;
  bool hasRuns_;
  std::vector<std::uint8_t> row_;
  std::size_t runLeft_ = 0;
  std::uint8_t value_ = 0;
};

/// Of a file with up to sixteen colours. Writers that mean the default ones may leave theirs black.
Palette getSmallPcxPalette(const PcxHeader& header) {
  constexpr std::array<std::uint32_t, 16> kEga = {0x000000, 0x0000aa, 0x00aa00, 0x00aaaa, 0xaa0000, 0xaa00aa,
                                                  0xaa5500, 0xaaaaaa, 0x555555, 0x5555ff, 0x55ff55, 0x55ffff,
                                                  0xff5555, 0xff55ff, 0xffff55, 0xffffff};
  Palette palette{};
  const std::span<Color> used = std::span(palette).first(std::size_t{1} << (header.bits * header.planes));
  if (!header.colors.empty()) PixelLayout(3, kPcxPaletteMasks).unpack(header.colors.data(), used);
  if (std::ranges::all_of(used, [](Color color) { return color == Color(); })) {
    std::ranges::transform(kEga, palette.begin(), Color::fromRgb);
    if (used.size() == 2) palette[1] = {255, 255, 255};
  }
  return palette;
}

/// Turns the greys of `image` into the 256 colours that follow the pixels, after a mark.
void applyLastPcxPalette(const PcxHeader& header, ByteSpan rest, Image& image) {
  constexpr std::size_t kMarkedSize = 769;
  constexpr std::uint8_t kMark = 12;
  if (rest.empty() && header.isGrey) return;
  // Padding may come before the palette, or after it.
  if (rest.size() > kMarkedSize && rest.last(kMarkedSize)[0] == kMark) rest = rest.last(kMarkedSize);
  if (rest.size() < kMarkedSize || rest[0] != kMark) fail("it is cut short or damaged: its PCX palette is missing");
  Palette palette{};
  PixelLayout(3, kPcxPaletteMasks).unpack(&rest[1], palette);
  for (Color& pixel : image.getPixels()) pixel = palette[pixel.r];
}

void unpackPcxIndices(const PcxHeader& header, const Palette& palette, const std::uint8_t* source,
                      std::span<Color> row) {
  for (std::size_t x = 0; x < row.size(); ++x) {
    std::size_t index = 0;
    for (std::size_t plane = 0; plane < header.planes; ++plane) {
      index |= getPackedIndex(source + plane * header.pitch, x, header.bits) << (plane * header.bits);
    }
    row[x] = palette[index];
  }
}

void unpackPcxPlanes(const PcxHeader& header, const std::uint8_t* source, std::span<Color> row) {
  const std::size_t step = header.planes == 1 ? 0 : header.pitch;
  const bool hasAlpha = header.planes == 4;
  for (Color& pixel : row) {
    pixel = {source[0], source[step], source[2 * step], hasAlpha ? source[3 * step] : std::uint8_t{255}};
    ++source;
  }
}

}  // namespace

bool isPcx(ByteSpan bytes) {
  // The maker, the version, the encoding and the depth.
  return bytes.size() >= 4 && bytes[0] == 10 && bytes[1] <= 5 && bytes[1] != 1 && bytes[2] <= 1 && bytes[3] <= 8 &&
         std::has_single_bit(bytes[3]);
}

Size readPcxSize(ByteSpan bytes) {
  const PcxHeader header = readPcxHeader(bytes);
  checkStatedSize(header.size, bytes.size(), (kPcxLongestRun + 1) / 2 * 8 / header.bits);
  return header.size;
}

void decodePcx(ByteSpan bytes, Image& image) {
  const PcxHeader header = readPcxHeader(bytes);
  const Palette palette = header.bits < 8 ? getSmallPcxPalette(header) : Palette();
  PcxRowReader reader(header, bytes);
  for (int y = 0; y < header.size.height; ++y) {
    if (header.bits < 8) {
      unpackPcxIndices(header, palette, reader.readRow(), getRow(image, y));
    } else {
      unpackPcxPlanes(header, reader.readRow(), getRow(image, y));
    }
  }
  if (header.bits == 8 && header.planes == 1) applyLastPcxPalette(header, reader.readRest(), image);
  if (header.bits == 8 && header.planes == 4) makeOpaqueIfAlphaIsAllZero(image);
}

}  // namespace marsh
