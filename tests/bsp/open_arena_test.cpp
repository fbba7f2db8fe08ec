#include <gtest/gtest.h>
#include <marshlight/marshlight.h>

#include <random>

namespace marsh::test {
namespace {

class OpenArena : public testing::Test {
 protected:
  void SetUp() override {
    constexpr const char* kMaps = "/usr/share/games/openarena/baseoa/pak1-maps.pk3";
    if (!device->getFileSystem().exists(kMaps)) GTEST_SKIP() << "openarena-081-maps is not installed";
    device->getFileSystem().mount(kMaps);
    // Without their textures, which take most of the time.
    device->getLogger().setLevel(LogLevel::Error);
    device->getTimer().setFixedStep(1.0 / 30.0);
  }

  void wait(int frames) {
    for (int frame = 0; frame < frames; ++frame) device->run();
  }

  /// Walks ahead from where the camera is, and turns with the mouse now and then. Returns how often it was stopped.
  int roam(const CameraNode& camera, const Box& bounds) {
    int stops = 0;
    device->postEvent({.type = EventType::KeyDown, .scancode = Scancode::W});
    for (int leg = 0; leg < 8; ++leg) {
      const glm::vec3 start = camera.getPosition();
      wait(30);
      const glm::vec3 end = camera.getPosition();
      EXPECT_EQ(glm::clamp(end, bounds.min, bounds.max), end);
      walked += glm::distance(start, end);
      stops += glm::distance(start, end) < 3.0f ? 1 : 0;
      const glm::vec2 turn(static_cast<float>(random() % 2500), 0.0f);
      device->postEvent({.type = EventType::MouseMoved, .delta = turn});
    }
    device->postEvent({.type = EventType::KeyUp, .scancode = Scancode::W});
    return stops;
  }

  Ref<Device> device = createDevice({.driver = DriverType::Null, .headless = true});
  SceneManager& scene = device->getSceneManager();
  std::mt19937 random{1};
  float walked = 0.0f;
};

TEST_F(OpenArena, EveryLevelLoadsWithASpawnPoint) {
  int levels = 0;
  for (const FolderEntry& entry : device->getFileSystem().list("maps")) {
    if (!entry.name.ends_with(".bsp")) continue;
    scene.clear();
    EXPECT_FALSE(scene.addModel("maps/" + entry.name)->getCameras().empty()) << entry.name;
    ++levels;
  }
  EXPECT_GE(levels, 40);
}

TEST_F(OpenArena, AWalkerLandsMovesAndStaysInside) {
  device->setRelativeMouseMode(true);
  for (const char* map : {"maps/oa_dm1.bsp", "maps/oa_dm3.bsp", "maps/oa_rpg3dm2.bsp"}) {
    scene.clear();
    const Ref<ModelNode> level = scene.addModel(map);
    const Box drawn = level->getBounds();
    const Ref<Node> walls = level->findByName("collision");
    walls->setVisible(true);
    const Ref<FirstPersonCamera> camera = scene.add(FirstPersonCamera::create({.speed = 5}));
    scene.setActiveCamera(camera);
    const Collider player{.radii = {0.38f, 0.71f, 0.38f}, .stepHeight = 0.47f, .subtree = walls.get()};
    const auto body = scene.addCollisionResponse(camera, {player, {0, -0.56f, 0}, {0, -20.3f, 0}});
    int stops = 0;
    for (const Ref<CameraNode>& spawn : level->getCameras()) {
      if (spawn->getName().starts_with("info_player_intermission")) continue;
      SCOPED_TRACE(std::string(map) + " node " + std::to_string(spawn->getId()));
      body->teleport(spawn->getWorldPosition());
      camera->setRotation(spawn->getRotation());
      wait(30);
      ASSERT_TRUE(body->isOnGround());
      const auto floor = scene.pick({camera->getPosition(), {0, -1, 0}});
      ASSERT_TRUE(floor);
      EXPECT_NEAR(floor->distance, 1.27f, 0.25f);
      walked = 0.0f;
      stops += roam(*camera, drawn);
      EXPECT_GT(walked, 8.0f);
    }
    EXPECT_GT(stops, 0) << map;
  }
}

TEST_F(OpenArena, AWalkerWadesThroughWaterThatARayHits) {
  const Ref<Node> walls = scene.addModel("maps/oa_bases3plus3.bsp")->findByName("collision");
  walls->setVisible(true);
  const Ref<FirstPersonCamera> camera = scene.add(FirstPersonCamera::create({}));
  const Collider player{.radii = {0.38f, 0.71f, 0.38f}, .subtree = walls.get()};
  // At this spawn point the file has a solid brush up to -304 inches, and water up to -288.
  constexpr float kInch = 0.0254f;
  scene.addCollisionResponse(camera, {player, {0, -0.56f, 0}, {0, -20.3f, 0}})
      ->teleport(glm::vec3(-320, -246, -160) * kInch);
  wait(30);
  const float height = camera->getPosition().y;
  EXPECT_NEAR(height - 1.27f, -304 * kInch, 0.02f);
  const auto surface = scene.pick({camera->getPosition(), {0, -1, 0}});
  ASSERT_TRUE(surface);
  EXPECT_NEAR(height - surface->distance, -288 * kInch, 0.01f);
}

}  // namespace
}  // namespace marsh::test
