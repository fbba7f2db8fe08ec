#include "assets/images/block_compression.h"

#include <algorithm>
#include <cmath>

#include "core/bytes.h"

namespace marsh {
namespace {

using BlockChannel = std::array<std::uint8_t, 16>;

/// Repeats the high bits of a value of four to eight bits below it.
std::uint8_t widenToByte(unsigned value, int bits) {
  return static_cast<std::uint8_t>(value << (8 - bits) | value >> (2 * bits - 8));
}

/// `step` of `steps` along the way, rounded.
std::uint8_t stepBetween(int from, int to, int step, int steps) {
  return static_cast<std::uint8_t>((from * (steps - step) + to * step + steps / 2) / steps);
}

void decodeColorBlock(const std::uint8_t* bytes, bool mayCutOut, PixelBlock& pixels) {
  const auto [first, second] = readLittleEndian<std::array<std::uint16_t, 2>>(bytes);
  const auto widen = [](unsigned bits) {
    return Color{widenToByte(bits >> 11, 5), widenToByte(bits >> 5 & 63, 6), widenToByte(bits & 31, 5)};
  };
  const Color from = widen(first);
  const Color to = widen(second);
  const auto mix = [&](int step, int steps) {
    return Color{stepBetween(from.r, to.r, step, steps), stepBetween(from.g, to.g, step, steps),
                 stepBetween(from.b, to.b, step, steps)};
  };
  const bool cutsOut = mayCutOut && first <= second;
  const std::array colors = {from, to, cutsOut ? mix(1, 2) : mix(1, 3), cutsOut ? Color{0, 0, 0, 0} : mix(2, 3)};
  const auto indices = readLittleEndian<std::uint32_t>(bytes + 4);
  for (std::size_t at = 0; at < pixels.size(); ++at) pixels[at] = colors[indices >> (2 * at) & 3];
}

template <bool IsSigned>
BlockChannel decodeChannelBlock(const std::uint8_t* bytes) {
  // Flipping the sign bit keeps the order. -128 means -1, as -127 does.
  const int first = IsSigned ? bytes[0] ^ 0x80 : bytes[0];
  const int second = IsSigned ? bytes[1] ^ 0x80 : bytes[1];
  const auto toByte = [](int value) {
    return IsSigned ? stepBetween(0, 255, std::max(value - 1, 0), 254) : static_cast<std::uint8_t>(value);
  };
  std::array<std::uint8_t, 8> values = {toByte(first), toByte(second), 0, 0, 0, 0, 0, 255};
  if (first > second) {
    for (int step = 1; step < 7; ++step) values[step + 1] = stepBetween(values[0], values[1], step, 7);
  } else {
    for (int step = 1; step < 5; ++step) values[step + 1] = stepBetween(values[0], values[1], step, 5);
  }
  const std::uint64_t indices = readLittleEndian<std::uint64_t>(bytes) >> 16;
  BlockChannel channel{};
  for (std::size_t at = 0; at < channel.size(); ++at) channel[at] = values[indices >> (3 * at) & 7];
  return channel;
}

void decodeBc1(const std::uint8_t* bytes, PixelBlock& pixels) {
  decodeColorBlock(bytes, true, pixels);
}

void decodeBc2(const std::uint8_t* bytes, PixelBlock& pixels) {
  decodeColorBlock(bytes + 8, false, pixels);
  for (std::size_t at = 0; at < pixels.size(); ++at) pixels[at].a = widenToByte(bytes[at / 2] >> (at % 2 * 4) & 15, 4);
}

void decodeBc3(const std::uint8_t* bytes, PixelBlock& pixels) {
  decodeColorBlock(bytes + 8, false, pixels);
  const BlockChannel alpha = decodeChannelBlock<false>(bytes);
  for (std::size_t at = 0; at < pixels.size(); ++at) pixels[at].a = alpha[at];
}

template <bool IsSigned>
void decodeBc4(const std::uint8_t* bytes, PixelBlock& pixels) {
  const BlockChannel grey = decodeChannelBlock<IsSigned>(bytes);
  for (std::size_t at = 0; at < pixels.size(); ++at) pixels[at] = {grey[at], grey[at], grey[at]};
}

template <bool IsSigned>
void decodeBc5(const std::uint8_t* bytes, PixelBlock& pixels) {
  const BlockChannel red = decodeChannelBlock<IsSigned>(bytes);
  const BlockChannel green = decodeChannelBlock<IsSigned>(bytes + 8);
  for (std::size_t at = 0; at < pixels.size(); ++at) {
    const int x = 2 * red[at] - 255;
    const int y = 2 * green[at] - 255;
    const auto z = static_cast<int>(std::sqrt(static_cast<float>(std::max(255 * 255 - x * x - y * y, 0))));
    pixels[at] = {red[at], green[at], static_cast<std::uint8_t>(128 + z / 2)};
  }
}

/// The number of subsets, and the bits of each field.
struct Bc7Mode {
  int subsets;
  int partition;
  int rotation;
  int indexSwap;
  int color;
  int alpha;
  /// One more low bit for all channels: none, one for each subset, or one for each of its two ends.
  int lowBitsPerSubset;
  int index;
  int secondIndex;
};

constexpr std::array<Bc7Mode, 8> kBc7Modes = {{{3, 4, 0, 0, 4, 0, 2, 3, 0},
                                               {2, 6, 0, 0, 6, 0, 1, 3, 0},
                                               {3, 6, 0, 0, 5, 0, 0, 2, 0},
                                               {2, 6, 0, 0, 7, 0, 2, 2, 0},
                                               {1, 0, 2, 1, 5, 6, 0, 2, 3},
                                               {1, 0, 2, 0, 7, 8, 0, 2, 2},
                                               {1, 0, 0, 0, 7, 7, 2, 4, 0},
                                               {2, 6, 0, 0, 5, 5, 2, 2, 0}}};

// The specification's partitions: each pixel's subset in one or two bits, the first pixel lowest.
constexpr std::array<std::uint16_t, 64> kTwoSubsets = {
    0xcccc, 0x8888, 0xeeee, 0xecc8, 0xc880, 0xfeec, 0xfec8, 0xec80, 0xc800, 0xffec, 0xfe80, 0xe800, 0xffe8,
    0xff00, 0xfff0, 0xf000, 0xf710, 0x008e, 0x7100, 0x08ce, 0x008c, 0x7310, 0x3100, 0x8cce, 0x088c, 0x3110,
    0x6666, 0x366c, 0x17e8, 0x0ff0, 0x718e, 0x399c, 0xaaaa, 0xf0f0, 0x5a5a, 0x33cc, 0x3c3c, 0x55aa, 0x9696,
    0xa55a, 0x73ce, 0x13c8, 0x324c, 0x3bdc, 0x6996, 0xc33c, 0x9966, 0x0660, 0x0272, 0x04e4, 0x4e40, 0x2720,
    0xc936, 0x936c, 0x39c6, 0x639c, 0x9336, 0x9cc6, 0x817e, 0xe718, 0xccf0, 0x0fcc, 0x7744, 0xee22};
constexpr std::array<std::uint32_t, 64> kThreeSubsets = {
    0xaa685050, 0x6a5a5040, 0x5a5a4200, 0x5450a0a8, 0xa5a50000, 0xa0a05050, 0x5555a0a0, 0x5a5a5050,
    0xaa550000, 0xaa555500, 0xaaaa5500, 0x90909090, 0x94949494, 0xa4a4a4a4, 0xa9a59450, 0x2a0a4250,
    0xa5945040, 0x0a425054, 0xa5a5a500, 0x55a0a0a0, 0xa8a85454, 0x6a6a4040, 0xa4a45000, 0x1a1a0500,
    0x0050a4a4, 0xaaa59090, 0x14696914, 0x69691400, 0xa08585a0, 0xaa821414, 0x50a4a450, 0x6a5a0200,
    0xa9a58000, 0x5090a0a8, 0xa8a09050, 0x24242424, 0x00aa5500, 0x24924924, 0x24499224, 0x50a50a50,
    0x500aa550, 0xaaaa4444, 0x66660000, 0xa5a0a5a0, 0x50a050a0, 0x69286928, 0x44aaaa44, 0x66666600,
    0xaa444444, 0x54a854a8, 0x95809580, 0x96969600, 0xa85454a8, 0x80959580, 0xaa141414, 0x96960000,
    0xaaaa1414, 0xa05050a0, 0xa0a5a5a0, 0x96000000, 0x40804080, 0xa9a8a9a8, 0xaaaaaa44, 0x2a4a5254};

// Each subset has an anchor: a pixel whose index lacks its top bit. These give it for each partition, in a hexadecimal
// digit. That of the first subset is pixel 0.
constexpr std::string_view kSecondOfTwo = "fffffffffffffffff282288f28228822ff6828ff28222ff66268ff22fffff22f";
constexpr std::string_view kSecondOfThree = "33ff83ff88666533338f336a588685ff8f356a8ff3f5ffff3f55585a5a8dfc33";
constexpr std::string_view kThirdOfThree = "f883ff38fffffff8f8f3f8f83f6affa8f3faa89a6f8f3668f3ffffffffff3ff8";

/// A bit for each anchor.
unsigned getBc7Anchors(int subsets, unsigned partition) {
  const auto bitOf = [&](std::string_view digits) {
    const char digit = digits[partition];
    return 1U << (digit <= '9' ? digit - '0' : digit - 'a' + 10);
  };
  if (subsets == 1) return 1;
  return 1 | (subsets == 2 ? bitOf(kSecondOfTwo) : bitOf(kSecondOfThree) | bitOf(kThirdOfThree));
}

unsigned getBc7Subset(int subsets, unsigned partition, std::size_t pixel) {
  if (subsets == 1) return 0;
  return subsets == 2 ? kTwoSubsets[partition] >> pixel & 1U : kThreeSubsets[partition] >> (2 * pixel) & 3U;
}

/// The 128 bits of a block, lowest first.
class BlockBits {
 public:
  explicit BlockBits(const std::uint8_t* bytes)
      : low_(readLittleEndian<std::uint64_t>(bytes)), high_(readLittleEndian<std::uint64_t>(bytes + 8)) {}

