#include <marshlight/scene/first_person_camera.h>

#include <numbers>

#include "nodes/nodes_fixture.h"

namespace marsh::test {
namespace {

constexpr float kQuarterTurn = std::numbers::pi_v<float> / 2.0f;

class FirstPerson : public NodesTest {
 public:
  FirstPerson() { scene.setActiveCamera(camera); }

  bool press(Scancode key) { return device->postEvent({.type = EventType::KeyDown, .scancode = key}); }
  void release(Scancode key) { device->postEvent({.type = EventType::KeyUp, .scancode = key}); }
  /// How far one second takes the camera.
  glm::vec3 travel(int frames = 1) {
    const glm::vec3 start = camera->getPosition();
    for (int frame = 0; frame < frames; ++frame) scene.advance(1.0 / frames);
    return camera->getPosition() - start;
  }

  Ref<FirstPersonCamera> camera = scene.add(FirstPersonCamera::create({.speed = 2.0f, .lookSpeed = 0.01f}));
};

TEST_F(FirstPerson, WalksLevelAtOneSpeedInAnyDirectionAndAtAnyFrameRate) {
  camera->setAngles(kQuarterTurn, -1.0f);
  EXPECT_TRUE(press(Scancode::W));
  for (const int frames : {1, 30, 240}) EXPECT_TRUE(isClose(travel(frames), {-2, 0, 0}, 1e-4f));
  press(Scancode::Right);
  EXPECT_TRUE(isClose(travel(), {-std::numbers::sqrt2, 0, -std::numbers::sqrt2}));
  press(Scancode::S);
  press(Scancode::LeftShift);
  EXPECT_FALSE(press(Scancode::E));
  EXPECT_TRUE(isClose(travel(), {0, 0, -5}));
}

TEST_F(FirstPerson, WalksForwardWhileLookingStraightDown) {
  camera->setAngles(0.0f, -9.0f);
  EXPECT_NEAR(camera->getPitch(), -kQuarterTurn, 1e-5f);
  press(Scancode::W);
  EXPECT_TRUE(isClose(travel(), {0, 0, -2}));
}

TEST_F(FirstPerson, FliesWhereItLooksWithKeysOfYourOwn) {
  camera->setOptions({.flying = true, .speed = 5.0f, .keys = {.forward = {Scancode::I}}});
  camera->lookAt({0, 3, -4});
  EXPECT_FALSE(press(Scancode::W));
  press(Scancode::I);
  EXPECT_TRUE(isClose(travel(), {0, 3, -4}));
  release(Scancode::I);
  press(Scancode::Q);
  EXPECT_TRUE(isClose(travel(), {0, -5, 0}));
}

TEST_F(FirstPerson, GoesOnWhileOneOfTwoKeysIsHeldAndStopsWithTheFocus) {
  press(Scancode::W);
  press(Scancode::Up);
  release(Scancode::W);
  EXPECT_TRUE(isClose(travel(), {0, 0, -2}));
  EXPECT_FALSE(camera->handleEvent({.type = EventType::FocusLost}));
  EXPECT_EQ(travel(), glm::vec3(0.0f));
}

TEST_F(FirstPerson, LooksWhileDraggedOrInRelativeMode) {
  const auto moveTo = [&](glm::vec2 position, glm::vec2 delta) {
    return camera->handleEvent({.type = EventType::MouseMoved, .position = position, .delta = delta});
  };
  EXPECT_FALSE(moveTo({10, 10}, {5, 5}));
  EXPECT_FALSE(moveTo({20, 10}, {10, 0}));
  EXPECT_TRUE(moveTo({20, 10}, {30, -20}));
  EXPECT_NEAR(camera->getYaw(), -0.3f, 1e-5f);
  EXPECT_NEAR(camera->getPitch(), 0.2f, 1e-5f);

  camera->handleEvent({.type = EventType::MouseDown});
  EXPECT_TRUE(moveTo({10, -990}, {-10, -1000}));
  EXPECT_NEAR(camera->getYaw(), -0.2f, 1e-5f);
  EXPECT_NEAR(camera->getPitch(), kQuarterTurn, 1e-5f);
  EXPECT_FALSE(moveTo({0, 0}, {NAN, 0}));
  camera->handleEvent({.type = EventType::MouseUp});
  EXPECT_FALSE(moveTo({50, 50}, {50, 50}));
}

TEST_F(FirstPerson, JumpsOnceForEachPress) {
  int jumps = 0;
  camera->setJumpHandler([&] { ++jumps; });
  press(Scancode::Space);
  press(Scancode::Space);
  release(Scancode::Space);
  EXPECT_EQ(jumps, 1);
  press(Scancode::Space);
  EXPECT_EQ(jumps, 2);
}

TEST_F(FirstPerson, RefusesBadValues) {
  EXPECT_TRUE(failsWith([&] { camera->setOptions({.speed = -1.0f}); }, {"FirstPersonCamera", "speed"}));
  EXPECT_TRUE(failsWith([&] { camera->setAngles(NAN, 0.0f); }, {"setAngles", "finite"}));
  EXPECT_EQ(camera->getOptions().speed, 2.0f);
}

}  // namespace
}  // namespace marsh::test
