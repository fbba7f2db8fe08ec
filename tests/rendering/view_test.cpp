#include <marshlight/scene/primitives.h>

#include <cmath>

#include "drivers/canvas.h"
#include "support/expect_error.h"

namespace marsh::test {
namespace {

bool holds(const Rect& rect, int x, int y) {
  return x >= rect.x && x < rect.x + rect.width && y >= rect.y && y < rect.y + rect.height;
}

using ViewSettings = Canvas;
MARSHLIGHT_ON_EVERY_DRIVER(ViewSettings);

TEST_P(ViewSettings, FogFollowsItsFormulaByDistance) {
  view.projection = perspectiveProjection();
  const auto check = [&](FogMode mode, const std::function<double(double)>& clearAt) {
    view.fog = {.mode = mode, .color = kBlue, .start = 4.5f, .end = 6.0f, .density = 0.2f};
    const Image picture = render(squareData(), *unlit({1, 0, 0, 1}), placed({0, 0, -4}, glm::vec3(4)));
    return isNear(picture, expect([&](int x, int y) {
                    const double clear =
                        std::clamp(clearAt(4.0 * glm::length(glm::dvec3(centerOf(x, y), 1.0))), 0.0, 1.0);
                    return encode({clear, 0.0, 1.0 - clear});
                  }),
                  1);
  };
  EXPECT_TRUE(check(FogMode::Linear, [](double distance) { return (6.0 - distance) / 1.5; }));
  EXPECT_TRUE(check(FogMode::Exponential, [](double distance) { return std::exp(-0.2 * distance); }));
  EXPECT_TRUE(
      check(FogMode::ExponentialSquared, [](double distance) { return std::exp(-0.04 * distance * distance); }));
  view.fog = {.mode = FogMode::Linear, .start = 2.0f, .end = 2.0f};
  EXPECT_TRUE(failsWith([&] { renderSquare(*unlit()); }, {"setView", "fog"}));
}

TEST_P(ViewSettings, ClipPlanesCutInWorldSpace) {
  const std::array<glm::vec4, 2> planes = {{{1, 0, 0, -100}, {0, -2, 0, 1}}};
  view.view = placed({-100, 0, 0});
  view.clipPlanes = planes;
  EXPECT_EQ(render(squareData(), *unlit(), placed({100, 0, 0})),
            expect([](int x, int y) { return x >= 32 && y >= 16 ? kWhite : kBlack; }));
}

TEST_P(ViewSettings, ViewportsHoldTheirDrawsAndClearTheirOwnDepth) {
  driver.resize({150, 90});
  constexpr Rect kFirst{3, 5, 126, 62};
  constexpr Rect kInset{61, 30, 80, 56};
  for (const int msaa : {1, 4}) {
    driver.setMsaa(msaa);
    const Image picture = render([&] {
      View part = view;
      part.viewport = kFirst;
      driver.setView(part);
      drawSquare(*unlit({1, 0, 0, 1}), placed({0, 0, 5}, glm::vec3(3)));
      part.viewport = kInset;
      part.background = kBlue;
      driver.setView(part);
      drawSquare(*unlit({0, 1, 0, 1}), placed({2, 2, -1}, glm::vec3(2)));
      driver.setView(view);
      drawSquare(*unlit());
    });
    EXPECT_EQ(picture,
              expect([&](int x, int y) { return holds(kFirst, x, y) && !holds(kInset, x, y) ? kRed : kWhite; }));
  }
  view.viewport = kInset;
  view.background = kBlue;
  EXPECT_EQ(render(squareData(), *unlit(), placed({2, 2, 0}, glm::vec3(2))), expect([&](int x, int y) {
              if (holds({101, 30, 40, 28}, x, y)) return kWhite;
              return holds(kInset, x, y) ? kBlue : kBlack;
            }));
  view.viewport = {100, 0, 51, 10};
  EXPECT_TRUE(failsWith([&] { renderSquare(*unlit()); }, {"viewport", "150x90"}));
}

TEST_P(ViewSettings, PushedTargetsReturnToWhatWasBeingDrawn) {
  const auto outer = Texture::createRenderTarget({16, 16});
  const auto inner = Texture::createRenderTarget({8, 8});
  const auto showing = unlit();
  showing->baseColorMap.texture = inner;
  render([&] {
    EXPECT_TRUE(failsWith([&] { driver.popRenderTarget(); }, {"no target was pushed"}));
    driver.setRenderTarget(outer, kRed);
    drawSquare(*unlit(), placed({-1, 0, 1}));
    EXPECT_TRUE(failsWith([&] { driver.pushRenderTarget(outer); }, {"already"}));
    driver.pushRenderTarget(inner, kGreen);
    driver.setRenderTarget(nullptr);
    EXPECT_EQ(driver.getTargetSize(), inner->getSize());
    driver.popRenderTarget();
    EXPECT_EQ(driver.getBackground(), kRed);
    drawSquare(*showing);
  });
  EXPECT_EQ(driver.readPixels(*outer), makeImage({16, 16}, [](int x, int) { return x < 8 ? kWhite : kGreen; }));
}

TEST_P(ViewSettings, SurfacesHoldDepthNormalsAndIds) {
  view.projection = perspectiveProjection();
  const auto square = Mesh::create(squareData());
  // It leans back about the X axis: z = -4 - y / 2.
  const glm::mat4 leaning = {{2, 0, 0, 0}, {0, 2, -1, 0}, {0, 1, 2, 0}, {0, 0, -4, 1}};
  const SurfaceImages images = driver.readSurfaces({64, 64}, [&] {
    driver.setView(view);
    driver.drawMesh(*square, *Material::create(), leaning, {.id = 0xfedcba98});
    driver.drawMesh(*square, *unlit({1, 1, 1, 0.2f}, AlphaMode::Blend), placed({0, 0, -1}), {.id = 1});
    EXPECT_TRUE(failsWith([&] { driver.endScene(); }, {"readSurfaces"}));
  });
  for (const int y : {24, 32, 44}) {
    const std::size_t pixel = 64 * y + 30;
    EXPECT_NEAR(images.depth[pixel], 4.0 / (1.0 - centerOf(30, y).y / 2.0), 1e-3);
    EXPECT_LT(glm::distance(images.normals[pixel], glm::normalize(glm::vec3(0, 1, 2))), 1e-4f);
  }
  for (std::size_t pixel = 0; pixel < images.ids.size(); ++pixel) {
    const bool isEmpty = std::isinf(images.depth[pixel]);
    ASSERT_EQ(images.ids[pixel], isEmpty ? 0 : 0xfedcba98);
    ASSERT_EQ(images.normals[pixel] == glm::vec3(0.0f), isEmpty);
  }
  EXPECT_EQ(images.ids[0], 0u);
  EXPECT_TRUE(driver.readSurfaces({4, 4}, [] {}, {.normals = false}).normals.empty());
}

}  // namespace
}  // namespace marsh::test
