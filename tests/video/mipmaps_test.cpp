#include "video/mipmaps.h"

#include <cstring>
#include <random>

#include "core/job_pool.h"
#include "support/images.h"
#include "video/srgb_tables.h"

namespace marsh::test {
namespace {

std::vector<Image> makeLevels(const Image& image, TextureFormat format) {
  JobPool jobs(2);
  MipChain chain(image);
  chain.complete(format, jobs);
  std::vector<Image> levels;
  Size size = image.getSize();
  for (const std::span<const std::byte> bytes : chain.getLevels()) {
    if (bytes.size() != size.getArea() * 4) throw Error("a level has the wrong size");
    std::memcpy(static_cast<void*>(levels.emplace_back(size).getPixels().data()), bytes.data(), bytes.size());
    size = {std::max(size.width / 2, 1), std::max(size.height / 2, 1)};
  }
  return levels;
}

/// The share of texel `target` of `targetSide` that texel `source` of `sourceSide` covers.
float overlap(int source, int sourceSide, int target, int targetSide) {
  const int length = std::min((source + 1) * targetSide, (target + 1) * sourceSide) -
                     std::max(source * targetSide, target * sourceSide);
  return static_cast<float>(std::max(length, 0)) / static_cast<float>(sourceSide);
}

Image averageAreas(const Image& source, Size size, bool isSrgb) {
  const auto [width, height] = source.getSize();
  return makeImage(size, [&, width = width, height = height](int x, int y) {
    glm::vec4 mean(0.0f);
    for (int j = y * 2; j < std::min(y * 2 + 3, height); ++j) {
      for (int i = x * 2; i < std::min(x * 2 + 3, width); ++i) {
        const Color texel = source.getPixel(i, j);
        mean += (isSrgb ? texel.toLinear() : glm::vec4(texel.r, texel.g, texel.b, texel.a)) *
                overlap(i, width, x, size.width) * overlap(j, height, y, size.height);
      }
    }
    const glm::vec<4, std::uint8_t> bytes(mean + 0.5f);
    return isSrgb ? Color::fromLinear(mean) : Color{bytes.r, bytes.g, bytes.b, bytes.a};
  });
}

TEST(Mipmaps, AverageTheAreaOfEachTexelAtAnySize) {
  std::mt19937 random(3);
  const auto next = [&] { return static_cast<std::uint8_t>(random()); };
  for (const Size size : {Size{1, 1}, {3, 5}, {1, 7}, {16, 1}, {6, 9}, {9, 6}, {64, 64}, {600, 250}, {401, 303}}) {
    const Image image = makeImage(size, [&](int, int) { return Color{next(), next(), next(), next()}; });
    for (const TextureFormat format : {TextureFormat::Srgb8, TextureFormat::Unorm8}) {
      const std::vector<Image> levels = makeLevels(image, format);
      EXPECT_EQ(levels.front(), image);
      EXPECT_EQ(levels.back().getSize(), (Size{1, 1}));
      for (std::size_t level = 1; level < levels.size(); ++level) {
        const Image expected = averageAreas(levels[level - 1], levels[level].getSize(), format == TextureFormat::Srgb8);
        EXPECT_TRUE(isNear(levels[level], expected, 1)) << size.width << "x" << size.height << " level " << level;
      }
    }
  }
}

TEST(Mipmaps, AverageColourInLinearLight) {
  const Image stripes = makeImage({2, 2}, [](int x, int) { return x == 0 ? Color{0, 0, 0, 0} : Color{255, 255, 255}; });
  EXPECT_EQ(makeLevels(stripes, TextureFormat::Srgb8).back().getPixel(0, 0), (Color{188, 188, 188, 128}));
  EXPECT_EQ(makeLevels(stripes, TextureFormat::Unorm8).back().getPixel(0, 0), (Color{128, 128, 128, 128}));
}

TEST(Mipmaps, KeepEveryEvenColourExactly) {
  for (int value = 0; value < 256; ++value) {
    const auto byte = static_cast<std::uint8_t>(value);
    const Color color{byte, static_cast<std::uint8_t>(255 - value), byte, byte};
    for (const TextureFormat format : {TextureFormat::Srgb8, TextureFormat::Unorm8}) {
      ASSERT_EQ(makeLevels(Image({28, 12}, color), format).back().getPixel(0, 0), color);
    }
  }
}

TEST(SrgbTables, EncodeToTheNearestValue) {
  for (std::uint32_t linear = 0; linear <= SrgbTables::kOne; ++linear) {
    const float exact = linearToSrgb(static_cast<float>(linear) / SrgbTables::kOne) * 255.0f;
    ASSERT_NEAR(SrgbTables::get().encode(linear), exact, 0.7f) << linear;
  }
}

}  // namespace
}  // namespace marsh::test
