#include <glm/common.hpp>

#include "drivers/canvas.h"

namespace marsh::test {
namespace {

int wrapTexel(int index, int side, Wrap wrap) {
  const auto modulo = [](int value, int period) { return (value % period + period) % period; };
  if (wrap == Wrap::Clamp) return std::clamp(index, 0, side - 1);
  if (wrap == Wrap::Repeat) return modulo(index, side);
  return std::min(modulo(index, 2 * side), modulo(-1 - index, 2 * side));
}

/// One level of an sRGB texture, read as the OpenGL specification defines.
glm::dvec3 sampleLevel(const Image& image, glm::dvec2 texCoord, Filter filter, const Sampler& sampler) {
  const Size size = image.getSize();
  const auto texel = [&](glm::ivec2 at) {
    return decode(
        image.getPixel(wrapTexel(at.x, size.width, sampler.wrapU), wrapTexel(at.y, size.height, sampler.wrapV)));
  };
  const glm::dvec2 point = texCoord * glm::dvec2(size.width, size.height);
  if (filter == Filter::Nearest) return texel(glm::floor(point));
  const glm::ivec2 corner = glm::floor(point - 0.5);
  const glm::dvec2 weight = glm::fract(point - 0.5);
  return glm::mix(glm::mix(texel(corner), texel(corner + glm::ivec2(1, 0)), weight.x),
                  glm::mix(texel(corner + glm::ivec2(0, 1)), texel(corner + 1), weight.x), weight.y);
}

/// Passes if no channel is further than `tolerance` from `expected`, in linear light.
testing::AssertionResult isNearInLight(const Image& actual, const Image& expected, double tolerance) {
  for (std::size_t index = 0; index < actual.getPixels().size(); ++index) {
    const glm::dvec3 error = glm::abs(decode(actual.getPixels()[index]) - decode(expected.getPixels()[index]));
    if (std::max({error.r, error.g, error.b}) > tolerance) {
      return isNear(actual.getPixels()[index], expected.getPixels()[index], 0) << " at pixel " << index;
    }
  }
  return testing::AssertionSuccess();
}

// One step of sRGB near white, and one of a filter's 8-bit weights.
constexpr double kFilterTolerance = 0.009 + 0.004;

class Textures : public Canvas {
 public:
  /// Fills the screen with the texture coordinates from `origin` to `origin + extent`.
  Image show(const Image& image, const Sampler& sampler) {
    MeshData data = squareData();
    for (glm::vec2& texCoord : data.texCoords) texCoord = origin + glm::dvec2(texCoord) * extent;
    const auto material = unlit();
    material->baseColorMap = {Texture::create(image), sampler};
    return render(data, *material);
  }

  Image predict(const std::function<glm::dvec3(glm::dvec2 texCoord)>& sample) {
    return expect([&](int x, int y) { return encode(sample(origin + (glm::dvec2(x, y) + 0.5) / 64.0 * extent)); });
  }

