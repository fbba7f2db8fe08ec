#include <algorithm>
#include <vector>

#include "assets/image_decoder.h"
#include "assets/images/pixel_rows.h"
#include "core/byte_reader.h"
#include "core/fail.h"

namespace marsh {
namespace {

constexpr std::size_t kTgaHeaderSize = 18;
constexpr std::size_t kTgaFooterSize = 26;
constexpr std::string_view kTgaFooterEnd("TRUEVISION-XFILE.\0", 18);

enum class TgaKind { Palette = 1, TrueColor, Grey };
/// What the extension area of version 2 says of the spare bits.
enum class TgaAttributes { Unstated, Ignored, Retained, Alpha, Premultiplied };

struct TgaHeader {
  explicit TgaHeader(const std::uint8_t* bytes)
      : idLength(bytes[0]),
        paletteType(bytes[1]),
        kind(static_cast<TgaKind>(bytes[2] & ~8)),
        hasRuns((bytes[2] & 8) != 0),
        paletteStart(readLittleEndian<std::uint16_t>(bytes + 3)),
        paletteLength(readLittleEndian<std::uint16_t>(bytes + 5)),
        paletteBits(bytes[7]),
        width(readLittleEndian<std::uint16_t>(bytes + 12)),
        height(readLittleEndian<std::uint16_t>(bytes + 14)),
        bits(bytes[16]),
        statesAlpha((bytes[17] & 0x0f) != 0),
        startsAtRight((bytes[17] & 0x10) != 0),
        startsAtTop((bytes[17] & 0x20) != 0),
        isInterleaved((bytes[17] & 0xc0) != 0) {}

  [[nodiscard]] bool hasKnownKind() const {
    if (kind == TgaKind::Palette) return paletteType == 1;
    return (kind == TgaKind::TrueColor || kind == TgaKind::Grey) && paletteType <= 1;
  }

  [[nodiscard]] bool hasKnownDepth() const {
    const auto isColor = [](std::size_t depth) { return depth == 15 || depth == 16 || depth == 24 || depth == 32; };
    if (kind == TgaKind::TrueColor) return isColor(bits);
    return (bits == 8 || bits == 16) && (kind == TgaKind::Grey || isColor(paletteBits));
  }

  [[nodiscard]] std::size_t getPixelSize() const { return (bits + 7) / 8; }

  std::size_t idLength;
  int paletteType;
  TgaKind kind;
  bool hasRuns;
  std::size_t paletteStart;
  std::size_t paletteLength;
  std::size_t paletteBits;
  int width;
  int height;
  std::size_t bits;
  bool statesAlpha;
  bool startsAtRight;
  bool startsAtTop;
  bool isInterleaved;
};

bool hasTgaFooter(ByteSpan bytes) {
  return bytes.size() >= kTgaFooterSize && asText(bytes).ends_with(kTgaFooterEnd);
}

TgaHeader readTgaHeader(ByteSpan bytes) {
  const TgaHeader header(ByteReader(bytes, "its TGA header").readBytes(kTgaHeaderSize).data());
  if (!header.hasKnownKind()) fail("damaged TGA: image type {} with colour map type {}", bytes[2], bytes[1]);
  if (!header.hasKnownDepth()) fail("damaged TGA: image type {} with {} bits a pixel", bytes[2], header.bits);
  if (header.isInterleaved) fail("a TGA with interleaved rows is not supported");
  return header;
}

TgaAttributes readTgaAttributes(ByteSpan bytes) {
  constexpr std::size_t kExtensionSize = 495;
  if (!hasTgaFooter(bytes)) return TgaAttributes::Unstated;
  const std::uint64_t start = readLittleEndian<std::uint32_t>(bytes.last(kTgaFooterSize).data());
  if (start == 0 || start + kExtensionSize > bytes.size()) return TgaAttributes::Unstated;
  return static_cast<TgaAttributes>(bytes[start + kExtensionSize - 1]);
}

PixelLayout getTgaColorLayout(std::size_t bits, bool statesAlpha) {
  if (bits == 32) return {4, kBgraMasks};
  if (bits == 24) return {3, kBgrMasks};
  return {2, bits == 16 && statesAlpha ? kBgra5551Masks : kBgr555Masks};
}

PixelLayout getTgaLayout(const TgaHeader& header) {
  if (header.kind == TgaKind::Palette) return getTgaColorLayout(header.paletteBits, header.statesAlpha);
  if (header.kind == TgaKind::TrueColor) return getTgaColorLayout(header.bits, header.statesAlpha);
  return header.bits == 8 ? PixelLayout(1, kGreyMasks) : PixelLayout(2, {0xff, 0xff, 0xff, 0xff00});
}

/// Gives the pixels in the file's order.
class TgaPixelReader {
 public:
  TgaPixelReader(const TgaHeader& header, ByteSpan bytes)
      : header_(header),
        layout_(getTgaLayout(header)),
        reader_(ByteReader(bytes, "").at(kTgaHeaderSize + header.idLength, "its TGA pixels")) {
    // A true-colour file may have a palette too.
    if (header.paletteType == 0) return;
    const ByteSpan entries = reader_.readBytes(header.paletteLength, (header.paletteBits + 7) / 8);
    if (header.kind != TgaKind::Palette) return;
    palette_.resize(header.paletteLength);
    layout_.unpack(entries.data(), palette_);
  }

