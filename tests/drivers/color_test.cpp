#include <marshlight/scene/primitives.h>

#include <numbers>

#include "drivers/canvas.h"

namespace marsh::test {
namespace {

using Colors = Canvas;

Color nthColor(int index) {
  return {static_cast<std::uint8_t>(index), static_cast<std::uint8_t>(255 - index),
          static_cast<std::uint8_t>(index * 7)};
}

TEST_P(Colors, EverySrgbValueSurvivesATextureAndTheBackground) {
  driver.resize({16, 16});
  const Image all = expect([](int x, int y) { return nthColor(y * 16 + x); });
  const auto material = unlit();
  for (const Filter filter : {Filter::Nearest, Filter::Linear}) {
    material->baseColorMap = {Texture::create(all), {.magFilter = filter, .minFilter = filter}};
    EXPECT_TRUE(isNear(renderSquare(*material), all, 0));
  }
  for (const Color color : all.getPixels()) {
    background = color;
    ASSERT_EQ(render([] {}).getPixel(3, 3), color);
  }
}

TEST_P(Colors, LinearLightIsEncodedAsSrgbAndClipped) {
  driver.resize({2048, 2});
  MeshData ramp = squareData();
  ramp.colors = {{0, 0, -1, 1}, {1, 0.02f, 2, 1}, {1, 0.02f, 2, 1}, {0, 0, -1, 1}};
  const Image expected = expect([](int x, int) {
    const double along = (x + 0.5) / 2048;
    return encode({along * 0.5, along * 0.02, along * 3 - 1});
  });
  EXPECT_TRUE(isNear(render(ramp, *unlit({0.5f, 1, 1, 1})), expected, 1));
}

TEST_P(Colors, UnlitIgnoresLightExposureAndToneMapping) {
  view = {.projection = flatProjection(), .ambientLight = glm::vec3(5), .exposure = 3.0f};
  const auto material = unlit(Color{255, 128, 10}.toLinear());
  material->emissive = glm::vec3(1.0f);
  EXPECT_EQ(renderSquare(*material), filled({255, 128, 10}));
}

TEST_P(Colors, OpaqueIgnoresAlpha) {
  background = kClear;
  EXPECT_EQ(renderSquare(*unlit({1, 0, 0, 0.2f})), filled(kRed));
}

TEST_P(Colors, AMaskDrawsAndHidesOnlyWhereAlphaReachesTheCutoff) {
  const auto mask = unlit({1, 1, 1, 0.5f}, AlphaMode::Mask);
  mask->alphaCutoff = 0.2f;
  mask->baseColorMap.texture =
      Texture::create(expect([](int x, int) { return Color{255, 0, 0, static_cast<std::uint8_t>(x * 4)}; }));
  const Image picture = render([&] {
    drawSquare(*mask);
    driver.setView(view);
    drawSquare(*unlit({0, 1, 0, 1}), placed({0, 0, -1}));
  });
  EXPECT_TRUE(isNear(picture, expect([](int x, int) { return x * 4 / 255.0 * 0.5 >= 0.2 ? kRed : kGreen; }), 0));

  const auto atCutoff = unlit({1, 1, 1, 0.5f}, AlphaMode::Mask);
  EXPECT_EQ(renderSquare(*atCutoff), filled(kWhite));
}

TEST_P(Colors, LayersBlendInLinearLightFromBackToFront) {
  const Image picture = render([&] {
    drawSquare(*unlit({1, 0, 0, 0.25f}, AlphaMode::Blend), placed({0, 0, 2}));
    drawSquare(*unlit({1, 1, 1, 0.9f}, AlphaMode::Blend), placed({0, 0, -1}));
    drawSquare(*unlit({0, 1, 0, 0.5f}, AlphaMode::Blend), placed({0, 0, 1}));
    drawSquare(*unlit({0, 0, 1, 1}));
  });
  EXPECT_TRUE(isNear(picture, filled(encode({0.25, 0.375, 0.375})), 1));
}

TEST_P(Colors, BlendedDrawsDoNotHideLaterOnes) {
  const Image picture = render([&] {
    drawSquare(*unlit({1, 0, 0, 0.5f}, AlphaMode::Blend), placed({0, 0, 1}));
    driver.setView(view);
    drawSquare(*unlit({0, 1, 0, 1}));
  });
  EXPECT_EQ(picture, filled(kGreen));
}

TEST_P(Colors, ADoubleSidedBlendedSolidShowsItsFarSideThroughItsNearOne) {
  const Light light{.intensity = std::numbers::pi_v<float>};
  view.lights = {&light, 1};
  const auto glass =
      Material::create({.shading = Shading::Lambert, .alphaMode = AlphaMode::Blend, .doubleSided = true});
  MeshData cube = createCubeMesh({.size = glm::vec3(3.0f)})->getData();
  for (const glm::vec3& position : cube.positions) cube.colors.emplace_back(position.z > 0, position.z < 0, 0, 0.5f);
  EXPECT_TRUE(isNear(render(cube, *glass), filled(encode({0.5, 0.25, 0})), 1));
  EXPECT_TRUE(isNear(render(cube, *glass, placed({}, {-1, 1, -1})), filled(encode({0.25, 0.5, 0})), 1));
  EXPECT_TRUE(isNear(render(cube, *glass, placed({}, {1, 1, -1})), filled(encode({0.25, 0.5, 0})), 1));
}

TEST_P(Colors, ATransparentBackgroundReadsBackWithStraightAlpha) {
  background = {0, 255, 0, 0};
  const Color orange{255, 128, 40, 128};
  const Image picture = render([&] {
    drawSquare(*unlit(orange.toLinear(), AlphaMode::Blend), placed({-1, 0, 1}));
    drawSquare(*unlit({0, 0, 1, 0.5f}, AlphaMode::Blend), placed({0, -1, 0}));
  });
  EXPECT_EQ(picture.getPixel(50, 10), kClear);
  EXPECT_TRUE(isNear(picture.getPixel(10, 10), orange, 1));
  Color both = encode((decode(orange) * 0.5 + glm::dvec3(0, 0, 0.25)) / 0.75);
  both.a = 191;
  EXPECT_TRUE(isNear(picture.getPixel(10, 50), both, 2));
}

MARSHLIGHT_ON_EVERY_DRIVER(Colors);

}  // namespace
}  // namespace marsh::test
