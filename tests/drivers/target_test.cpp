#include <thread>

#include "drivers/canvas.h"

namespace marsh::test {
namespace {

class Targets : public Canvas {
 public:
  Targets() { showsTarget->baseColorMap = {target, {.magFilter = Filter::Nearest}}; }

  Ref<Texture> target = Texture::createRenderTarget({10, 6});
  Ref<Material> showsTarget = unlit();
};

TEST_P(Targets, ShowRedAtTheTopLeftIfItWasDrawnThere) {
  const Image picture = render([&] {
    driver.setRenderTarget(target, kBlue);
    drawSquare(*unlit({1, 0, 0, 1}), placed({-1, 1, 1}));
    driver.setView(view);
    drawSquare(*unlit({0, 1, 0, 1}), placed({-1, 0, 0}));
    driver.setRenderTarget(nullptr);
    drawSquare(*showsTarget);
  });
  const auto quarters = [](Size size) {
    return makeImage(size, [&](int x, int y) {
      if (x >= size.width / 2) return kBlue;
      return y < size.height / 2 ? kRed : kGreen;
    });
  };
  EXPECT_TRUE(isNear(picture, quarters({64, 64}), 0));
  EXPECT_TRUE(isNear(driver.readPixels(*target), quarters({10, 6}), 0));
}

TEST_P(Targets, StartTransparentAndKeepTheirContentsBetweenFrames) {
  EXPECT_EQ(driver.readPixels(), filled(kClear));
  EXPECT_EQ(driver.readPixels(*target), Image({10, 6}, kClear));
  render([&] { driver.setRenderTarget(target, {9, 99, 199}); });
  EXPECT_EQ(renderSquare(*showsTarget), filled({9, 99, 199}));
}

TEST_P(Targets, CanBeDrawnAndShownTwiceInAFrame) {
  const Image picture = render([&] {
    for (const float side : {-1.0f, 1.0f}) {
      driver.setRenderTarget(target, side < 0 ? kRed : kGreen);
      driver.setRenderTarget(nullptr);
      drawSquare(*showsTarget, placed({side, 0, 0}));
    }
    drawSquare(*unlit(), placed({0, 0, -1}));
  });
  EXPECT_TRUE(isNear(picture, expect([](int x, int) { return x < 32 ? kRed : kGreen; }), 0));
}

TEST_P(Targets, BlendAsTheirContentsWould) {
  background = kBlue;
  showsTarget->alphaMode = AlphaMode::Blend;
  const Image picture = render([&] {
    driver.setRenderTarget(target, kClear);
    drawSquare(*unlit({1, 0.5f, 0, 0.5f}, AlphaMode::Blend), placed({-1, 0, 0}));
    driver.setRenderTarget(nullptr);
    drawSquare(*showsTarget);
  });
  EXPECT_TRUE(isNear(picture, expect([](int x, int) { return x < 32 ? encode({0.5, 0.25, 0.5}) : kBlue; }), 2));
}

TEST_P(Targets, KeepColourAndDepthAcrossAReadBack) {
  for (const Ref<Texture>& current : {Ref<Texture>(), target}) {
    const auto read = [&] { return current ? driver.readPixels(*current) : driver.readPixels(); };
    render([&] {
      driver.setRenderTarget(current, kBlack);
      drawSquare(*unlit({1, 0, 0, 1}), placed({-1, 0, 1}));
      EXPECT_EQ(read().getPixel(0, 0), kRed);
      drawSquare(*unlit({0, 1, 0, 1}));
    });
    const Image picture = read();
    const int half = static_cast<int>(picture.getPixels().size()) / 2;
    EXPECT_EQ(countPixels(picture, kRed), half);
    EXPECT_EQ(countPixels(picture, kGreen), half);
  }
}

TEST_P(Targets, TheScreenTakesAnySizeAndComesBackFromNone) {
  for (const Size size : {Size{1, 1}, {0, 0}, {257, 3}, {2, 300}, {0, 5}, {kMaxImageSide, 2}, {64, 64}}) {
    driver.resize(size);
    EXPECT_EQ(renderSquare(*unlit()), size.isEmpty() ? Image() : filled(kWhite)) << size.width << "x" << size.height;
  }
}

TEST_P(Targets, BelongToEachDeviceWhileTexturesAreShared) {
  const auto material = unlit();
  material->baseColorMap.texture = solidTexture(kGreen);
  const auto mesh = Mesh::create(squareData());
  const auto drawWith = [&](VideoDriver& user) {
    user.beginScene();
    user.setView(view);
    user.drawMesh(*mesh, *material);
    user.setRenderTarget(target, kRed);
  };
  const auto useAnotherDevice = [&] {
    const auto other = openDevice({.driver = GetParam(), .size = {8, 8}});
    EXPECT_EQ(other->getVideoDriver().readPixels(*target).getPixel(0, 0), kClear);
    drawWith(other->getVideoDriver());
    other->getVideoDriver().endScene();
    EXPECT_EQ(other->getVideoDriver().readPixels(), Image({8, 8}, kGreen));
  };
  std::thread beside(useAnotherDevice);
  for (int frame = 0; frame < 2; ++frame) {
    drawWith(driver);
    useAnotherDevice();
    driver.endScene();
    EXPECT_EQ(driver.readPixels(), filled(kGreen));
  }
  beside.join();
}

MARSHLIGHT_ON_EVERY_DRIVER(Targets);

}  // namespace
}  // namespace marsh::test
