#include <marshlight/video/post_effect.h>

#include "drivers/canvas.h"
#include "shift.glsl.h"
#include "support/expect_error.h"

namespace marsh::test {
namespace {

Ref<PostEffect> makeShift(int x = 0, int y = 0) {
  auto effect = PostEffect::create(createShiftShader());
  effect->setParameter("pixels", glm::vec2(x, y));
  return effect;
}

/// What shift.glsl makes of the `part` of a picture.
Image shifted(const Image& image, int right, int down, Rect part = {}) {
  if (part.isEmpty()) part = {0, 0, image.getSize().width, image.getSize().height};
  return makeImage(image.getSize(), [&](int x, int y) {
    const glm::ivec2 first(part.x, part.y);
    const glm::ivec2 last = first + glm::ivec2(part.width, part.height) - 1;
    if (glm::clamp(glm::ivec2(x, y), first, last) != glm::ivec2(x, y)) return image.getPixel(x, y);
    const glm::ivec2 from = glm::clamp(glm::ivec2(x + right, y + down), first, last);
    return image.getPixel(from.x, from.y);
  });
}

class Effects : public Canvas {
 protected:
  Effects() { noise->baseColorMap = {Texture::create(Dice(1).noise({64, 64})), {.magFilter = Filter::Nearest}}; }

  /// It has a slanted edge, for multisampling to smooth.
  void drawScene() { drawSquare(*noise, glm::mat4(glm::mat2(0.9f, 0.3f, -0.3f, 0.9f))); }
  Image renderScene(std::vector<Ref<PostEffect>> chain = {}) {
    driver.setPostEffects(std::move(chain));
    return render([&] { drawScene(); });
  }

  Ref<Material> noise = unlit();
};
MARSHLIGHT_ON_EVERY_DRIVER(Effects);

TEST_P(Effects, FollowTheSizeAndTheSamplesOfTheScreen) {
  for (const int msaa : {1, 4}) {
    for (const Size size : {Size{64, 64}, Size{0, 0}, Size{301, 37}}) {
      driver.setMsaa(msaa);
      driver.resize(size);
      const Image result = renderScene({makeShift(3, -2)});
      if (size.isEmpty()) continue;
      EXPECT_TRUE(isNear(result, shifted(renderScene(), 3, -2), 1)) << msaa << " samples, " << size.width << " wide";
      renderScene({makeShift()});
    }
  }
}

TEST_P(Effects, RunInOrderEachInItsViewport) {
  const Ref<PostEffect> half = makeShift(5, 5);
  half->viewport = {8, 16, 24, 1000};
  const Ref<PostEffect> outside = makeShift(5, 5);
  outside->viewport = {100, 0, 10, 10};
  const Image expected = shifted(shifted(shifted(renderScene(), -9, 0), 5, 5, {8, 16, 24, 48}), 2, 1);
  EXPECT_TRUE(isNear(renderScene({makeShift(-9, 0), half, outside, makeShift(2, 1)}), expected, 1));
}

TEST_P(Effects, ReadTheirValuesTheTimeAndAlpha) {
  const Ref<PostEffect> effect = makeShift();
  effect->setParameter("scale", glm::vec4(0.0f, 0.5f, 1.0f, 1.0f));
  effect->setParameter("timeShare", 0.1);
  effect->setTexture("mask", solidTexture({255, 255, 0}));
  driver.setPostEffects({effect});
  view.time = 3.0f;
  background = kWhite;
  EXPECT_TRUE(isNear(render([] {}), filled(encode({0.3, 0.5, 0.0})), 1));

  driver.setPostEffects({makeShift()});
  background = {200, 100, 50, 128};
  EXPECT_TRUE(isNear(render([] {}), filled(background), 2));
}

TEST_P(Effects, LeaveAloneWhatIsDrawnAfterThemOrIntoATarget) {
  const Image plain = renderScene();
  const Ref<Texture> target = Texture::createRenderTarget({64, 64});
  driver.setPostEffects({makeShift(4, 0)});
  const Image image = render([&] {
    driver.setRenderTarget(target, kBlack);
    drawScene();
    EXPECT_TRUE(failsWith([&] { driver.applyPostEffects(); }, {"applyPostEffects", "render target"}));
    driver.setRenderTarget(nullptr);
    drawScene();
    EXPECT_TRUE(isNear(driver.readPixels(), plain, 0));
    driver.applyPostEffects();
    drawSquare(*unlit({1, 0, 0, 1}), onPixel(20, 30));
  });
  Image expected = shifted(plain, 4, 0);
  expected.setPixel(20, 30, kRed);
  EXPECT_TRUE(isNear(image, expected, 1));
  EXPECT_TRUE(isNear(driver.readPixels(*target), plain, 0));
}

TEST_P(Effects, DrawFromOneTargetIntoAnother) {
  const Image plain = renderScene();
  const Ref<Texture> first = Texture::createRenderTarget({64, 64});
  const Ref<Texture> second = Texture::createRenderTarget({64, 64}, 4);
  const Image image = render([&] {
    driver.setRenderTarget(first, kBlack);
    drawScene();
    EXPECT_TRUE(failsWith([&] { driver.drawEffect(*makeShift(), first); }, {"drawEffect", "being drawn into"}));
    driver.setRenderTarget(second);
    driver.drawEffect(*makeShift(1, 0), first);
    driver.setRenderTarget(nullptr);
    drawSquare(*unlit());
    driver.drawEffect(*makeShift(0, 7), second);
    EXPECT_TRUE(failsWith([&] { driver.drawEffect(*makeShift(), nullptr); }, {"null"}));
    EXPECT_TRUE(failsWith([&] { driver.setPostEffects({}); }, {"setPostEffects", "endScene"}));
  });
  EXPECT_TRUE(isNear(image, shifted(plain, 1, 7), 1));
  EXPECT_TRUE(failsWith([&] { driver.setPostEffects({nullptr}); }, {"null"}));
}

}  // namespace
}  // namespace marsh::test
