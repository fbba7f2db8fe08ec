#include "collision/world.h"

namespace marsh::test {
namespace {

TEST(Screen, RaysAndPointsAgreeWithTheProjection) {
  Dice dice(5);
  const Rect viewport{30, 20, 300, 100};
  for (const bool orthographic : {false, true}) {
    const auto camera = CameraNode::create({.orthographic = orthographic});
    camera->setPosition({1, 2, 3});
    camera->setRotation(dice.turn());
    camera->setScale({2, 3, 4});
    const glm::mat4 toClip = camera->getProjectionMatrix({300, 100}) * camera->getViewMatrix();
    for (int round = 0; round < 20; ++round) {
      const glm::vec2 pixel(dice.inCube(300));
      const Ray ray = camera->screenToRay(pixel, viewport);
      const glm::vec3 point = ray.origin + ray.direction * 7.0f;
      const glm::vec4 clip = toClip * glm::vec4(point, 1);
      EXPECT_TRUE(isNear({180 + 150 * clip.x / clip.w, 70 - 50 * clip.y / clip.w, 0}, {pixel, 0}, 0.01f));
      EXPECT_TRUE(isNear({camera->worldToScreen(point, viewport).value(), 0}, {pixel, 0}, 0.01f));
      EXPECT_FALSE(camera->worldToScreen(ray.origin - ray.direction, viewport));
    }
  }
}

TEST(Screen, PicksTheNodeThatIsDrawnAtEachPixel) {
  World world(DriverType::Software);
  SceneManager& scene = world.scene;
  Dice dice(6);
  Image holes({2, 2}, Color{});
  holes.setPixel(1, 0, {0, 0, 0, 0});
  const auto cut = Material::create({.alphaMode = AlphaMode::Mask, .doubleSided = true});
  cut->baseColorMap = {.texture = Texture::create(holes),
                       .sampler = {Filter::Nearest, Filter::Nearest, MipFilter::None, Wrap::Mirror},
                       .transform = {{0.3f, 0.1f}, 0.7f, {2, 1.5f}}};
  for (int number = 0; number < 30; ++number) {
    const auto node = scene.addCube({}, number % 2 ? cut : nullptr);
    node->setPosition(dice.inCube(2));
    node->setRotation(dice.turn());
    node->setScale(dice.inCube(2));
  }
  scene.setClipPlanes(std::array{glm::vec4(1, 0.2f, 0, 1.5f)});
  for (int view = 0; view < 3; ++view) {
    // The first view has no active camera.
    if (view > 0) {
      scene.addCamera({1, 1, 5}, {0, 0, 0}, {.orthographic = view == 2, .height = 5, .nearPlane = 4, .farPlane = 6});
    }
    const SurfaceImages drawn = scene.readSurfaces();
    int hits = 0;
    int differences = 0;
    for (int pixel = 0; pixel < 96 * 64; ++pixel) {
      const auto hit = scene.pickAt(glm::vec2(glm::ivec2(pixel % 96, pixel / 96)) + 0.5f);
      hits += hit.has_value();
      differences += (hit ? hit->node->getId() : 0) != drawn.ids[pixel];
    }
    EXPECT_GT(hits, 600) << view;
    // The rasteriser rounds vertices to 1/256 of a pixel.
    EXPECT_LE(differences, 12) << view;
  }
  EXPECT_FALSE(scene.pickAt({-1, 32}));
  EXPECT_TRUE(isNear({scene.worldToScreen({0, 0, 0}).value(), 0}, {48, 32, 0}));
}

}  // namespace
}  // namespace marsh::test
