#include <glm/ext/matrix_transform.hpp>

#include "drivers/canvas.h"

namespace marsh::test {
namespace {

using Precision = Canvas;

TEST_P(Precision, TellsSurfacesACentimetreApartFarBeyondACloseNearPlane) {
  view.projection = perspectiveProjection(0.01f, 1000.0f);
  const glm::mat4 tilt = glm::rotate(glm::mat4(1.0f), 0.3f, {1, 1, 0});
  const Image picture = render([&] {
    drawSquare(*unlit({0, 1, 0, 1}), placed({0, 0, -200.0f}, glm::vec3(500)) * tilt);
    // A later view is drawn later, so it would win a tie.
    driver.setView(view);
    drawSquare(*unlit({1, 0, 0, 1}), placed({0, 0, -200.01f}, glm::vec3(500)) * tilt);
  });
  EXPECT_TRUE(isNear(picture, filled(kGreen), 0));
}

TEST_P(Precision, TexturesAHugeFloorThatPassesUnderTheCamera) {
  view.projection = perspectiveProjection(0.1f, 20000.0f);
  constexpr float kReach = 2000.0f;
  // Stripes of 1 across X. The floor lies 1 below the camera, and its corners fall between subpixels.
  const auto material = unlit();
  material->baseColorMap = {Texture::create(makeImage({2, 1}, [](int x, int) { return x == 0 ? kRed : kBlue; })),
                            {.magFilter = Filter::Nearest, .minFilter = Filter::Nearest, .mipFilter = MipFilter::None}};
  MeshData floor = squareData();
  for (std::size_t corner = 0; corner < 4; ++corner) {
    const glm::vec2 point = glm::vec2(floor.positions[corner]) * kReach + glm::vec2(131.3f, 77.7f);
    floor.positions[corner] = {point.x, -1.0f, -point.y};
    floor.texCoords[corner] = {point.x / 2, 0.0f};
  }
  const Image picture = render(floor, *material);
  for (int y = 40; y < 64; ++y) {
    for (int x = 0; x < 64; ++x) {
      const double across = centerOf(x, y).x / -centerOf(x, y).y;
      if (std::abs(across - std::round(across)) < 0.02) continue;
      ASSERT_EQ(picture.getPixel(x, y), std::lround(std::floor(across)) % 2 == 0 ? kRed : kBlue) << x << ", " << y;
    }
  }
}

TEST_P(Precision, LightsAMeshAtAnyScale) {
  const auto material = Material::create({.shading = Shading::Lambert});
  const Light sun{.intensity = 1.5f};
  view.lights = {&sun, 1};
  const Image expected = renderSquare(*material);
  ASSERT_NE(expected.getPixel(32, 32), kBlack);
  for (const float scale : {1e-12f, 1e12f}) {
    MeshData square = squareData();
    for (glm::vec3& position : square.positions) position /= scale;
    EXPECT_TRUE(isNear(render(square, *material, placed({0, 0, 0}, glm::vec3(scale))), expected, 1)) << scale;
  }
}

TEST_P(Precision, ClipsAPointByItsCentre) {
  const auto material = unlit();
  material->pointSize = 8;
  const Image picture = render({.topology = Topology::Points, .positions = {at(-1, 20), at(1, 40)}}, *material);
  EXPECT_EQ(countPixels(picture, kWhite), 5 * 8);
}

MARSHLIGHT_ON_EVERY_DRIVER(Precision);

}  // namespace
}  // namespace marsh::test
