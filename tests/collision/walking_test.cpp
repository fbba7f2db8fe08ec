#include <marshlight/scene/first_person_camera.h>

#include "collision/world.h"
#include "support/expect_error.h"

namespace marsh::test {
namespace {

const glm::vec3 kRadii = Collider().radii;

/// Moves itself in its update, as a first-person camera does.
class Runner : public Node {
 public:
  Runner() { scheduleUpdate(); }

  glm::vec3 velocity{0.0f};

 private:
  void update(float seconds) override { setPosition(getPosition() + velocity * seconds); }
};

/// A runner who stands at the origin, on a floor.
struct Course : World {
  Course() {
    runner->setPosition({0, 0.9f, 0});
    scene.advance(0.0);
  }

  /// Returns where its feet end.
  glm::vec3 run(const glm::vec3& velocity, int seconds, int rate = 60) {
    runner->velocity = velocity;
    for (int frame = 0; frame < seconds * rate; ++frame) {
      scene.advance(1.0 / rate);
      framesInAir += !response->isOnGround();
    }
    return runner->getPosition() - glm::vec3(0, 0.9f, 0);
  }
  /// It rises along +X from x = 1.
  void addSlope(float angle) {
    const auto slope = scene.addPlane({.size = {40, 40}});
    slope->setPosition({1, 0, 0});
    slope->setRotation(glm::angleAxis(angle, glm::vec3(0, 0, 1)));
  }
  void addStairs() {
    for (int step = 0; step < 6; ++step) addBox({1 + 0.3f * step, 0, -20}, {5, 0.2f + 0.2f * step, 20});
  }