  glm::dvec2 origin{0.0};
  glm::dvec2 extent{1.0};
};

TEST_P(Textures, HaveTheirFirstPixelAtTheTopLeft) {
  const Image image = Dice(1).noise({64, 64});
  EXPECT_TRUE(isNear(show(image, {}), image, 0));
}

TEST_P(Textures, AreMagnifiedInLinearLightWithEveryWrapMode) {
  origin = {-2.25, -1.5};
  extent = {5.0, 4.0};
  for (const Size size : {Size{4, 8}, {3, 5}, {1, 1}}) {
    const Image image = Dice(2).noise(size);
    for (int modes = 0; modes < 9; ++modes) {
      for (const Filter filter : {Filter::Nearest, Filter::Linear}) {
        const Sampler sampler{.magFilter = filter,
                              .minFilter = filter == Filter::Linear ? Filter::Nearest : Filter::Linear,
                              .mipFilter = MipFilter::None,
                              .wrapU = static_cast<Wrap>(modes % 3),
                              .wrapV = static_cast<Wrap>(modes / 3)};
        const Image expected = predict([&](glm::dvec2 at) { return sampleLevel(image, at, filter, sampler); });
        EXPECT_TRUE(isNearInLight(show(image, sampler), expected, kFilterTolerance))
            << size.width << "x" << size.height << ", modes " << modes << ", filter " << static_cast<int>(filter);
      }
    }
  }
}

/// Stripes 1, 2 and 4 texels wide in red, green and blue, as a level of their 64x64 texture has them.
Image makeStripes(int level) {
  return makeImage({64 >> level, 64 >> level}, [&](int x, int y) {
    const auto stripe = [&](int along, int bit) { return bit < level ? 0.5 : (along >> (bit - level) & 1); };
    return encode({stripe(x, 0), stripe(y, 1), stripe(x, 2)});
  });
}

TEST_P(Textures, AreMinifiedFromTheRightLevels) {
  origin = {0.0013, 0.0021};
  for (const double detail : {0.3, 1.0, 1.3, 1.7, 2.0, 2.8}) {
    for (const glm::dvec2 stretch : {glm::dvec2(1.0, 0.4), {0.4, 1.0}}) {
      extent = stretch * std::exp2(detail);
      for (int filters = 0; filters < 6; ++filters) {
        const Sampler sampler{.minFilter = static_cast<Filter>(filters % 2),
                              .mipFilter = static_cast<MipFilter>(filters / 2)};
        const double level = std::array{0.0, std::round(detail), detail}[filters / 2];
        const Image finer = makeStripes(static_cast<int>(level));
        const Image coarser = makeStripes(static_cast<int>(level) + 1);
        const Image expected = predict([&](glm::dvec2 at) {
          return glm::mix(sampleLevel(finer, at, sampler.minFilter, sampler),
                          sampleLevel(coarser, at, sampler.minFilter, sampler), glm::fract(level));
        });
        // Drivers may approximate the logarithm. A straight line between octaves is off by 0.086, on a contrast of 0.5.
        const double tolerance = kFilterTolerance + (glm::fract(level) > 0.0 ? 0.043 : 0.0);
        EXPECT_TRUE(isNearInLight(show(makeStripes(0), sampler), expected, tolerance))
            << "level " << detail << ", filters " << filters;
      }
    }
  }
}

TEST_P(Textures, OfOddSizesRepeatWithMipmaps) {
  const Image image = Dice(3).noise({3, 5});
  extent = {8.0, 4.0};
  EXPECT_TRUE(isNearInLight(show(image, {}),
                            predict([&](glm::dvec2 at) { return sampleLevel(image, at, Filter::Linear, {}); }),
                            kFilterTolerance));

  glm::dvec3 mean(0.0);
  for (const Color texel : image.getPixels()) mean += decode(texel) / 15.0;
  extent = {300.0, 300.0};
  EXPECT_TRUE(isNear(show(image, {}), filled(encode(mean)), 1));
}

TEST_P(Textures, FollowTheSecondCoordinatesWhenAsked) {
  const Image image = Dice(4).noise({64, 64});
  MeshData data = squareData();
  for (const glm::vec2& texCoord : data.texCoords) data.secondTexCoords.emplace_back(texCoord.y, texCoord.x);
  const auto material = Material::create({.baseColor = {0, 0, 0, 1}, .emissive = glm::vec3(1.0f)});
  material->baseColorMap = material->emissiveMap = {.texture = Texture::create(image)};
  material->baseColorMap.usesSecondTexCoords = true;
  EXPECT_TRUE(isNear(render(data, *material), image, 0));
  material->emissiveMap.usesSecondTexCoords = true;
  EXPECT_TRUE(isNear(render(data, *material), expect([&](int x, int y) { return image.getPixel(y, x); }), 0));
}

MARSHLIGHT_ON_EVERY_DRIVER(Textures);

}  // namespace
}  // namespace marsh::test
