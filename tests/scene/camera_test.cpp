#include <algorithm>
#include <numbers>

#include "scene_fixture.h"
#include "support/expect_error.h"

namespace marsh::test {
namespace {

constexpr float kPi = std::numbers::pi_v<float>;
constexpr float kInfinity = std::numeric_limits<float>::infinity();

glm::vec3 project(const CameraNode& camera, const glm::dvec3& point, Size size = {800, 400}) {
  const glm::dvec4 clip =
      glm::dmat4(camera.getProjectionMatrix(size)) * glm::dmat4(camera.getViewMatrix()) * glm::dvec4(point, 1.0);
  return clip / clip.w;
}

/// The box around the node's vertices in normalised device coordinates.
Box getFootprint(const CameraNode& camera, const MeshNode& node, Size size = {800, 400}) {
  Box box;
  for (const glm::vec3& vertex : node.getMesh()->getData().positions) {
    box.add(project(camera, glm::dmat4(node.getWorldTransform()) * glm::dvec4(vertex, 1.0), size));
  }
  return box;
}

testing::AssertionResult isFramed(const Box& footprint) {
  const float reach = std::max({-footprint.min.x, -footprint.min.y, footprint.max.x, footprint.max.y});
  const float offCenter = glm::length(glm::vec2(footprint.getCenter()));
  if (reach > 0.88f && reach < 0.96f && offCenter < 0.03f && footprint.min.z > 0.0f && footprint.max.z < 1.0f) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << "it reaches " << reach << ", is " << offCenter
                                     << " off centre, and spans depths " << footprint.min.z << " to "
                                     << footprint.max.z;
}

void drag(SceneManager& scene, MouseButton button, const glm::vec2& travel) {
  EXPECT_TRUE(scene.handleEvent({.type = EventType::MouseDown, .position = {400, 200}, .button = button}));
  EXPECT_TRUE(scene.handleEvent({.type = EventType::MouseMoved, .position = glm::vec2(400, 200) + travel}));
  EXPECT_TRUE(scene.handleEvent({.type = EventType::MouseUp, .button = button}));
  EXPECT_FALSE(scene.handleEvent({.type = EventType::MouseMoved}));
}

TEST(Camera, MapsItsViewVolumeToTheClipCube) {
  const Ref<CameraNode> camera = CameraNode::create({.fieldOfView = kPi / 2, .nearPlane = 1, .farPlane = 5});
  EXPECT_TRUE(isClose(project(*camera, {2, 1, -1}), {1, 1, 0}));
  EXPECT_TRUE(isClose(project(*camera, {-10, -5, -5}), {-1, -1, 1}));
  camera->setLens({.fieldOfView = kPi / 2, .nearPlane = 1, .farPlane = kInfinity});
  EXPECT_TRUE(isClose(project(*camera, {0, 0, -4}), {0, 0, 0.75f}));
  camera->setLens({.orthographic = true, .height = 6, .nearPlane = -1, .farPlane = 3});
  EXPECT_TRUE(isClose(project(*camera, {6, 3, 1}), {1, 1, 0}));
  EXPECT_TRUE(isClose(project(*camera, {-6, -3, -3}), {-1, -1, 1}));
}

TEST(Camera, IgnoresScale) {
  const Ref<CameraNode> camera = CameraNode::create();
  camera->setPosition({1, 2, 3});
  camera->lookAt({0, 0, 0});
  const glm::vec3 before = project(*camera, {0.5, 0, 0});
  camera->setScale({100, 0.01f, 3});
  EXPECT_TRUE(isClose(project(*camera, {0.5, 0, 0}), before));
}

TEST(Camera, RefusesABadLens) {
  EXPECT_TRUE(failsWith([] { CameraNode::create({.fieldOfView = 60}); }, {"field of view", "radians"}));
  EXPECT_TRUE(failsWith([] { CameraNode::create({.nearPlane = 0}); }, {"near plane"}));
  EXPECT_TRUE(failsWith([] { CameraNode::create({.nearPlane = 2, .farPlane = 2}); }, {"far plane"}));
  EXPECT_TRUE(failsWith([] { CameraNode::create({.orthographic = true, .height = 0}); }, {"height"}));
  EXPECT_TRUE(failsWith([] { CameraNode::create({.orthographic = true, .farPlane = kInfinity}); }, {"finite"}));
}

using Orbit = SceneTest;

TEST_F(Orbit, FramesAnyShapeAtAnyScaleAndPlace) {
  for (const float scale : {1e-9f, 1e-3f, 1.0f, 1e4f, 1e9f}) {
    for (const Size size : {Size{800, 400}, Size{300, 900}}) {
      for (const Ref<Mesh>& mesh :
           {createSphereMesh(), createConeMesh(), createCubeMesh({{1, 0.2f, 6}}), createPlaneMesh()}) {
        scene.clear();
        driver.resize(size);
        const Ref<OrbitCamera> camera = scene.addOrbitCamera();
        drawFrame();
        const Ref<MeshNode> node = scene.addMeshNode(mesh);
        node->setScale(scale);
        node->setPosition(glm::vec3(3000, -200, 10000) * scale);
        EXPECT_EQ(drawFrame().instances, 1);
        EXPECT_TRUE(isFramed(getFootprint(*camera, *node, size))) << scale << " at " << size.width;
        const glm::vec3 offset = camera->getWorldPosition() - node->getWorldPosition();
        EXPECT_TRUE(offset.z > offset.x && offset.x > 0 && offset.y > 0);
      }
    }
  }
}

TEST_F(Orbit, FramesAtOnceAndAgainAtTheFirstDrawAndOnAResize) {
  const Ref<MeshNode> torus = scene.addTorus();
  scene.getRootNode()->setScale({2, 3, 4});
  const Ref<OrbitCamera> camera = scene.addOrbitCamera();
  EXPECT_TRUE(isFramed(getFootprint(*camera, *torus)));
  torus->setScale(50.0f);
  drawFrame();
  EXPECT_TRUE(isFramed(getFootprint(*camera, *torus)));
  driver.resize({100, 400});
  drawFrame();
  EXPECT_TRUE(isFramed(getFootprint(*camera, *torus, {100, 400})));
}

TEST_F(Orbit, FramesWithAnOrthographicLens) {
  const Ref<MeshNode> cube = scene.addCube({{1, 2, 30}});
  const Ref<OrbitCamera> camera = scene.addOrbitCamera();
  camera->setLens({.orthographic = true});
  drawFrame();
  EXPECT_TRUE(isFramed(getFootprint(*camera, *cube)));
}

TEST_F(Orbit, FramesASinglePoint) {
  scene.addMeshNode(Mesh::create({.topology = Topology::Points, .positions = {{5, 5, 5}}}));
  EXPECT_EQ(drawFrame().points, 1);
}

TEST_F(Orbit, StaysStillWhileNodesMoveButItsPlanesFollowThem) {
  const Ref<MeshNode> cube = scene.addCube();
  const Ref<OrbitCamera> camera = scene.addOrbitCamera();
  drawFrame();
  const glm::vec3 eye = camera->getPosition();
  cube->setPosition(eye * -5000.0f);
  drawFrame();
  EXPECT_EQ(camera->getPosition(), eye);
  EXPECT_LT(getFootprint(*camera, *cube).max.z, 1.0f);
}

TEST_F(Orbit, TheSceneFollowsTheMouse) {
  scene.addCube();
  const Ref<OrbitCamera> camera = scene.addOrbitCamera();
  camera->setAngles(0, 0);
  drawFrame();
  drag(scene, MouseButton::Left, {20, 10});
  const glm::vec3 front = project(*camera, {0, 0, 0.5});
  EXPECT_TRUE(front.x > 0 && front.y < 0);

  const glm::vec3 target = camera->getTarget();
  drag(scene, MouseButton::Right, {100, -50});
  EXPECT_TRUE(isClose(project(*camera, target) * glm::vec3(1, 1, 0), {0.25f, 0.25f, 0}));

  const float distance = camera->getDistance();
  EXPECT_TRUE(scene.handleEvent({.type = EventType::MouseWheel, .wheel = {0, 1}}));
  EXPECT_LT(camera->getDistance(), distance);
}

TEST_F(Orbit, KeepsWhereTheUserPutItUntilAskedToFrame) {
  const Ref<MeshNode> cube = scene.addCube();
  const Ref<OrbitCamera> camera = scene.addOrbitCamera();
  scene.handleEvent({.type = EventType::MouseWheel, .wheel = {0, -3}});
  const glm::vec3 eye = camera->getPosition();
  const Ref<MeshNode> sphere = scene.addSphere({.radius = 9});
  drawFrame();
  EXPECT_EQ(camera->getPosition(), eye);
  camera->frameScene();
  EXPECT_TRUE(isFramed(getFootprint(*camera, *sphere)));
}

TEST_F(Orbit, SurvivesExtremeInput) {
  scene.addCube();
  const Ref<OrbitCamera> camera = scene.addOrbitCamera();
  drag(scene, MouseButton::Left, {1e6f, 1e6f});
  EXPECT_FLOAT_EQ(camera->getPitch(), kPi / 2);
  for (const float notches : {1e9f, -1e9f, kInfinity}) {
    scene.handleEvent({.type = EventType::MouseWheel, .wheel = {0, notches}});
    EXPECT_EQ(drawFrame().instances, 1);
  }
}

TEST_F(Orbit, GoesOnFromAPoseThatWasSetAsOnAnyNode) {
  scene.addSphere();
  const Ref<OrbitCamera> camera = scene.addOrbitCamera();
  camera->setPosition({7, 0, 1});
  camera->lookAt({0, 0, 1});
  drawFrame();
  EXPECT_TRUE(isClose(camera->getPosition(), {7, 0, 1}));
  EXPECT_TRUE(isClose(camera->getTarget(), {0, 0, 1}, 0.01f));
  EXPECT_NEAR(camera->getYaw(), kPi / 2, 1e-5f);
}

}  // namespace
}  // namespace marsh::test
