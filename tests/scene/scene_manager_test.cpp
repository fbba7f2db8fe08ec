#include <marshlight/assets/model_data.h>

#include "scene_fixture.h"
#include "small_model.h"
#include "support/expect_error.h"

namespace marsh::test {
namespace {

using Scene = SceneTest;

TEST_F(Scene, AddsAModelWithItsTreeMaterialsAndCameras) {
  files.addMemoryFile("model.gltf", {kSmallModel.begin(), kSmallModel.end()});
  const Ref<CameraNode> camera = scene.addCamera({0, 0, 20});
  const Ref<ModelNode> model = scene.addModel("model.gltf");
  EXPECT_EQ(scene.getActiveCamera(), camera);
  EXPECT_EQ(model->findByName("right")->getWorldPosition(), glm::vec3(2, 0, 0));
  EXPECT_EQ(model->getMaterials().at(0)->name, "paint");
  EXPECT_EQ(drawFrame().triangles, 2);
  EXPECT_EQ(driver.getStatistics().drawCalls, 1);

  const auto& cameras = model->getCameras();
  ASSERT_EQ(cameras.size(), 3);
  EXPECT_EQ(cameras[0]->getParent(), nullptr);
  EXPECT_EQ(cameras[1]->getLens().fieldOfView, 0.7f);
  EXPECT_EQ(cameras[1]->getWorldPosition(), glm::vec3(2, 0, 0));
  EXPECT_EQ(cameras[2]->getName(), "top view");
  EXPECT_EQ(cameras[2]->getLens().height, 6.0f);
}

TEST_F(Scene, IsLeftAsItWasByAFailedLoad) {
  scene.addCube();
  files.addMemoryFile("cut.gltf", {kSmallModel.begin(), kSmallModel.end() - 40});
  EXPECT_TRUE(failsWith([&] { scene.addModel("cut.gltf"); }, {"cut.gltf"}));
  EXPECT_TRUE(failsWith([&] { scene.addModel("absent.glb"); }, {"absent.glb"}));
  EXPECT_EQ(scene.getRootNode()->getChildren().size(), 1);
  EXPECT_EQ(drawFrame().triangles, 12);
}

TEST(ModelNode, RefusesIndicesOutOfRange) {
  EXPECT_TRUE(failsWith([] { ModelNode::create({.nodes = {{.parent = 0}}}); }, {"earlier node 0"}));
  EXPECT_TRUE(failsWith([] { ModelNode::create({.nodes = {{.camera = 2}}}); }, {"camera 2"}));
}

TEST_F(Scene, DrawsWithNoCameraAndWithNothingInIt) {
  EXPECT_EQ(drawFrame().drawCalls, 0);
  scene.addCube()->setPosition({500, 0, 900});
  EXPECT_EQ(drawFrame().triangles, 12);
  EXPECT_FALSE(scene.getActiveCamera());
  EXPECT_FALSE(scene.handleEvent({.type = EventType::MouseDown}));
}

TEST_F(Scene, DrawsNothingWhileTheScreenIsEmptyAndNeedsAFrame) {
  scene.addCube();
  scene.addOrbitCamera();
  driver.resize({0, 0});
  EXPECT_EQ(drawFrame().triangles, 0);
  driver.resize({10, 10});
  EXPECT_EQ(drawFrame().triangles, 12);
  EXPECT_TRUE(failsWith([&] { scene.drawAll(); }, {"beginScene"}));
}

TEST_F(Scene, TakesItsAspectFromTheRenderTarget) {
  scene.addCube()->setPosition({3.5f, 0, 0});
  scene.addCamera();
  EXPECT_EQ(drawFrame().instances, 1);
  driver.beginScene();
  driver.setRenderTarget(Texture::createRenderTarget({64, 64}));
  scene.drawAll();
  driver.endScene();
  EXPECT_EQ(scene.getCullingStatistics().culledMeshNodes, 1);
}

TEST_F(Scene, DrawsPlainShapesTogetherAndRecoloursThemApart) {
  for (int cube = 0; cube < 1000; ++cube) scene.addCube();
  const Ref<MeshNode> last = scene.addCube();
  EXPECT_EQ(drawFrame().drawCalls, 1);
  last->getMaterial()->baseColor = {1, 0, 0, 1};
  EXPECT_EQ(drawFrame().drawCalls, 2);
  EXPECT_EQ(scene.addCube()->getMaterial()->baseColor, glm::vec4(1));
  EXPECT_EQ(scene.addCube()->getMesh(), last->getMesh());
  EXPECT_EQ(scene.addCube({{2, 2, 2}})->getBounds().max, glm::vec3(1));
}

TEST_F(Scene, SkipsEmptyMeshesAndTransformsThatOverflow) {
  scene.addMeshNode(Mesh::create({}));
  const Ref<MeshNode> outer = scene.addCube();
  const Ref<MeshNode> inner = scene.addCube();
  outer->addChild(inner);
  outer->setScale(1e10f);
  inner->setScale(1e30f);
  EXPECT_EQ(drawFrame().instances, 1);
  EXPECT_EQ(scene.getBounds().max, glm::vec3(5e9f));
  EXPECT_TRUE(failsWith([&] { scene.addMeshNode(nullptr); }, {"mesh is null"}));
}

TEST_F(Scene, TightBoundsHoldOnlyTheVerticesThatAreDrawn) {
  const Ref<MeshNode> sphere = scene.addSphere({.radius = 1});
  sphere->setRotation(glm::angleAxis(0.8f, glm::vec3(0, 0, 1)));
  scene.addMeshNode(
      Mesh::create({.topology = Topology::Points, .positions = {{0, 0, -3}, {50, 0, 0}}, .indices = {0}}));
  scene.addCube({{9, 9, 9}})->setVisible(false);
  EXPECT_TRUE(isClose(scene.computeTightBounds().min, {-1, -1, -3}, 0.01f));
  EXPECT_TRUE(isClose(scene.computeTightBounds().max, {1, 1, 1}, 0.01f));
  scene.clear();
  EXPECT_TRUE(scene.computeTightBounds().isEmpty());
}

TEST_F(Scene, TheEnvironmentGivesWayToLightsUnlessItIsSet) {
  EXPECT_EQ(scene.getEnvironmentIntensity(), 1.0f);
  const Ref<LightNode> light = scene.addLight();
  light->setVisible(false);
  EXPECT_EQ(scene.getEnvironmentIntensity(), 0.0f);
  scene.setEnvironmentIntensity(0.25f);
  EXPECT_EQ(scene.getEnvironmentIntensity(), 0.25f);
  scene.setEnvironmentIntensity({});
  light->removeFromParent();
  EXPECT_EQ(scene.getEnvironmentIntensity(), 1.0f);
}

TEST_F(Scene, CullsLightsByTheirRange) {
  scene.addCamera({0, 0, 0}, {0, 0, -1});
  const Ref<LightNode> first = scene.addLight({.position = {0, 0, 50}, .range = 1});
  for (const float range : {0.0f, 9.0f, 11.0f})
    scene.addLight({.type = LightType::Point, .position = {0, 0, 10}, .range = range});
  scene.addLight()->setVisible(false);
  drawFrame();
  EXPECT_EQ(scene.getCullingStatistics().drawnLights, 3);
  EXPECT_EQ(scene.getCullingStatistics().culledLights, 1);
  first->removeFromParent();
  drawFrame();
  EXPECT_EQ(scene.getCullingStatistics().drawnLights, 2);
}

TEST_F(Scene, ALightFollowsItsParent) {
  const Ref<LightNode> light =
      scene.addLight({.type = LightType::Spot, .position = {1, 0, 0}, .direction = {0, -2, 0}});
  scene.getRootNode()->setScale(3.0f);
  scene.getRootNode()->setRotation({1, 0, 0, 1});
  EXPECT_TRUE(isClose(light->getLight().position, {0, 3, 0}));
  EXPECT_TRUE(isClose(light->getLight().direction, {1, 0, 0}));
}

TEST_F(Scene, HandsItsLightToTheDriver) {
  scene.addCube();
  scene.addLight({.color = {1, 0.5f, 0}, .intensity = 4, .direction = {0, -1, 0}});
  scene.setAmbientLight({0.1f, 0.2f, 0.3f});
  scene.setExposure(2);
  scene.setToneMapping(ToneMapping::None);
  drawFrame();
  const RecordedPass& pass = recording.passes.at(0);
  const shaders::ViewUniforms view = pass.getView();
  EXPECT_TRUE(isClose(view.ambient, {0.2f, 0.4f, 0.6f}));
  EXPECT_TRUE(isClose(view.directionalLights[0].illuminance, {8, 4, 0}));
  EXPECT_TRUE(isClose(view.directionalLights[0].towardsLight, {0, 1, 0}));
  EXPECT_EQ(view.environmentScale, 0.0f);
  EXPECT_EQ(pass.draws.at(0).pipeline.features >> shaders::kNeutralToneMappingBit & 1, 0);
}

TEST_F(Scene, RefusesBadLight) {
  EXPECT_TRUE(failsWith([&] { scene.addLight({.intensity = -1}); }, {"intensity"}));
  EXPECT_TRUE(failsWith([&] { scene.addLight({.direction = {0, 0, 0}}); }, {"direction"}));
  EXPECT_TRUE(failsWith([&] { scene.addLight({.outerConeAngle = 30}); }, {"cone"}));
  EXPECT_TRUE(failsWith([&] { scene.setExposure(-1); }, {"setExposure"}));
  EXPECT_TRUE(failsWith([&] { scene.setAmbientLight({0, -1, 0}); }, {"setAmbientLight"}));
  EXPECT_TRUE(scene.getRootNode()->getChildren().empty());
}

TEST_F(Scene, ClearLetsGoOfEverything) {
  const Ref<Mesh> mesh = scene.addCube()->getMesh();
  const Ref<OrbitCamera> camera = scene.addOrbitCamera();
  drawFrame();
  scene.clear();
  EXPECT_EQ(mesh->getReferenceCount(), 1);
  EXPECT_EQ(camera->getReferenceCount(), 1);
  EXPECT_EQ(drawFrame().drawCalls, 0);
}

}  // namespace
}  // namespace marsh::test
