#include "support/expect_error.h"
#include "support/images.h"
#include "video/recorder.h"

namespace marsh::test {
namespace {

class Frames : public DriverTest {
 public:
  Frames() { showsTarget->baseColorMap.texture = target; }

  void draw() { driver.drawMesh(*mesh, *material); }

  /// Each pass as Screen or Target, then Clear, the number of draws and Keep depth.
  [[nodiscard]] std::string describePasses() const {
    std::string text;
    for (const RecordedPass& pass : recording.passes) {
      text += fmt::format("{}{}{}{} ", pass.target ? "T" : "S", pass.clear ? "c" : "", pass.draws.size(),
                          pass.keepDepth ? "k" : "");
    }
    return text;
  }

  Ref<Texture> target = Texture::createRenderTarget({3, 5});
  Ref<Material> showsTarget = Material::create({.shading = Shading::Unlit});
};

TEST_F(Frames, TakeOnePassForEachTarget) {
  frame([&] {
    draw();
    driver.setRenderTarget(target);
    EXPECT_EQ(driver.getTargetSize(), (Size{3, 5}));
    draw();
    driver.setRenderTarget(nullptr);
    EXPECT_EQ(driver.getTargetSize(), (Size{8, 4}));
    driver.drawMesh(*mesh, *showsTarget);
  });
  EXPECT_EQ(describePasses(), "Tc1 Sc2 ");
  EXPECT_EQ(recording.presents, 1);
  EXPECT_EQ(driver.getStatistics().drawCalls, 3u);
}

TEST_F(Frames, ShowATargetsOldContentsBeforeItIsDrawnAgain) {
  frame([&] {
    driver.drawMesh(*mesh, *showsTarget);
    driver.setRenderTarget(target);
    driver.setRenderTarget(nullptr);
    draw();
  });
  EXPECT_EQ(describePasses(), "Sc1k Tc0 S1 ");
}

TEST_F(Frames, ContinueTheirPassesAfterAReadBack) {
  frame([&] {
    draw();
    EXPECT_EQ(driver.readPixels().getPixel(7, 3), kDefaultBackground);
    draw();
    driver.setRenderTarget(target, {1, 2, 3});
    draw();
    EXPECT_EQ(driver.readPixels(*target), Image({3, 5}, {1, 2, 3}));
    draw();
  });
  EXPECT_EQ(describePasses(), "Sc1k Tc1k T1 S1 ");
  EXPECT_EQ(driver.getTargetSize(), driver.getScreenSize());
}

TEST_F(Frames, PremultiplyTheBackgroundInLinearLightAndUndoItOnReading) {
  driver.beginScene({255, 128, 0, 128});
  driver.endScene();
  EXPECT_EQ(recording.passes.at(0).clear, (Color{188, 93, 0, 128}));
  EXPECT_TRUE(isNear(driver.readPixels().getPixel(0, 0), {255, 128, 0, 128}, 1));
}

TEST_F(Frames, RefuseCallsOutOfOrder) {
  EXPECT_TRUE(failsWith([&] { draw(); }, {"drawMesh", "beginScene"}));
  EXPECT_TRUE(failsWith([&] { driver.drawMeshInstances(*mesh, *material, {}); }, {"drawMeshInstances", "beginScene"}));
  EXPECT_TRUE(failsWith([&] { driver.setView(view); }, {"setView", "beginScene"}));
  EXPECT_TRUE(failsWith([&] { driver.setRenderTarget(target); }, {"setRenderTarget", "beginScene"}));
  EXPECT_TRUE(failsWith([&] { driver.endScene(); }, {"endScene", "beginScene"}));
  const auto pass = frame([&] {
    draw();
    EXPECT_TRUE(failsWith([&] { driver.beginScene(); }, {"beginScene", "endScene"}));
    EXPECT_TRUE(failsWith([&] { driver.resize({2, 2}); }, {"resize", "endScene"}));
  });
  EXPECT_EQ(pass.draws.size(), 1u);
  driver.beginScene();
  EXPECT_TRUE(failsWith([&] { draw(); }, {"drawMesh", "setView"}));
}

TEST_F(Frames, RefuseWrongUsesOfTargets) {
  const auto plain = Texture::create(Image({2, 2}));
  EXPECT_TRUE(failsWith([&] { static_cast<void>(driver.readPixels(*plain)); }, {"readPixels", "not a render target"}));
  frame([&] {
    driver.setRenderTarget(target);
    EXPECT_TRUE(failsWith([&] { driver.setRenderTarget(plain); }, {"setRenderTarget", "not a render target"}));
    EXPECT_TRUE(failsWith([&] { driver.drawMesh(*mesh, *showsTarget); }, {"drawMesh", "being drawn into"}));
    draw();
  });
  EXPECT_EQ(describePasses(), "Tc1 Sc0 ");
}

TEST_F(Frames, RefuseBadSizesAndKeepTheOldOne) {
  EXPECT_TRUE(failsWith([&] { driver.resize({16385, 2}); }, {"resize", "16384", "16385x2"}));
  EXPECT_TRUE(failsWith([&] { driver.resize({2, -1}); }, {"resize", "2x-1"}));
  recording.isBroken = true;
  EXPECT_TRUE(failsWith([&] { driver.resize({2, 2}); }, {"broken"}));
  EXPECT_EQ(driver.getScreenSize(), (Size{8, 4}));
}

TEST_F(Frames, SkipAnEmptyScreenButStillDrawTargets) {
  driver.resize({0, 0});
  const auto drawBoth = [&] {
    draw();
    driver.setRenderTarget(target);
    draw();
  };
  frame(drawBoth);
  EXPECT_EQ(describePasses(), "Tc1 ");
  EXPECT_EQ(recording.presents, 0);
  EXPECT_EQ(driver.readPixels(), Image());
  driver.resize({8, 4});
  frame(drawBoth);
  EXPECT_EQ(describePasses(), "Tc1 Sc1 ");
}

TEST_F(Frames, GoOnAfterTheBackendFails) {
  material->baseColorMap.texture = Texture::create(Image({2, 2}));
  const auto breakAfterDrawing = [&] {
    driver.setRenderTarget(target);
    recording.isBroken = true;
    EXPECT_TRUE(failsWith([&] { draw(); }, {"broken"}));
    recording.isBroken = false;
    draw();
    recording.isBroken = true;
  };
  EXPECT_TRUE(failsWith([&] { frame(breakAfterDrawing); }, {"broken"}));
  recording.isBroken = false;
  drawOnce();
  EXPECT_EQ(describePasses(), "Sc1 ");

  frame([&] {
    draw();
    recording.isBroken = true;
    EXPECT_TRUE(failsWith([&] { static_cast<void>(driver.readPixels()); }, {"broken"}));
    recording.isBroken = false;
    draw();
  });
  EXPECT_EQ(describePasses(), "Sc1 ");
}

TEST(DriverNames, RoundTrip) {
  for (const char* name : {"auto", "opengl", "vulkan", "software", "null"}) {
    EXPECT_EQ(toString(parseDriverType(name).value()), name);
  }
  for (const char* name : {"best", "avx512", "avx2", "baseline"})
    EXPECT_EQ(toString(parseSimdLevel(name).value()), name);
  EXPECT_EQ(parseDriverType("software"), DriverType::Software);
  EXPECT_EQ(parseSimdLevel("avx2"), SimdLevel::Avx2);
  EXPECT_FALSE(parseDriverType("metal"));
  EXPECT_FALSE(parseSimdLevel(""));
}

}  // namespace
}  // namespace marsh::test
