#include <marshlight/scene/billboard_node.h>
#include <marshlight/scene/debug_lines_node.h>
#include <marshlight/scene/particle_system_node.h>
#include <marshlight/scene/point_cloud_node.h>
#include <marshlight/scene/scene_manager.h>
#include <marshlight/scene/sky_node.h>
#include <marshlight/scene/terrain_node.h>

#include <numbers>

#include "drivers/canvas.h"

namespace marsh::test {
namespace {

/// Shows x and y from -32 to 32, so that a unit is a pixel.
constexpr Lens kFlatLens{.orthographic = true, .height = 64.0f};

class NodePictures : public Canvas {
 public:
  Image shoot() {
    return render([&] { scene.drawAll(); });
  }
  Color lookAlong(const glm::vec3& direction) {
    const glm::vec3 eye(500, 20, -7);
    scene.addCamera(eye, eye + direction, {.fieldOfView = 0.02f, .farPlane = 0.2f});
    return shoot().getPixel(32, 32);
  }
  /// Red in the rectangle, and black elsewhere.
  [[nodiscard]] Image expectRed(Rect rect) const {
    return expect([&](int x, int y) {
      return x >= rect.x && x < rect.x + rect.width && y >= rect.y && y < rect.y + rect.height ? kRed : kBlack;
    });
  }

