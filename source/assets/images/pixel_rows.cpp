#include "assets/images/pixel_rows.h"

#include <algorithm>
#include <bit>

#include "core/fail.h"

namespace marsh {

PixelLayout::PixelLayout(std::size_t pixelSize, const ChannelMasks& masks) : pixelSize_(pixelSize), masks_(masks) {
  channels_.back().values[0] = 255;
  for (std::size_t index = 0; index < masks.size(); ++index) {
    const std::uint32_t mask = masks[index];
    if (mask == 0) continue;
    const int bits = std::popcount(mask);
    if (std::countl_zero(mask) + bits + std::countr_zero(mask) != 32) {
      fail("it is damaged: the channel mask {:#x} has a gap", mask);
    }
    Channel& channel = channels_[index];
    channel.shift = std::countr_zero(mask) + std::max(bits - 8, 0);
    channel.mask = mask >> channel.shift;
    for (std::uint32_t value = 0; value <= channel.mask; ++value) {
      channel.values[value] = static_cast<std::uint8_t>((value * 255 + channel.mask / 2) / channel.mask);
    }
  }
}

template <std::size_t PixelSize>
void PixelLayout::unpackAny(const std::uint8_t* source, std::span<Color> pixels) const {
  for (Color& pixel : pixels) {
    std::uint32_t word = 0;
    for (std::size_t byte = 0; byte < PixelSize; ++byte) word |= std::uint32_t{*source++} << (8 * byte);
    const auto get = [word](const Channel& channel) { return channel.values[word >> channel.shift & channel.mask]; };
    pixel = {get(channels_[0]), get(channels_[1]), get(channels_[2]), get(channels_[3])};
  }
}

void PixelLayout::unpack(const std::uint8_t* source, std::span<Color> pixels) const {
  if (pixelSize_ == 4 && masks_ == kBgraMasks) {
    for (Color& pixel : pixels) {
      pixel = {source[2], source[1], source[0], source[3]};
      source += 4;
    }
  } else if (pixelSize_ >= 3 && masks_ == kBgrMasks) {
    const std::size_t step = pixelSize_;
    for (Color& pixel : pixels) {
      pixel = {source[2], source[1], source[0]};
      source += step;
    }
  } else {
    constexpr std::array kBySize = {&PixelLayout::unpackAny<1>, &PixelLayout::unpackAny<2>, &PixelLayout::unpackAny<3>,
                                    &PixelLayout::unpackAny<4>};
    (this->*kBySize[pixelSize_ - 1])(source, pixels);
  }
}

void makeOpaque(Image& image) {
  for (Color& pixel : image.getPixels()) pixel.a = 255;
}

void makeOpaqueIfAlphaIsAllZero(Image& image) {
  if (std::ranges::all_of(image.getPixels(), [](Color pixel) { return pixel.a == 0; })) makeOpaque(image);
}

void undoPremultipliedAlpha(Image& image) {
  for (Color& pixel : image.getPixels()) {
    if (pixel.a == 0 || pixel.a == 255) continue;
    const auto divide = [alpha = pixel.a](int value) {
      return static_cast<std::uint8_t>(std::min((value * 255 + alpha / 2) / alpha, 255));
    };
    pixel = {divide(pixel.r), divide(pixel.g), divide(pixel.b), pixel.a};
  }
}

}  // namespace marsh
