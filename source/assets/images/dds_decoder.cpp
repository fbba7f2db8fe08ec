#include <algorithm>
#include <string>

#include "assets/image_decoder.h"
#include "assets/images/block_compression.h"
#include "assets/images/pixel_rows.h"
#include "core/byte_reader.h"
#include "core/fail.h"

namespace marsh {
namespace {

enum class DdsAlpha : std::uint32_t { Unstated, Straight, Premultiplied, Opaque };

/// Either blocks, or pixels with masks.
struct DdsFormat {
  const BlockFormat* blocks = nullptr;
  std::size_t pixelSize = 0;
  ChannelMasks masks{};
  DdsAlpha alpha = DdsAlpha::Unstated;
};

struct DdsPicture {
  Size size{};
  DdsFormat format{};
  /// The top level.
  ByteSpan pixels{};
};

struct DdsFileHeader {
  std::uint32_t signature;
  std::uint32_t size;
  std::uint32_t flags;
  std::uint32_t height;
  std::uint32_t width;
  std::uint32_t pitch;
  std::uint32_t depth;
  std::array<std::uint32_t, 13> unused;
  std::uint32_t formatFlags;
  std::array<char, 4> code;
  std::uint32_t bits;
  ChannelMasks masks;
  std::array<std::uint32_t, 5> capabilities;
};
static_assert(sizeof(DdsFileHeader) == 128);

struct Dx10Header {
  std::uint32_t format;
  std::uint32_t dimension;
  std::uint32_t flags;
  std::uint32_t arraySize;
  std::uint32_t alphaFlags;
};

/// A run of DXGI_FORMAT values that are stored alike: typeless, linear and sRGB.
struct DxgiFormats {
  std::uint32_t first = 0;
  std::uint32_t last = 0;
  DdsFormat format{};
};

constexpr DxgiFormats kDxgiFormats[] = {
    {23, 24, {nullptr, 4, {0x3ff, 0xffc00, 0x3ff00000, 0xc0000000}}},
    {27, 29, {nullptr, 4, {0xff, 0xff00, 0xff0000, 0xff000000}}},
    {35, 35, {nullptr, 4, {0xffff, 0xffff0000, 0, 0}}},
    {48, 49, {nullptr, 2, {0xff, 0xff00, 0, 0}}},
    {56, 56, {nullptr, 2, {0xffff, 0xffff, 0xffff, 0}}},
    {60, 61, {nullptr, 1, kGreyMasks}},
    {65, 65, {nullptr, 1, {0, 0, 0, 0xff}}},
    {70, 72, {&kBc1}},
    {73, 75, {&kBc2}},
    {76, 78, {&kBc3}},
    {79, 80, {&kBc4}},
    {81, 81, {&kSignedBc4}},
    {82, 83, {&kBc5}},
    {84, 84, {&kSignedBc5}},
    {85, 85, {nullptr, 2, {0xf800, 0x7e0, 0x1f, 0}}},
    {86, 86, {nullptr, 2, kBgra5551Masks}},
    {87, 87, {nullptr, 4, kBgraMasks}},
    {88, 88, {nullptr, 4, kBgrMasks}},
    {90, 91, {nullptr, 4, kBgraMasks}},
    {92, 93, {nullptr, 4, kBgrMasks}},
    {97, 99, {&kBc7}},
    {115, 115, {nullptr, 2, {0xf00, 0xf0, 0xf, 0xf000}}},
};

[[noreturn]] void refuseDds(std::string_view what) {
  fail("a DDS {} is not supported", what);
}

[[noreturn]] void refuseDxgiFormat(std::uint32_t number) {
  constexpr std::pair<std::uint32_t, std::string_view> kNames[] = {{2, "R32G32B32A32_FLOAT"},
                                                                   {6, "R32G32B32_FLOAT"},
                                                                   {10, "R16G16B16A16_FLOAT"},
                                                                   {11, "R16G16B16A16_UNORM"},
                                                                   {16, "R32G32_FLOAT"},
                                                                   {26, "R11G11B10_FLOAT"},
                                                                   {34, "R16G16_FLOAT"},
                                                                   {41, "R32_FLOAT"},
                                                                   {54, "R16_FLOAT"},
                                                                   {67, "R9G9B9E5_SHAREDEXP"},
                                                                   {94, "BC6H"},
                                                                   {95, "BC6H"},
                                                                   {96, "BC6H"}};
  for (const auto& [known, name] : kNames) {
    if (known == number) refuseDds(fmt::format("in the format {}", name));
  }
  refuseDds(fmt::format("in the DXGI format {}", number));
}

DdsFormat findDx10Format(const Dx10Header& header) {
  if ((header.flags & 4) != 0) refuseDds("cube map");
  if (header.arraySize > 1) refuseDds("texture array");
  for (const DxgiFormats& formats : kDxgiFormats) {
    if (header.format < formats.first || header.format > formats.last) continue;
    DdsFormat format = formats.format;
    format.alpha = static_cast<DdsAlpha>(header.alphaFlags & 7);
    return format;
  }
  refuseDxgiFormat(header.format);
}

DdsFormat findCodedFormat(std::string_view code) {
  constexpr DdsAlpha kPremultiplied = DdsAlpha::Premultiplied;
  constexpr std::pair<std::string_view, DdsFormat> kCodes[] = {
      {"DXT1", {&kBc1}},      {"DXT2", {.blocks = &kBc2, .alpha = kPremultiplied}},
      {"DXT3", {&kBc2}},      {"DXT4", {.blocks = &kBc3, .alpha = kPremultiplied}},
      {"DXT5", {&kBc3}},      {"ATI1", {&kBc4}},
      {"BC4U", {&kBc4}},      {"BC4S", {&kSignedBc4}},
      {"ATI2", {&kBc5}},      {"BC5U", {&kBc5}},
      {"BC5S", {&kSignedBc5}}};
  for (const auto& [known, format] : kCodes) {
    if (known == code) return format;
  }
  if (std::ranges::all_of(code, [](char letter) { return letter >= ' ' && letter <= '~'; })) {
    refuseDds(fmt::format("in the format {}", code));
  }
  // Otherwise it is the number of a Direct3D 9 format.
  const auto number = readLittleEndian<std::uint32_t>(reinterpret_cast<const std::uint8_t*>(code.data()));
  if (number >= 111 && number <= 116) refuseDds("of floating-point pixels");
  refuseDds(number == 36 ? "in the format A16B16G16R16" : fmt::format("in the Direct3D format {}", number));
}

DdsFormat findMaskedFormat(const DdsFileHeader& header) {
  constexpr std::uint32_t kHasAlpha = 1;
  constexpr std::uint32_t kOnlyAlpha = 2;
  constexpr std::uint32_t kHasPalette = 0x28;
  constexpr std::uint32_t kRgb = 0x40;
  constexpr std::uint32_t kYuv = 0x200;
  constexpr std::uint32_t kGrey = 0x20000;
  constexpr std::uint32_t kBumps = 0xc0000;
  const auto has = [&](std::uint32_t flags) { return (header.formatFlags & flags) != 0; };
  if (has(kHasPalette)) refuseDds("with a palette");
  if (has(kYuv)) refuseDds("of YUV pixels");
  if (has(kBumps)) refuseDds("of signed bump pixels");
  if (!has(kOnlyAlpha | kRgb | kGrey)) fail("damaged DDS: it names no pixel format");
  if (header.bits == 0 || header.bits > 32 || header.bits % 8 != 0) {
    refuseDds(fmt::format("of {} bits a pixel", header.bits));
  }
  ChannelMasks masks = header.masks;
  if (!has(kHasAlpha | kOnlyAlpha)) masks[3] = 0;
  if (has(kGrey)) {
    // Some writers give the masks of a 32-bit pixel here.
    const bool fits = header.bits == 32 || (masks[0] | masks[3]) >> header.bits == 0;
    if (!fits) masks = {0xff, 0, 0, header.bits == 16 ? 0xff00U : 0};
    masks[1] = masks[2] = masks[0];
  }
  return {.pixelSize = header.bits / 8, .masks = masks};
}

DdsPicture readDdsPicture(ByteSpan bytes) {
  constexpr std::uint32_t kHasCode = 4;
  constexpr std::uint32_t kCubeMap = 0x200;
  constexpr std::uint32_t kVolume = 0x200000;
  ByteReader reader(bytes, "its DDS header");
  const auto header = reader.read<DdsFileHeader>();
  DdsPicture picture{toImageSize(header.width, header.height)};
  if ((header.capabilities[1] & kCubeMap) != 0) refuseDds("cube map");
  if ((header.capabilities[1] & kVolume) != 0 && header.depth > 1) refuseDds("volume texture");
  const std::string_view code(header.code.data(), header.code.size());
  if ((header.formatFlags & kHasCode) == 0) {
    picture.format = findMaskedFormat(header);
  } else {
    picture.format = code == "DX10" ? findDx10Format(reader.read<Dx10Header>()) : findCodedFormat(code);
  }
  // The stated pitch is often wrong, so it is worked out.
  reader = reader.at(reader.getPosition(), "its DDS pixels");
  const Size blocks{(picture.size.width + 3) / 4, (picture.size.height + 3) / 4};
  picture.pixels = picture.format.blocks ? reader.readBytes(blocks.getArea(), picture.format.blocks->size)
                                         : reader.readBytes(picture.size.getArea(), picture.format.pixelSize);
  return picture;
}

void decodeDdsBlocks(const BlockFormat& format, const std::uint8_t* source, Image& image) {
  const auto [width, height] = image.getSize();
  PixelBlock block;
  for (int top = 0; top < height; top += 4) {
    for (int left = 0; left < width; left += 4, source += format.size) {
      format.decode(source, block);
      for (int y = 0; y < std::min(4, height - top); ++y) {
        Color* const target = &getRow(image, top + y)[left];
        // A constant length spares a call.
        if (width - left >= 4) {
          std::copy_n(&block[4 * y], 4, target);
        } else {
          std::copy_n(&block[4 * y], width - left, target);
        }
      }
    }
  }
}

}  // namespace

Size readDdsSize(ByteSpan bytes) {
  return readDdsPicture(bytes).size;
}

void decodeDds(ByteSpan bytes, Image& image) {
  const DdsPicture picture = readDdsPicture(bytes);
  const DdsFormat& format = picture.format;
  if (format.blocks) {
    decodeDdsBlocks(*format.blocks, picture.pixels.data(), image);
  } else {
    PixelLayout(format.pixelSize, format.masks).unpack(picture.pixels.data(), image.getPixels());
  }
  if (format.alpha == DdsAlpha::Premultiplied) undoPremultipliedAlpha(image);
  if (format.alpha == DdsAlpha::Opaque) makeOpaque(image);
}

}  // namespace marsh
