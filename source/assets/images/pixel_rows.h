#pragma once

#include <marshlight/assets/image.h>

#include <array>
#include <cstdint>
#include <span>

// What the decoders of the plain formats share.
namespace marsh {

/// The bits of red, green, blue and alpha in a little-endian pixel. Without any, a colour is 0 and alpha is opaque.
using ChannelMasks = std::array<std::uint32_t, 4>;

inline constexpr ChannelMasks kBgrMasks = {0xff0000, 0xff00, 0xff, 0};
inline constexpr ChannelMasks kBgraMasks = {0xff0000, 0xff00, 0xff, 0xff000000};
inline constexpr ChannelMasks kBgr555Masks = {0x7c00, 0x3e0, 0x1f, 0};
inline constexpr ChannelMasks kBgra5551Masks = {0x7c00, 0x3e0, 0x1f, 0x8000};
inline constexpr ChannelMasks kGreyMasks = {0xff, 0xff, 0xff, 0};

/// Unpacks pixels of one to four bytes.
class PixelLayout {
 public:
  /// Throws `Error` if a mask has a gap.
  PixelLayout(std::size_t pixelSize, const ChannelMasks& masks);

  /// `source` holds as many pixels as `pixels`.
  void unpack(const std::uint8_t* source, std::span<Color> pixels) const;

 private:
  /// A channel's highest eight bits, or fewer, choose its value.
  struct Channel {
    int shift = 0;
    std::uint32_t mask = 0;
    std::array<std::uint8_t, 256> values{};
  };

  template <std::size_t PixelSize>
  void unpackAny(const std::uint8_t* source, std::span<Color> pixels) const;

  std::size_t pixelSize_;
  ChannelMasks masks_;
  std::array<Channel, 4> channels_{};
};

using Palette = std::array<Color, 256>;

/// Item `index` of a row of 1, 2, 4 or 8 bits each, which starts at the highest bit.
inline std::size_t getPackedIndex(const std::uint8_t* row, std::size_t index, std::size_t bits) {
  return row[index * bits / 8] >> (8 - bits - index * bits % 8) & ((1U << bits) - 1);
}

inline std::span<Color> getRow(Image& image, int y) {
  const auto width = static_cast<std::size_t>(image.getSize().width);
  return image.getPixels().subspan(static_cast<std::size_t>(y) * width, width);
}

void makeOpaque(Image& image);
/// For formats whose writers leave a spare channel at zero.
void makeOpaqueIfAlphaIsAllZero(Image& image);
void undoPremultipliedAlpha(Image& image);

}  // namespace marsh
