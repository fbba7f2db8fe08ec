#include "software/texture.h"

#include <marshlight/core/color.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "core/job_pool.h"

namespace marsh::software {
namespace {

using ByteTable = std::array<std::int16_t, 256>;

const ByteTable& srgbTable() {
  static const ByteTable kTable = [] {
    ByteTable table{};
    for (std::size_t byte = 0; byte < table.size(); ++byte) {
      table[byte] = static_cast<std::int16_t>(std::lround(srgbToLinear(static_cast<float>(byte) / 255.0f) * kTexelOne));
    }
    return table;
  }();
  return kTable;
}

std::int16_t fromByte(std::uint32_t byte) {
  return static_cast<std::int16_t>(byte * (kTexelOne / 255));
}

/// All four at once, in the lanes of one word.
Texel fromBytes(std::array<std::uint8_t, 4> bytes) {
  std::uint64_t lanes = std::bit_cast<std::uint32_t>(bytes);
  lanes = (lanes | lanes << 16) & 0x0000ffff0000ffff;
  lanes = (lanes | lanes << 8) & 0x00ff00ff00ff00ff;
  return std::bit_cast<Texel>(lanes * (kTexelOne / 255));
}

std::int16_t fromWord(std::uint32_t word) {
  return static_cast<std::int16_t>((word * kTexelOne + 0x7fff) / 0xffff);
}

template <class Channel>
std::array<Channel, 4> channelsAt(const std::byte* pixels, std::size_t index) {
  std::array<Channel, 4> channels{};
  std::memcpy(channels.data(), pixels + index * sizeof channels, sizeof channels);
  return channels;
}

}  // namespace

Texture::Texture(Size size, std::size_t levelCount) : levelCount_(static_cast<int>(levelCount)) {
  std::int32_t end = 0;
  for (std::size_t level = 0; level < kMaxLevels; ++level) {
    const std::size_t stored = std::min(level, levelCount - 1);
    const int width = std::max(size.width >> stored, 1);
    const int height = std::max(size.height >> stored, 1);
    widths_[level] = static_cast<float>(width);
    heights_[level] = static_cast<float>(height);
    offsets_[level] = level == stored ? end : offsets_[stored];
    if (level == stored) end += (width + 2) * (height + 2);
  }
  // A read from the last border row touches, with no weight, the row after it.
  const std::size_t slack = size.width + 4;
  texels_.reserve(end + slack);
  std::fill_n(texels_.data() + end, slack, Texel{});
}

Texture::Texture(const TextureDescription& description, JobPool& jobs)
    : Texture(description.size, description.levels.size()) {
  const ByteTable& srgb = srgbTable();
  for (std::size_t level = 0; level < description.levels.size(); ++level) {
    const std::byte* pixels = description.levels[level].data();
    if (description.format == TextureFormat::Srgb8) {
      fillLevel(level, jobs, [pixels, &srgb](std::size_t index) {
        const auto [r, g, b, a] = channelsAt<std::uint8_t>(pixels, index);
        return Texel{srgb[r], srgb[g], srgb[b], fromByte(a)};
      });
    } else if (description.format == TextureFormat::Unorm8) {
      fillLevel(level, jobs,
                [pixels](std::size_t index) { return fromBytes(channelsAt<std::uint8_t>(pixels, index)); });
    } else {
      fillLevel(level, jobs, [pixels](std::size_t index) {
        const auto [r, g, b, a] = channelsAt<std::uint16_t>(pixels, index);
        return Texel{fromWord(r), fromWord(g), fromWord(b), fromWord(a)};
      });
    }
  }
}

void Texture::copyFrom(const std::uint32_t* pixels, JobPool& jobs) {
  fillLevel(0, jobs, [pixels, &srgb = srgbTable()](std::size_t index) {
    const std::uint32_t pixel = pixels[index];
    return Texel{srgb[pixel >> 16 & 0xff], srgb[pixel >> 8 & 0xff], srgb[pixel & 0xff], fromByte(pixel >> 24)};
  });
}

template <class Convert>
void Texture::fillLevel(std::size_t level, JobPool& jobs, const Convert& texelAt) {
  const auto width = static_cast<std::size_t>(widths_[level]);
  const auto height = static_cast<std::size_t>(heights_[level]);
  const std::size_t rowsPerJob = 32768 / width;
  jobs.forEach((height + 2 + rowsPerJob - 1) / rowsPerJob, [&](std::size_t job, int) {
    for (std::size_t y = job * rowsPerJob; y < std::min((job + 1) * rowsPerJob, height + 2); ++y) {
      Texel* const row = texels_.data() + offsets_[level] + y * (width + 2);
      const std::size_t source = (y + height - 1) % height * width;
      for (std::size_t x = 0; x < width; ++x) row[x + 1] = texelAt(source + x);
      row[0] = row[width];
      row[width + 1] = row[1];
    }
  });
}

}  // namespace marsh::software