  /// Up to eight.
  unsigned take(int count) {
    const auto value = static_cast<unsigned>(low_) & ((1U << count) - 1);
    low_ = low_ >> count | high_ << (63 - count) << 1;
    high_ >>= count;
    return value;
  }

 private:
  std::uint64_t low_;
  std::uint64_t high_;
};

/// The channels of both ends of each subset.
using Bc7Ends = std::array<std::array<std::uint8_t, 4>, 6>;

Bc7Ends readBc7Ends(const Bc7Mode& mode, BlockBits& bits) {
  const std::array widths = {mode.color, mode.color, mode.color, mode.alpha};
  Bc7Ends ends{};
  for (int channel = 0; channel < 4; ++channel) {
    for (int end = 0; end < 2 * mode.subsets; ++end) {
      ends[end][channel] = static_cast<std::uint8_t>(bits.take(widths[channel]));
    }
  }
  const int extra = mode.lowBitsPerSubset > 0 ? 1 : 0;
  unsigned lowBit = 0;
  for (int end = 0; end < 2 * mode.subsets; ++end) {
    if (end % 2 < mode.lowBitsPerSubset) lowBit = bits.take(1);
    for (int channel = 0; channel < 4; ++channel) {
      std::uint8_t& value = ends[end][channel];
      value = widths[channel] == 0 ? 255 : widenToByte(value << extra | lowBit, widths[channel] + extra);
    }
  }
  return ends;
}

/// Each pixel's place between its ends, in 64ths.
BlockChannel readBc7Weights(int width, unsigned anchors, BlockBits& bits) {
  static constexpr auto kWeights = [] {
    std::array<BlockChannel, 5> weights{};
    for (int size = 2; size <= 4; ++size) {
      const int last = (1 << size) - 1;
      for (int index = 0; index <= last; ++index) {
        weights[size][index] = static_cast<std::uint8_t>((index * 64 + last / 2) / last);
      }
    }
    return weights;
  }();
  BlockChannel weights{};
  for (std::size_t at = 0; at < weights.size(); ++at) {
    weights[at] = kWeights[width][bits.take(width - static_cast<int>(anchors >> at & 1))];
  }
  return weights;
}

void decodeBc7(const std::uint8_t* bytes, PixelBlock& pixels) {
  const int modeNumber = std::countr_zero(bytes[0]);
  if (modeNumber == 8) {
    pixels.fill({0, 0, 0, 0});
    return;
  }
  const Bc7Mode& mode = kBc7Modes[modeNumber];
  BlockBits bits(bytes);
  bits.take(modeNumber + 1);
  const unsigned partition = bits.take(mode.partition);
  const unsigned rotation = bits.take(mode.rotation);
  const bool swapsIndices = bits.take(mode.indexSwap) != 0;
  const Bc7Ends ends = readBc7Ends(mode, bits);
  const unsigned anchors = getBc7Anchors(mode.subsets, partition);
  BlockChannel colorWeights = readBc7Weights(mode.index, anchors, bits);
  BlockChannel alphaWeights = mode.secondIndex > 0 ? readBc7Weights(mode.secondIndex, anchors, bits) : colorWeights;
  if (swapsIndices) std::swap(colorWeights, alphaWeights);

  for (std::size_t at = 0; at < pixels.size(); ++at) {
    const std::size_t from = std::size_t{2} * getBc7Subset(mode.subsets, partition, at);
    const auto mix = [&](std::size_t channel, const BlockChannel& weights) {
      return stepBetween(ends[from][channel], ends[from + 1][channel], weights[at], 64);
    };
    std::array channels = {mix(0, colorWeights), mix(1, colorWeights), mix(2, colorWeights), mix(3, alphaWeights)};
    if (rotation > 0) std::swap(channels[rotation - 1], channels[3]);
    pixels[at] = std::bit_cast<Color>(channels);
  }
}

}  // namespace

const BlockFormat kBc1{8, decodeBc1};
const BlockFormat kBc2{16, decodeBc2};
const BlockFormat kBc3{16, decodeBc3};
const BlockFormat kBc4{8, decodeBc4<false>};
const BlockFormat kSignedBc4{8, decodeBc4<true>};
const BlockFormat kBc5{16, decodeBc5<false>};
const BlockFormat kSignedBc5{16, decodeBc5<true>};
const BlockFormat kBc7{16, decodeBc7};

}  // namespace marsh
