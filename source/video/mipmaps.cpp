#include "video/mipmaps.h"

#include <algorithm>
#include <bit>

#include "core/job_pool.h"
#include "video/srgb_tables.h"

namespace marsh {
namespace {

constexpr int kTexelsPerJob = 16384;

struct DataTexels {
  [[nodiscard]] static glm::vec4 decode(Color texel) { return {texel.r, texel.g, texel.b, texel.a}; }

  [[nodiscard]] static Color encode(const glm::vec4& value) {
    const glm::vec<4, std::uint8_t> bytes(value + 0.5f);
    return {bytes.r, bytes.g, bytes.b, bytes.a};
  }

  /// Sums the four channels side by side, in the 16-bit lanes of one word.
  [[nodiscard]] static Color average(Color a, Color b, Color c, Color d) {
    constexpr std::uint64_t kLowBytes = 0x00ff00ff00ff00ff;
    const auto widen = [](Color texel) {
      const std::uint64_t bits = std::bit_cast<std::uint32_t>(texel);
      return (bits | bits << 24) & kLowBytes;
    };
    const std::uint64_t mean = (widen(a) + widen(b) + widen(c) + widen(d) + 0x0002000200020002) >> 2 & kLowBytes;
    return std::bit_cast<Color>(static_cast<std::uint32_t>(mean | mean >> 24));
  }
};

struct SrgbTexels {
  [[nodiscard]] glm::vec4 decode(Color texel) const {
    return {srgb->decode(texel.r), srgb->decode(texel.g), srgb->decode(texel.b), texel.a};
  }

  [[nodiscard]] Color encode(const glm::vec4& value) const {
    const glm::uvec4 whole(value + 0.5f);
    return {srgb->encode(whole.r), srgb->encode(whole.g), srgb->encode(whole.b), static_cast<std::uint8_t>(whole.a)};
  }

  [[nodiscard]] Color average(Color a, Color b, Color c, Color d) const {
    const auto mean = [&](std::uint8_t Color::* channel) {
      return srgb->encode((srgb->decode(a.*channel) + srgb->decode(b.*channel) + srgb->decode(c.*channel) +
                           srgb->decode(d.*channel) + 2) /
                          4);
    };
    return {mean(&Color::r), mean(&Color::g), mean(&Color::b),
            static_cast<std::uint8_t>((a.a + b.a + c.a + d.a + 2) / 4)};
  }

  const SrgbTables* srgb = &SrgbTables::get();
};

/// The share of source texels 2 * index, 2 * index + 1 and 2 * index + 2 in one texel of the next level.
struct Footprint {
  Footprint(int sourceSide, int index) {
    if (sourceSide == 1) return;
    if (sourceSide % 2 == 0) {
      count = 2;
      weights = {0.5f, 0.5f, 0.0f};
      return;
    }
    const int side = sourceSide / 2;
    count = 3;
    weights = glm::vec3(side - index, side, index + 1) / static_cast<float>(sourceSide);
  }

  int count = 1;
  glm::vec3 weights{1.0f, 0.0f, 0.0f};
};

template <class Texels>
void shrinkRow(const Texels texels, const Image& source, int y, std::span<Color> row) {
  const Size size = source.getSize();
  const std::ptrdiff_t pitch = size.width;
  const Color* corner = source.getPixels().data() + pitch * 2 * y;
  if (size.width % 2 == 0 && size.height % 2 == 0) {
    for (Color& texel : row) {
      texel = texels.average(corner[0], corner[1], corner[pitch], corner[pitch + 1]);
      corner += 2;
    }
    return;
  }
  const Footprint down(size.height, y);
  for (std::size_t x = 0; x < row.size(); ++x) {
    const Footprint across(size.width, static_cast<int>(x));
    glm::vec4 mean(0.0f);
    for (int j = 0; j < down.count; ++j) {
      const Color* taps = corner + 2 * x + pitch * j;
      for (int i = 0; i < across.count; ++i) mean += texels.decode(taps[i]) * (down.weights[j] * across.weights[i]);
    }
    row[x] = texels.encode(mean);
  }
}

template <class Texels>
Image shrink(const Image& source, JobPool& jobs) {
  const Size size = halve(source.getSize());
  Image result(size);
  const Texels texels;
  const int rowsPerJob = std::max(kTexelsPerJob / size.width, 1);
  const auto width = static_cast<std::size_t>(size.width);
  jobs.forEach(static_cast<std::size_t>((size.height + rowsPerJob - 1) / rowsPerJob), [&](std::size_t job, int) {
    const int first = static_cast<int>(job) * rowsPerJob;
    for (int y = first; y < std::min(first + rowsPerJob, size.height); ++y) {
      shrinkRow(texels, source, y, result.getPixels().subspan(static_cast<std::size_t>(y) * width, width));
    }
  });
  return result;
}

}  // namespace

void MipChain::complete(TextureFormat format, JobPool& jobs) {
  for (const Image* last = &image_; last->getSize().getArea() > 1; last = &smaller_.back()) {
    smaller_.push_back(format == TextureFormat::Srgb8 ? shrink<SrgbTexels>(*last, jobs)
                                                      : shrink<DataTexels>(*last, jobs));
  }
  for (const Image& level : smaller_) levels_.push_back(std::as_bytes(level.getPixels()));
}

}  // namespace marsh
