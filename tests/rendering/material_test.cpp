#include <marshlight/scene/primitives.h>

#include <numbers>

#include "drivers/canvas.h"

namespace marsh::test {
namespace {

constexpr float kPi = std::numbers::pi_v<float>;

/// Red and green over blue and white, with hard edges.
TextureMap makeQuarters() {
  constexpr std::array kColors = {kRed, kGreen, kBlue, kWhite};
  return {Texture::create(makeImage({2, 2}, [&](int x, int y) { return kColors[2 * y + x]; })),
          {.magFilter = Filter::Nearest, .minFilter = Filter::Nearest, .mipFilter = MipFilter::None}};
}

using MoreMaterials = Canvas;
MARSHLIGHT_ON_EVERY_DRIVER(MoreMaterials);

TEST_P(MoreMaterials, BlinnPhongAddsAHighlightToLambert) {
  const Light light{.intensity = kPi, .direction = {0.6f, 0.0f, -0.8f}};
  view.lights = {&light, 1};
  const auto material = Material::create(
      {.shading = Shading::BlinnPhong, .baseColor = {0.5f, 0, 0, 1}, .specular = {0, 0.9f, 0}, .shininess = 20.0f});
  const double halfCosine = std::cos(std::acos(0.8) / 2.0);
  EXPECT_TRUE(isNear(renderSquare(*material), filled(encode({0.4, 0.9 * std::pow(halfCosine, 20.0), 0.0})), 1));
}

TEST_P(MoreMaterials, ClearcoatReflectsAboveTheSurfaceAsItsExtensionSays) {
  const Light light{.intensity = 1.0f};
  view.lights = {&light, 1};
  const auto material = Material::create({.roughness = 1.0f, .clearcoatRoughness = 0.4f});
  const double below = decode(renderSquare(*material).getPixel(9, 9)).r;
  material->clearcoat = 1.0f;
  // Head on, the Fresnel term is 0.04, the distribution is 1 / (pi alpha^2) and the visibility is 1/4.
  const Color expected = encode(glm::dvec3(0.96 * below + 0.04 / (4.0 * kPi * std::pow(0.4, 4.0))));
  EXPECT_TRUE(isNear(renderSquare(*material), filled(expected), 1));
  material->clearcoatMap.texture = solidTexture(kGreen);
  EXPECT_TRUE(isNear(renderSquare(*material), filled(encode(glm::dvec3(below))), 1));
}

TEST_P(MoreMaterials, LightAndDetailMapsMultiplyTheBaseColour) {
  const auto material = unlit({0.5f, 0.5f, 0.5f, 1});
  material->lightMap.texture = solidTexture({255, 128, 255});
  material->lightMapStrength = 0.5f;
  material->detailMap.texture = solidTexture({128, 128, 64});
  const glm::dvec3 baked = 0.25 * decode({255, 128, 255}) * glm::dvec3(1, 1, 0.25);
  EXPECT_TRUE(isNear(renderSquare(*material), filled(encode(baked)), 1));
  material->shading = Shading::Lambert;
  view.ambientLight = {1, 0, 0};
  EXPECT_TRUE(isNear(renderSquare(*material), filled(encode(baked + glm::dvec3(0.5, 0, 0))), 1));
}

TEST_P(MoreMaterials, ASphereMapShowsUprightOnABall) {
  const auto material = unlit();
  material->sphereMap = makeQuarters();
  const Image picture = render([&] { driver.drawMesh(*createSphereMesh({.radius = 1.0f}), *material); });
  EXPECT_EQ(picture.getPixel(20, 20), kRed);
  EXPECT_EQ(picture.getPixel(44, 20), kGreen);
  EXPECT_EQ(picture.getPixel(20, 44), kBlue);
}

TEST_P(MoreMaterials, AMapsTransformScalesThenTurnsThenMoves) {
  const auto material = unlit();
  material->baseColorMap = makeQuarters();
  // The extension's own example: the lower left quarter, turned a quarter clockwise.
  material->baseColorMap.transform = {.offset = {0, 1}, .rotation = kPi / 2.0f, .scale = {0.5f, 0.5f}};
  EXPECT_EQ(renderSquare(*material), filled(kBlue));
  material->baseColorMap.transform.scale = {1.0f, 0.5f};
  EXPECT_EQ(renderSquare(*material), expect([](int x, int) { return x < 32 ? kBlue : kRed; }));
}

TEST_P(MoreMaterials, AdditiveAddsLightAndHidesNothing) {
  background = encode({0.25, 0.25, 0.0});
  const Image picture = renderSquare(*unlit({0.0f, 0.5f, 1.0f, 0.5f}, AlphaMode::Additive));
  EXPECT_TRUE(isNear(picture, filled(encode({0.25, 0.5, 0.5})), 1));
}

TEST_P(MoreMaterials, WireframeDrawsEachEdgeOnce) {
  const auto material = unlit({1, 1, 1, 0.5f}, AlphaMode::Blend);
  material->wireframe = true;
  const Image picture = render(squareData(), *material, placed(at(32.5f, 32.5f), glm::vec3(0.5f)));
  for (const glm::ivec2 pixel : {glm::ivec2(16, 30), glm::ivec2(30, 48), glm::ivec2(40, 24)}) {
    EXPECT_TRUE(isNear(picture.getPixel(pixel.x, pixel.y), encode(glm::dvec3(0.5)), 1));
  }
  EXPECT_EQ(picture.getPixel(24, 24), kBlack);
}

TEST_P(MoreMaterials, SkiesStayBehindAndOverlaysInFront) {
  view.projection = perspectiveProjection(0.1f, 10.0f);
  view.view = placed({-500, 0, 0});
  const auto sky = Material::create(
      {.shading = Shading::Unlit, .baseColor = {0, 0, 1, 1}, .doubleSided = true, .depthMode = DepthMode::Sky});
  const auto overlay = Material::create({.shading = Shading::Unlit, .depthMode = DepthMode::Overlay});
  const Image picture = render([&] {
    drawSquare(*overlay, placed({500, 0, -8}, glm::vec3(2.0f)));
    drawSquare(*unlit({1, 0, 0, 1}), placed({500, 0, -2}));
    driver.drawMesh(*createCubeMesh({.size = glm::vec3(0.01f)}), *sky);
  });
  EXPECT_EQ(picture, expect([&](int x, int y) {
              const double reach = std::max(std::abs(centerOf(x, y).x), std::abs(centerOf(x, y).y));
              if (reach < 0.25) return kWhite;
              return reach < 0.5 ? kRed : kBlue;
            }));
}

TEST_P(MoreMaterials, AnisotropyKeepsDetailAcrossASqueezedTexture) {
  const auto material = unlit();
  material->baseColorMap.texture =
      Texture::create(makeImage({64, 512}, [](int x, int) { return x / 4 % 2 == 0 ? kWhite : kBlack; }));
  const auto measureContrast = [&] {
    const Image picture = renderSquare(*material);
    return decode(picture.getPixel(17, 30)).r - decode(picture.getPixel(21, 30)).r;
  };
  EXPECT_LT(measureContrast(), 0.1);
  driver.setAnisotropy(16);
  EXPECT_GT(measureContrast(), 0.8);
}

}  // namespace
}  // namespace marsh::test
