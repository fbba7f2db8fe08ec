#include "collision/world.h"

namespace marsh::test {
namespace {

constexpr glm::vec3 kFall = {0, -0.05f, 0};

class Sliding : public testing::Test, public World {};

TEST_F(Sliding, SlidesAlongAWallAndSaysWhere) {
  const auto wall = addBox({2, -9, -9}, {3, 9, 9});
  const MoveResult result = scene.moveEllipsoid({.motion = {4, 1, 2}});
  EXPECT_TRUE(isNear(result.center, {1.65f, 1, 2}));
  EXPECT_FALSE(result.ground);
  EXPECT_EQ(result.obstacle.value().node.get(), wall.get());
  EXPECT_TRUE(isNear(result.obstacle->point, {2, 1.65f / 4, 1.65f / 2}));
  EXPECT_TRUE(isNear(result.obstacle->normal, {-1, 0, 0}));
  EXPECT_FALSE(scene.moveEllipsoid({.motion = {4, 0, 0}}, {.filter = [](const Node&) { return false; }}).obstacle);
}

TEST_F(Sliding, DoesNotTunnelAtAnySpeedFromEitherSide) {
  scene.addPlane({.size = {4, 4}});
  for (const float speed : {1e4f, 1e9f, -1e4f, -1e30f}) {
    const float side = std::copysign(1.0f, speed);
    EXPECT_TRUE(isNear(scene.moveEllipsoid({{0, 900 * side, 0}, {0, -speed, 0}}).center, {0, 0.9f * side, 0}));
  }
}

TEST_F(Sliding, NeverEndsInATriangleOrOutsideAClutteredRoom) {
  for (std::uint32_t seed = 0; seed < 6; ++seed) {
    Dice dice(seed);
    scene.clear();
    const glm::vec3 middle(seed == 5 ? 1000.0f : 0.0f);
    scene.addCube({.size = glm::vec3(10)}, Material::create({.doubleSided = true}))->setPosition(middle);
    for (int number = 0; number < 14; ++number) {
      const auto node = number % 2 ? scene.addCube() : scene.addCone({.segments = 5});
      node->setPosition(middle + dice.inCube(4) * glm::vec3(1, 0.4f, 1) - glm::vec3(0, 4, 0));
      node->setRotation(dice.turn());
      node->setScale(dice.inCube(3));
    }
    std::vector<WorldTriangle> triangles;
    listTriangles(*scene.getRootNode(), triangles);
    const Collider collider{.radii = dice.inCube(0.3f) + 0.55f};
    glm::vec3 center = middle + glm::vec3(0, 4, 0);
    int contacts = 0;
    for (int move = 0; move < 100; ++move) {
      const glm::vec3 motion = dice.inCube(move % 25 == 0 ? 30 : 1.5f) - glm::vec3(0, 0.7f, 0);
      const MoveResult result = scene.moveEllipsoid({center, motion, seed % 2 ? kFall : glm::vec3(0)}, collider);
      center = result.center;
      contacts += result.obstacle.has_value();
      ASSERT_GT(measureClearance(triangles, center, collider.radii), 0.9995) << seed << " " << move;
      ASSERT_TRUE(glm::all(glm::lessThan(glm::abs(center - middle), glm::vec3(5)))) << seed << " " << move;
    }
    EXPECT_GT(contacts, 15);
  }
}

TEST_F(Sliding, GetsOutWhenItStartsEmbedded) {
  scene.addPlane({.size = {90, 90}});
  addBox({10, 0, -4}, {18, 8, 4});
  addBox({-10.2f, 0, -0.2f}, {-10.1f, 9, 0.2f});
  addBox({-9.9f, 0, -0.2f}, {-9.8f, 9, 0.2f});
  const auto settle = [&](const glm::vec3& center) { return scene.moveEllipsoid({center, {}, kFall}).center; };
  EXPECT_TRUE(isNear(settle({0, 0, 0}), {0, 0.9f, 0}));
  EXPECT_TRUE(isNear(settle({0, -0.2f, 0}), {0, 0.9f, 0}));
  EXPECT_TRUE(isNear(settle({9.9f, 0.5f, 0}), {9.65f, 0.9f, 0}));
  EXPECT_TRUE(isNear(settle({12, 0.95f, 0}), {9.65f, 0.9f, 0}));
  std::vector<WorldTriangle> triangles;
  listTriangles(*scene.getRootNode(), triangles);
  EXPECT_GT(measureClearance(triangles, settle({-10, 0.9f, 0}), Collider().radii), 0.999);
}

TEST_F(Sliding, StandsStillOnASlopeFarFromTheOrigin) {
  const auto slope = scene.addPlane({.size = {20, 20}});
  slope->setPosition({5000, 300, 0});
  slope->setRotation(glm::angleAxis(0.6f, glm::normalize(glm::vec3(1, 0, 1))));
  const glm::vec3 landed = scene.moveEllipsoid({{5000, 305, 0}, {}, {0, -9, 0}}).center;
  MoveResult result{landed};
  for (int frame = 0; frame < 300; ++frame) result = scene.moveEllipsoid({result.center, {}, kFall});
  EXPECT_TRUE(result.ground);
  EXPECT_TRUE(isNear(result.center, landed, 1e-3f));
}

}  // namespace
}  // namespace marsh::test