  SceneManager& scene = device->getSceneManager();
};

Color toColor(const glm::vec3& direction) {
  return encode(glm::dvec3(glm::normalize(direction)) * 0.4 + 0.5);
}

TEST_P(NodePictures, SkyBoxShowsEachDirectionAndTurnsWithItsNode) {
  const auto paint = [](glm::vec3 center, glm::vec3 right, glm::vec3 up) {
    return makeImage(
        {32, 32}, [&](int x, int y) { return toColor(center + right * ((x - 15.5f) / 16) + up * ((15.5f - y) / 16)); });
  };
  const auto sky = scene.add(SkyNode::createBox({.right = paint({1, 0, 0}, {0, 0, 1}, {0, 1, 0}),
                                                 .left = paint({-1, 0, 0}, {0, 0, -1}, {0, 1, 0}),
                                                 .top = paint({0, 1, 0}, {1, 0, 0}, {0, 0, 1}),
                                                 .bottom = paint({0, -1, 0}, {1, 0, 0}, {0, 0, -1}),
                                                 .front = paint({0, 0, -1}, {1, 0, 0}, {0, 1, 0}),
                                                 .back = paint({0, 0, 1}, {-1, 0, 0}, {0, 1, 0})}));
  Dice dice(5);
  for (int round = 0; round < 24; ++round) {
    const glm::vec3 direction = dice.inCube(-1, 1);
    EXPECT_TRUE(isNear(lookAlong(direction), toColor(direction), 2));
  }
  sky->lookAlong({1, 0, 0});
  EXPECT_TRUE(isNear(lookAlong({1, 0, 0}), toColor({0, 0, -1}), 2));
}

TEST_P(NodePictures, SkyBoxHasNoSeamsEvenBetweenUnrelatedFaces) {
  const Image red({4, 4}, {250, 120, 120});
  const Image blue({4, 4}, {120, 120, 250});
  scene.add(SkyNode::createBox({red, red, red, red, blue, blue}));
  for (const glm::vec3 edge : {glm::vec3(1, 0, -1), glm::vec3(0, 1, 1), glm::vec3(-1, 0.3f, 1)}) {
    const Color middle = lookAlong(edge);
    EXPECT_TRUE(isNear(middle, encode((decode(red.getPixel(0, 0)) + decode(blue.getPixel(0, 0))) / 2.0), 2));
    EXPECT_TRUE(isNear(shoot(), filled(middle), 10));
  }
}

TEST_P(NodePictures, SkyDomeLiesLikeAnEnvironmentBehindEverything) {
  const Ref<Texture> panorama = Texture::create(makeImage({64, 32}, [](int x, int y) {
    const float around = (x - 31.5f) / 32 * std::numbers::pi_v<float>;
    const float down = (y + 0.5f) / 32 * std::numbers::pi_v<float>;
    return toColor({std::cos(around) * std::sin(down), std::cos(down), std::sin(around) * std::sin(down)});
  }));
  const auto sky = scene.add(SkyNode::createDome(panorama));
  for (const glm::vec3 direction : {glm::vec3(1, 0, 0), {0, 0, 1}, {-1, 0, 0}, {1, 2, -3}, {-1, -2, 1}}) {
    EXPECT_TRUE(isNear(lookAlong(direction), toColor(direction), 2));
  }
  sky->removeFromParent();
  scene.add(SkyNode::createDome(panorama, std::numbers::pi_v<float> / 2));
  EXPECT_TRUE(isNear(lookAlong({1, 1, 0}), toColor({1, 0, 0}), 2));

  scene.addCube({.size = glm::vec3(50)}, unlit({1, 0, 0, 1}));
  scene.addCamera({0, 0, 900});
  EXPECT_EQ(shoot().getPixel(32, 32), kRed);
  EXPECT_EQ(scene.readSurfaces().ids.at(0), 0);
}

TEST_P(NodePictures, SkiesFadeIntoEachOther) {
  scene.add(SkyNode::createDome(solidTexture(kRed)));
  scene.add(SkyNode::createDome(solidTexture(kBlue)))->setColor({1, 1, 1, 0.25f});
  EXPECT_TRUE(isNear(lookAlong({1, 2, 3}), encode({0.75, 0, 0.25}), 2));
}

TEST_P(NodePictures, BillboardFacesEachViewOfASplitScreen) {
  const auto billboard = scene.add(BillboardNode::create({.size = {8, 12}, .anchor = {0, 1}}));
  billboard->getMaterial()->baseColorMap = {
      Texture::create(makeImage({2, 2}, [](int x, int y) { return x + y == 0 ? kRed : kClear; })),
      {.magFilter = Filter::Nearest}};
  const Image picture = render([&] {
    scene.drawAll(*scene.addCamera({0, 0, 50}, {0, 0, 0}, kFlatLens), {0, 0, 32, 64});
    scene.drawAll(*scene.addCamera({-30, 40, -9}, {0, 0, 0}, kFlatLens), {32, 0, 32, 64});
  });
  const Image half = expectRed({16, 20, 4, 6});
  EXPECT_TRUE(isNear(picture, expect([&](int x, int y) { return half.getPixel(x % 32, y); }), 0));
}

TEST_P(NodePictures, UprightBillboardShortensFromAbove) {
  scene.add(BillboardNode::create({.size = {8, 20}, .facing = BillboardFacing::Upright, .color = {1, 0, 0, 1}}));
  scene.addCamera({-30, 40, 0}, {0, 0, 0}, kFlatLens);
  EXPECT_TRUE(isNear(shoot(), expectRed({28, 26, 8, 12}), 0));
}

TEST_P(NodePictures, ParticleIsDrawnBetweenStepsAndAlongItsPath) {
  const ParticleEmitter emitter{
      .rate = 0, .direction = {1, 0, 0}, .spread = 0, .speed = {20, 20}, .size = {4, 4}, .color = {1, 0, 0, 1}};
  const auto system =
      scene.add(ParticleSystemNode::create({.emitter = emitter, .stepsPerSecond = 2, .stretch = 0.3f}, unlit()));
  system->burst(1);
  system->advance(0.75);
  scene.addCamera({0, 0, 50}, {0, 0, 0}, kFlatLens);
  EXPECT_TRUE(isNear(shoot(), expectRed({32 + 15 - 5, 30, 10, 4}), 0));
}

TEST_P(NodePictures, TerrainShowsItsMapOnceWithTheTopTowardsMinusZ) {
  const Image map = Dice(6).noise({8, 8});
  const auto terrain = scene.add(TerrainNode::create({{65, 65}, std::vector(65 * 65, 0.0f)}, {}, unlit()));
  terrain->getMaterial()->baseColorMap = {Texture::create(map), {.magFilter = Filter::Nearest}};
  scene.addCamera({0, 50, 0}, {0, 0, 0}, kFlatLens);
  const Image expected = expect([&](int x, int y) { return encode(decode(map.getPixel(x / 8, y / 8))); });
  EXPECT_TRUE(isNear(shoot(), expected, 1));
}

TEST_P(NodePictures, TerrainOutsideTheViewCastsItsShadow) {
  // A wall at x = -96 that is 96 high, and a sun at 45 degrees.
  HeightMap map{{257, 257}, std::vector(257 * 257, 0.0f)};
  for (int row = 0; row < 257; ++row) map.heights[row * 257 + 32] = 96.0f;
  scene.add(TerrainNode::create(map));
  scene.addLight({.direction = {1, -1, 0}, .shadow = {.enabled = true}});
  scene.addCamera({0, 10, 0}, {0, 0, 0}, {.orthographic = true, .height = 64.0f, .farPlane = 20.0f});
  const Image picture = shoot();
  EXPECT_EQ(picture.getPixel(26, 32), kBlack);
  EXPECT_GT(picture.getPixel(38, 32).r, 150);
}

TEST_P(NodePictures, SpritesShowTheirIdsAndTheirFrontsInAMirror) {
  const auto billboard = scene.add(BillboardNode::create({.size = {8, 8}, .color = {1, 0, 0, 1}}));
  const auto system = scene.add(ParticleSystemNode::create({.emitter = {.size = {16, 16}}}));
  system->setPosition({-20, 0, 0});
  system->burst(1);
  scene.addCamera({0, 0, 50}, {0, 0, 0}, kFlatLens);
  const SurfaceImages surfaces = scene.readSurfaces();
  EXPECT_EQ(surfaces.ids.at(32 * 64 + 32), billboard->getId());
  EXPECT_EQ(surfaces.ids.at(32 * 64 + 12), system->getId());

  class Mirror : public DrawableNode {
   public:
    Ref<Texture> picture = Texture::createRenderTarget({64, 64});

   protected:
    void draw(DrawContext& /*context*/) override {}
    void prepare(const PrepareContext& context) override {
      View mirrored = context.getView();
      mirrored.view *= placed(glm::vec3(0.0f), {-1, 1, 1});
      context.drawScene(picture, mirrored);
    }
  };
  const auto mirror = scene.add(makeRef<Mirror>());
  const Image direct = shoot();
  const Image flipped = expect([&](int x, int y) { return direct.getPixel(63 - x, y); });
  EXPECT_EQ(countPixels(direct, kRed), 64);
  EXPECT_TRUE(isNear(driver.readPixels(*mirror->picture), flipped, 2));
}

TEST_P(NodePictures, PointsKeepTheirColorAndLinesMayLieOnTop) {
  scene.addCamera({0, 0, 50}, {0, 0, 0}, kFlatLens);
  const std::array<glm::vec3, 1> position = {{{0, 0, 5}}};
  const Color color{200, 100, 3};
  scene.add(PointCloudNode::create(position, {&color, 1}))->setPointSize(20);
  const auto lines = scene.add(DebugLinesNode::create());
  lines->addLine({-20, 4.5f, 0}, {20, 4.5f, 0}, {.color = kGreen});
  lines->addLine({-20, -4.5f, 0}, {20, -4.5f, 0}, {.color = kBlue, .onTop = true});
  const Image picture = shoot();
  EXPECT_TRUE(isNear(picture.getPixel(32, 27), color, 1));
  EXPECT_EQ(countPixels(picture, picture.getPixel(32, 27)), 20 * 19);
  EXPECT_EQ(picture.getPixel(16, 27), kGreen);
  EXPECT_EQ(picture.getPixel(32, 36), kBlue);
}

MARSHLIGHT_ON_EVERY_DRIVER(NodePictures);

}  // namespace
}  // namespace marsh::test