  Ref<MeshNode> floor = scene.addPlane({.size = {100, 100}});
  Ref<Runner> runner = scene.add(makeRef<Runner>());
  Ref<CollisionResponse> response = scene.addCollisionResponse(runner);
  int framesInAir = 0;
};

class Walking : public testing::Test, public Course {};

TEST_F(Walking, RestsInCorners) {
  for (const float angle : {0.15f, 0.785f, 1.3f}) {
    const auto corner = scene.add(Node::create());
    corner->setPosition({6, 0, 0});
    for (const float side : {-1.0f, 1.0f}) {
      const auto wall = scene.addCube({.size = {30, 8, 0.001f}});
      wall->setRotation(glm::angleAxis(side * angle, glm::vec3(0, 1, 0)));
      corner->addChild(wall);
    }
    response->teleport({0, 0.9f, 0});
    const glm::vec3 end = run({4, 0, 0.3f}, 2);
    EXPECT_TRUE(isNear(end, {6 - 0.3505f / std::sin(angle), 0, 0}, 1e-3f)) << angle;
    for (int frame = 0; frame < 20; ++frame) ASSERT_TRUE(isNear(run({4, 0, 0.3f}, 1, 1 + frame), end, 1e-6f));
    corner->removeFromParent();
  }
}

TEST_F(Walking, CrossesSeamsAndHillsWithoutLosingSpeedOrGround) {
  for (int tile = 0; tile < 9; ++tile) addBox({tile - 1, -1, -1}, {tile, 0, 3});
  floor->setVisible(false);
  EXPECT_TRUE(isNear(run({3, 0, 1}, 2), {6, 0, 2}));
  scene.addMeshNode(Mesh::create(makeHills(20)))->setPosition({20, 0, 0});
  response->teleport({21, 2, 1});
  run({}, 1);
  framesInAir = 0;
  EXPECT_TRUE(isNear(run({8, 0, 5}, 2) * glm::vec3(1, 0, 1), {37, 0, 11}, 1e-3f));
  EXPECT_EQ(framesInAir, 0);
}

TEST_F(Walking, ClimbsAGentleSlopeAndDoesNotCreepDown) {
  addSlope(0.75f);
  const glm::vec3 end = run({2, 0, 1}, 2);
  EXPECT_TRUE(isNear({end.x, 0, end.z}, {4, 0, 2}));
  EXPECT_NEAR(end.y, 3 * std::tan(0.75f), 0.1f);
  EXPECT_EQ(run({}, 5), end);
  EXPECT_TRUE(isNear(run({-2, 0, -1}, 2), {0, 0, 0}));
  EXPECT_EQ(framesInAir, 0);
}

TEST_F(Walking, CannotClimbASteepSlopeAndSlidesDown) {
  addSlope(0.85f);
  for (const int rate : {5, 500}) EXPECT_NEAR(run({3, 0, 0.5f}, 1, rate).y, 0.0f, 1e-3f);
  response->teleport({4, 6, 0});
  EXPECT_NEAR(run({}, 3).y, 0.0f, 1e-3f);
  EXPECT_TRUE(response->isOnGround());
}

TEST(Steps, AreTakenUpToTheirLimitAtAnySpeedAndSize) {
  for (const glm::vec3& radii : {kRadii, glm::vec3(0.2f), glm::vec3(0.5f)}) {
    for (const int rate : {3, 200}) {
      for (const float height : {0.1f, 0.3f, 0.32f, 0.6f}) {
        Course course;
        course.response->setSettings({.collider = {.radii = radii}, .offset = {0, radii.y - 0.9f, 0}});
        course.addBox({0.6f, 0, -5}, {5, height, 5});
        const glm::vec3 end = course.run({1.5f, 0, 0}, 1, rate);
        EXPECT_NEAR(end.y, height <= 0.3f ? height : 0.0f, 1e-3f) << radii.y << " " << rate << " " << height;
        EXPECT_EQ(end.x > 1.49f, height <= 0.3f) << radii.y << " " << rate << " " << height;
      }
    }
  }
}

TEST_F(Walking, StepsOverALogAndDownStairs) {
  const auto log = scene.addCylinder({.radius = 0.12f, .height = 9, .segments = 16});
  log->setPosition({-1, 0.12f, 0});
  log->setRotation(glm::angleAxis(1.5708f, glm::vec3(1, 0, 0)));
  addStairs();
  EXPECT_TRUE(isNear(run({-1, 0, 0}, 2, 200), {-2, 0, 0}, 0.01f));
  EXPECT_TRUE(isNear(run({3, 0, 0}, 2), {4, 1.2f, 0}, 0.01f));
  EXPECT_TRUE(isNear(run({-2, 0, 0}, 2), {0, 0, 0}, 0.01f));
  EXPECT_EQ(framesInAir, 0);
}

TEST(FrameRate, HardlyChangesThePath) {
  const auto finish = [](int rate) {
    Course course;
    course.addStairs();
    course.addBox({5, -1, -20}, {30, -0.5f, 20});
    course.floor->setScale(0.05f);
    course.scene.addCylinder({.height = 9})->setPosition({3.6f, 0, 0.9f});
    course.run({2, 0, 0.3f}, 2, rate);
    EXPECT_TRUE(course.response->jump(4.5f));
    return course.run({3, 0, 0}, 1, rate);
  };
  const glm::vec3 finest = finish(500);
  EXPECT_GT(finest.x, 6.0f);
  for (const int rate : {2, 10, 30, 60, 144}) EXPECT_TRUE(isNear(finish(rate), finest, 0.05f)) << rate;
}

TEST_F(Walking, JumpsAlongAParabolaUntilItMeetsACeiling) {
  ASSERT_TRUE(response->jump(6));
  EXPECT_FALSE(response->jump(6));
  EXPECT_NEAR(run({}, 1, 7).y, 6 - 9.81f / 2, 1e-4f);
  EXPECT_NEAR(response->getVerticalSpeed(), 6 - 9.81f, 1e-4f);
  EXPECT_NEAR(run({}, 1).y, 0.0f, 1e-5f);
  addBox({-2, 2, -2}, {2, 3, 2});
  ASSERT_TRUE(response->jump(6));
  scene.advance(0.1);
  EXPECT_LT(response->getVerticalSpeed(), 0.0f);
  EXPECT_NEAR(runner->getPosition().y, 1.08f, 0.02f);
}

TEST_F(Walking, CorrectsEveryMoveBeforeItIsSeen) {
  addBox({2, 0, -9}, {2.1f, 9, 9});
  runner->addChild(scene.addCube());
  runner->setPosition({50, 0.9f, 0});
  draw();
  EXPECT_TRUE(isNear(runner->getPosition(), {1.65f, 0.9f, 0}));
  response->teleport({5, 0.9f, 0});
  EXPECT_TRUE(isNear(run({}, 1), {5, 0, 0}));

  // A mover that is updated after the response.
  const auto late = scene.add(makeRef<Runner>());
  late->addChild(runner);
  late->velocity = {-100, 0, 0};
  scene.advance(0.1);
  EXPECT_TRUE(isNear(runner->getWorldPosition(), {2.45f, 0.9f, 0}));
  response->removeFromParent();
  scene.advance(0.1);
  EXPECT_LT(runner->getWorldPosition().x, 0.0f);
}

TEST_F(Walking, CarriesAFirstPersonCamera) {
  addBox({-9, 0, -3}, {9, 9, -2});
  const auto camera = scene.add(FirstPersonCamera::create());
  camera->setPosition({0, 1.6f, 5});
  scene.setActiveCamera(camera);
  const auto body = scene.addCollisionResponse(camera, {.offset = {0, -0.7f, 0}});
  camera->setJumpHandler([body] { body->jump(); });
  scene.handleEvent({.type = EventType::KeyDown, .scancode = Scancode::W});
  run({}, 3);
  EXPECT_TRUE(isNear(camera->getPosition(), {0, 1.6f, -1.65f}));
  scene.handleEvent({.type = EventType::KeyDown, .scancode = Scancode::Space});
  scene.advance(0.5);
  EXPECT_TRUE(isNear(camera->getPosition(), {0, 1.6f + 2.5f - 9.81f / 8, -1.65f}));
}

TEST(RoughGround, NeitherShakesNorSwallowsAWalker) {
  // Seed 481 leads up the edge of a cone, where the footing comes and goes.
  for (std::uint32_t seed = 475; seed < 487; ++seed) {
    Course course;
    Dice dice(seed);
    for (int number = 0; number < 25; ++number) {
      const auto node = number % 2 ? course.scene.addCube() : course.scene.addCone({.segments = 5});
      node->setPosition(dice.inCube(3) * glm::vec3(1, 0.1f, 1));
      node->setRotation(dice.turn());
      node->setScale(dice.inCube(0.7f) + 1.0f);
    }
    std::vector<WorldTriangle> triangles;
    listTriangles(*course.scene.getRootNode(), triangles);
    for (int walk = 0; walk < 4; ++walk) {
      SCOPED_TRACE(testing::Message() << "seed " << seed << ", walk " << walk);
      course.response->teleport(dice.inCube(2) + glm::vec3(0, 5, 0));
      const glm::vec3 push = dice.inCube(2) * glm::vec3(1, 0, 1);
      course.run(push, 3, 30);
      // A steady push may not take it to and fro.
      glm::vec3 last = course.runner->getPosition();
      glm::vec3 lastStep(0.0f);
      int reversals = 0;
      for (int frame = 0; frame < 20; ++frame) {
        course.scene.advance(1.0 / 60.0);
        const glm::vec3 step = course.runner->getPosition() - std::exchange(last, course.runner->getPosition());
        reversals += glm::dot(step, std::exchange(lastStep, step)) < -1e-8f;
        ASSERT_GT(measureClearance(triangles, last, kRadii), 0.9999);
      }
      EXPECT_LE(reversals, 3);
      const glm::vec3 end = course.run({}, 2, 20);
      EXPECT_TRUE(course.response->isOnGround());
      EXPECT_TRUE(isNear(course.run({}, 1, 20), end, 1e-6f));
    }
  }
}

TEST_F(Walking, RidesGroundThatMoves) {
  for (int frame = 1; frame <= 30; ++frame) {
    floor->setPosition(glm::vec3(0.1f, 0.05f, 0) * static_cast<float>(frame));
    scene.advance(1.0 / 60.0);
  }
  EXPECT_TRUE(isNear(runner->getPosition(), {3, 2.4f, 0}));
  floor->removeFromParent();
  EXPECT_NEAR(run({}, 1).y, 1.5f - 9.81f / 2, 1e-3f);
}

TEST_F(Walking, ReportsObstaclesAndLandingsToACallbackThatMayRemoveThem) {
  const auto crate = addBox({1, 0, -1}, {2, 2, 1});
  std::vector<const Node*> met;
  response->setCallback([&](const Contact& contact) {
    met.push_back(contact.node.get());
    (contact.node.get() == crate.get() ? contact.node.get() : runner.get())->removeFromParent();
  });
  EXPECT_GT(run({3, 0, 0}, 1).x, 2.9f);
  response->jump(1);
  run({}, 1);
  EXPECT_EQ(met, (std::vector<const Node*>{crate.get(), floor.get()}));
  EXPECT_FALSE(runner->getParent());
}

TEST_F(Walking, FollowsGravityInAnyDirection) {
  addBox({-9, 0, 3}, {9, 9, 4});
  response->setSettings({.gravity = {0, 0, 5}});
  EXPECT_TRUE(isNear(run({0, 1, 0}, 2), {0, 2, 2.65f}));
  EXPECT_TRUE(response->isOnGround());
}

TEST_F(Walking, RefusesBadInput) {
  const auto set = [&](const CollisionSettings& settings) { return [=, this] { response->setSettings(settings); }; };
  EXPECT_TRUE(failsWith(set({.collider = {.radii = {1, 0, 1}}}), {"CollisionResponse", "radii"}));
  EXPECT_TRUE(failsWith(set({.collider = {.stepHeight = -1}}), {"stepHeight"}));
  EXPECT_TRUE(failsWith(set({.collider = {.maxSlope = 45}}), {"maxSlope", "radians"}));
  EXPECT_TRUE(failsWith(set({.gravity = {0, NAN, 0}}), {"gravity"}));
  EXPECT_EQ(response->getSettings().collider.radii, kRadii);
  EXPECT_TRUE(failsWith([&] { scene.addCollisionResponse(nullptr); }, {"null"}));
  EXPECT_TRUE(failsWith([&] { static_cast<void>(scene.moveEllipsoid({.motion = {INFINITY, 0, 0}})); }, {"motion"}));
}

}  // namespace
}  // namespace marsh::test