  /// A packet may go on into the next row.
  void readRow(std::span<Color> row) {
    if (!header_.hasRuns) packetLeft_ = row.size();
    while (!row.empty()) {
      if (packetLeft_ == 0) startPacket();
      const std::span<Color> part = row.first(std::min(packetLeft_, row.size()));
      if (isRun_) {
        std::ranges::fill(part, repeated_);
      } else {
        readPixels(part);
      }
      packetLeft_ -= part.size();
      row = row.subspan(part.size());
    }
  }

 private:
  void startPacket() {
    const auto code = reader_.read<std::uint8_t>();
    packetLeft_ = (code & 0x7fU) + 1;
    isRun_ = code >= 0x80;
    if (isRun_) readPixels({&repeated_, 1});
  }

  void readPixels(std::span<Color> pixels) {
    const std::uint8_t* const source = reader_.readBytes(pixels.size() * header_.getPixelSize()).data();
    if (header_.kind != TgaKind::Palette) {
      layout_.unpack(source, pixels);
      return;
    }
    for (std::size_t x = 0; x < pixels.size(); ++x) {
      const std::size_t index = header_.bits == 8 ? source[x] : readLittleEndian<std::uint16_t>(source + 2 * x);
      // An index below the start wraps around.
      const std::size_t entry = index - header_.paletteStart;
      if (entry >= palette_.size()) fail("damaged TGA: the colour {} is not in its palette", index);
      pixels[x] = palette_[entry];
    }
  }

  TgaHeader header_;
  PixelLayout layout_;
  ByteReader reader_;
  std::vector<Color> palette_;
  std::size_t packetLeft_ = 0;
  bool isRun_ = false;
  Color repeated_;
};

}  // namespace

bool isTga(ByteSpan bytes) {
  std::array<std::uint8_t, kTgaHeaderSize> start{};
  std::ranges::copy(bytes.first(std::min(bytes.size(), start.size())), start.begin());
  const TgaHeader header(start.data());
  return (header.hasKnownKind() && (bytes.size() < start.size() || header.hasKnownDepth())) || hasTgaFooter(bytes);
}

Size readTgaSize(ByteSpan bytes) {
  constexpr std::size_t kLongestRun = 128;
  const TgaHeader header = readTgaHeader(bytes);
  const Size size = toImageSize(header.width, header.height);
  checkStatedSize(size, bytes.size(), header.hasRuns ? kLongestRun / 2 : 1);
  return size;
}

void decodeTga(ByteSpan bytes, Image& image) {
  const TgaHeader header = readTgaHeader(bytes);
  // Without this, the footer of a file that lost some pixels would be read in their place.
  TgaPixelReader reader(header, hasTgaFooter(bytes) ? bytes.first(bytes.size() - kTgaFooterSize) : bytes);
  for (int y = 0; y < header.height; ++y) {
    const std::span<Color> row = getRow(image, header.startsAtTop ? y : header.height - 1 - y);
    reader.readRow(row);
    if (header.startsAtRight) std::ranges::reverse(row);
  }

  // Writers leave both statements of alpha at zero though they store it, and state one bit though they never set it.
  const TgaAttributes attributes = readTgaAttributes(bytes);
  const bool hasOneBit = header.kind == TgaKind::Palette ? header.paletteBits == 16 : header.bits == 16;
  if (attributes == TgaAttributes::Ignored || attributes == TgaAttributes::Retained) {
    makeOpaque(image);
  } else if (attributes == TgaAttributes::Premultiplied) {
    undoPremultipliedAlpha(image);
  } else if (attributes != TgaAttributes::Alpha &&
             (!header.statesAlpha || (hasOneBit && header.kind != TgaKind::Grey))) {
    makeOpaqueIfAlphaIsAllZero(image);
  }
}

}  // namespace marsh
