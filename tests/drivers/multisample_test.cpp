#include <array>

#include "drivers/canvas.h"
#include "support/expect_error.h"

namespace marsh::test {
namespace {

/// The standard locations of the Vulkan specification, in 256ths of a pixel from its top left corner.
constexpr std::array<glm::ivec2, 4> kSamples = {{{96, 32}, {224, 96}, {32, 160}, {160, 224}}};

using Corners = std::array<glm::ivec2, 3>;

bool covers(Corners corners, glm::ivec2 point) {
  const auto cross = [](glm::ivec2 a, glm::ivec2 b) { return std::int64_t{a.x} * b.y - std::int64_t{a.y} * b.x; };
  if (cross(corners[1] - corners[0], corners[2] - corners[0]) < 0) std::swap(corners[1], corners[2]);
  for (std::size_t edge = 0; edge < 3; ++edge) {
    const glm::ivec2 along = corners[(edge + 1) % 3] - corners[edge];
    const bool isTopLeft = along.y < 0 || (along.y == 0 && along.x > 0);
    if (cross(along, point - corners[edge]) < (isTopLeft ? 0 : 1)) return false;
  }
  return true;
}

class Multisample : public Canvas {
 public:
  Multisample() { driver.setMsaa(4); }

  [[nodiscard]] MeshData toMesh(const Corners& corners) const {
    MeshData mesh;
    for (const glm::vec2 corner : corners) mesh.positions.push_back(at(corner.x / 256, corner.y / 256));
    return mesh;
  }

  /// The picture whose samples have the brightness `lightAt` their position.
  [[nodiscard]] Image expectSamples(const std::function<double(glm::ivec2)>& lightAt) const {
    return expect([&](int x, int y) {
      double sum = 0.0;
      for (const glm::ivec2 sample : kSamples) sum += lightAt(glm::ivec2(x, y) * 256 + sample);
      return encode(glm::dvec3(sum / 4));
    });
  }

  const Corners wedge = {{{300, 200}, {16000, 5000}, {3000, 15000}}};
};

TEST_P(Multisample, CoversTheStandardSamplesAndAveragesInLinearLight) {
  driver.resize({256, 128});
  Dice dice(1);
  for (int trial = 0; trial < 60; ++trial) {
    // Steps of 32 put many edges through samples. The extents reach both the path for small triangles and the other.
    const int step = trial % 2 == 0 ? 32 : 1;
    const glm::vec2 extent = std::array{glm::vec2(700), glm::vec2(9000), glm::vec2(65000, 32000)}[trial % 3];
    const glm::vec2 origin = (glm::vec2(65536, 32768) - extent) * glm::vec2(dice.inCube(0, 1));
    Corners corners{};
    for (glm::ivec2& corner : corners)
      corner = glm::ivec2(origin + extent * glm::vec2(dice.inCube(0, 1))) / step * step;
    const auto material =
        unlit(glm::vec4(1.0f), std::array{AlphaMode::Opaque, AlphaMode::Mask, AlphaMode::Blend}[trial / 20]);
    material->doubleSided = true;
    const Image expected = expectSamples([&](glm::ivec2 point) { return covers(corners, point); });
    ASSERT_TRUE(isNear(render(toMesh(corners), *material), expected, 1)) << "trial " << trial;
  }
}

TEST_P(Multisample, BlendsEachSampleByItself) {
  const Corners other = {{{16000, 300}, {100, 7000}, {12000, 16100}}};
  const auto glass = unlit({1, 1, 1, 0.5f}, AlphaMode::Blend);
  glass->doubleSided = true;
  const Image picture = render([&] {
    for (const Corners& corners : {wedge, other}) driver.drawMesh(*Mesh::create(toMesh(corners)), *glass);
  });
  const auto lightAt = [&](glm::ivec2 at) {
    return 1.0 - (covers(wedge, at) ? 0.5 : 1.0) * (covers(other, at) ? 0.5 : 1.0);
  };
  EXPECT_TRUE(isNear(picture, expectSamples(lightAt), 2));
}

TEST_P(Multisample, SmoothsTheLineWhereSurfacesCross) {
  for (const AlphaMode mode : {AlphaMode::Opaque, AlphaMode::Mask}) {
    // The white square rises through the black one at x = 32.5 pixels.
    glm::mat4 slope(1.0f);
    slope[0].z = 0.5f;
    slope[3].z = -0.5f * at(32.5f, 0).x;
    const Image picture = render([&] {
      drawSquare(*unlit({0, 0, 0, 1}, mode));
      drawSquare(*unlit(glm::vec4(1.0f), mode), slope);
    });
    EXPECT_TRUE(isNear(picture, expectSamples([](glm::ivec2 point) { return point.x > 32 * 256 + 128; }), 1));
  }
}

TEST_P(Multisample, SamplesSurviveAReadInTheMiddleOfAFrame) {
  const auto material = unlit();
  material->doubleSided = true;
  const Image picture = render([&] {
    driver.drawMesh(*Mesh::create(toMesh(wedge)), *material);
    EXPECT_TRUE(isNear(driver.readPixels(), expectSamples([&](glm::ivec2 at) { return covers(wedge, at); }), 1));
    // It shares an edge with the first, which would show as a seam if the samples had been averaged.
    driver.drawMesh(*Mesh::create(toMesh({wedge[1], wedge[2], {16000, 16000}})), *material);
  });
  for (int x = 20; x < 55; ++x) EXPECT_EQ(picture.getPixel(x, 40), kWhite) << x;
}

TEST_P(Multisample, ARenderTargetHasItsOwnCount) {
  driver.setMsaa(1);
  const auto material = unlit();
  material->doubleSided = true;
  const auto screen = unlit();
  screen->baseColorMap.texture = Texture::createRenderTarget({64, 64}, 4);
  const Image picture = render([&] {
    driver.setRenderTarget(screen->baseColorMap.texture, kBlack);
    driver.drawMesh(*Mesh::create(toMesh(wedge)), *material);
    driver.setRenderTarget(nullptr);
    drawSquare(*screen);
  });
  const Image expected = expectSamples([&](glm::ivec2 point) { return covers(wedge, point); });
  EXPECT_TRUE(isNear(picture, expected, 1));
  EXPECT_TRUE(isNear(driver.readPixels(*screen->baseColorMap.texture), expected, 1));
}

TEST_P(Multisample, EdgesOverATransparentBackgroundKeepTheirColor) {
  background = kClear;
  const Image picture =
      render([&] { drawSquare(*unlit({1, 0, 0, 1}), placed({1.0f + 1.0f / 64, 0, 0}, glm::vec3(1.0f))); });
  EXPECT_TRUE(isNear(picture.getPixel(32, 10), {255, 0, 0, 128}, 1));
}

TEST_P(Multisample, RefusesOtherCountsAndAChangeInsideAFrame) {
  EXPECT_TRUE(failsWith([&] { driver.setMsaa(8); }, {"setMsaa", "1 or 4", "8"}));
  EXPECT_TRUE(failsWith([] { Texture::createRenderTarget({8, 8}, 0); }, {"createRenderTarget", "1 or 4"}));
  render([&] { EXPECT_TRUE(failsWith([&] { driver.setMsaa(1); }, {"endScene"})); });
  EXPECT_EQ(driver.getMsaa(), 4);
}

MARSHLIGHT_ON_EVERY_DRIVER(Multisample);

}  // namespace
}  // namespace marsh::test
