#include <marshlight/scene/scene_manager.h>
#include <marshlight/scene/water_node.h>

#include "drivers/canvas.h"
#include "support/expect_error.h"

namespace marsh::test {
namespace {

constexpr WaterOptions kStill{
    .size = {60.0f, 60.0f}, .color = {0, 0, 0, 1}, .waveHeight = 0.0f, .reflectionScale = 1.0f};

/// The camera is 1 above the water and looks along it, with a view of 90 degrees.
class Water : public Canvas {
 protected:
  Water() { scene.setEnvironmentIntensity(0.0f); }

  void addWall(const glm::vec3& position, const glm::vec4& color) {
    scene.addCube({.size = {4.0f, 2.0f, 0.01f}}, unlit(color))->setPosition(position);
  }
  Image renderScene() {
    return render([&] { scene.drawAll(); });
  }

  SceneManager& scene = device->getSceneManager();
  Ref<WaterNode> water = scene.add(WaterNode::create(kStill));
  Ref<CameraNode> camera = scene.addCamera({0, 1, 0}, {0, 1, -1}, {.fieldOfView = 1.5707964f});
};
MARSHLIGHT_ON_EVERY_DRIVER(Water);

/// Schlick's formula for water, at the centre of a pixel.
double reflectanceAt(const glm::dvec2& center) {
  return 0.02 + 0.98 * std::pow(1.0 - std::abs(glm::normalize(glm::dvec3(center, 1.0)).y), 5.0);
}

TEST_P(Water, MirrorsWhatIsAboveItByFresnelsLaw) {
  // The mirror image of the red wall is from 2 to 4 below the camera and from 0 to 4 across, at a distance of 8.
  addWall({2, 2, -8}, {1, 0, 0, 1});
  addWall({-2, -1.5f, -8}, {0, 1, 0, 1});
  const Image image = renderScene();
  for (int y = 33; y < 64; ++y) {
    for (int x = 0; x < 64; ++x) {
      const bool isInMirror = x >= 32 && x < 48 && y >= 40 && y < 48;
      ASSERT_TRUE(isNear(image.getPixel(x, y), encode({isInMirror ? reflectanceAt(centerOf(x, y)) : 0.0, 0, 0}), 2))
          << x << ", " << y;
    }
  }
}

TEST_P(Water, EachViewHasItsOwnReflection) {
  addWall({2, 2, -8}, {1, 0, 0, 1});
  const Image alone = renderScene();
  const Ref<CameraNode> other = scene.addCamera({0, 3, -16}, {0, 0, 0});
  driver.resize({128, 64});
  const Image both = render([&] {
    scene.drawAll(*camera, {64, 0, 64, 64});
    scene.drawAll(*other, {0, 0, 64, 64});
  });
  EXPECT_TRUE(isNear(makeImage({64, 64}, [&](int x, int y) { return both.getPixel(x + 64, y); }), alone, 1));
}

TEST_P(Water, GlintsWhereTheSunIsMirrored) {
  scene.addLight({.direction = {0.0f, -0.5f, 1.0f}});
  const Image image = renderScene();
  EXPECT_GT(image.getPixel(32, 48).r, 200);
  EXPECT_LT(image.getPixel(8, 48).r, 10);
}

TEST_P(Water, WavesMoveWithTimeAndStayInsideItsBounds) {
  water->setOptions({.size = {8.0f, 8.0f}, .waveHeight = 0.1f});
  scene.addCamera({0, 3, 0}, {0, 0, -1e-3f});
  const std::vector<float> before = scene.readSurfaces().depth;
  const auto [nearest, furthest] = std::ranges::minmax(before);
  EXPECT_GT(furthest - nearest, 0.1f);
  EXPECT_GT(nearest, 3.0f - water->getLocalBounds().max.y);
  EXPECT_LT(furthest, 3.0f - water->getLocalBounds().min.y);
  scene.advance(0.3);
  EXPECT_NE(scene.readSurfaces().depth, before);
}

TEST(WaterOptions, BadOnesAreRefused) {
  const Ref<WaterNode> water = WaterNode::create();
  EXPECT_TRUE(failsWith([&] { water->setOptions({.size = {0.0f, 1.0f}}); }, {"WaterNode", "size"}));
  EXPECT_TRUE(failsWith([&] { water->setOptions({.waveLength = 0.0f}); }, {"waveLength"}));
  EXPECT_TRUE(failsWith([&] { water->setOptions({.waveSpeed = NAN}); }, {"not finite"}));
  EXPECT_TRUE(failsWith([&] { water->setOptions({.reflectionScale = 2.0f}); }, {"reflectionScale"}));
  EXPECT_EQ(water->getOptions().size, WaterOptions().size);
}

}  // namespace
}  // namespace marsh::test
