#include <marshlight/scene/instanced_mesh_node.h>
#include <marshlight/scene/scene_manager.h>

#include "animation/small_rig.h"
#include "drivers/canvas.h"
#include "support/allocations.h"
#include "support/drawn_corners.h"
#include "support/psnr.h"

namespace marsh::test {
namespace {

class AnimatedPictures : public Canvas {
 protected:
  AnimatedPictures() {
    scene.addCamera({0, 0, 12});
    scene.setToneMapping(ToneMapping::None);
    scene.addLight({.direction = {0.3f, -0.4f, -1}, .shadow = {.enabled = true, .resolution = 256}});
  }

  Image drawScene() {
    driver.beginScene(kBlack);
    scene.drawAll();
    driver.endScene();
    return driver.readPixels();
  }

  SceneManager& scene = device->getSceneManager();
};

TEST_P(AnimatedPictures, ClonesLookLikeMeshesPosedOnTheCpu) {
  const Ref<ModelNode> original = ModelNode::create(makeSmallRig());
  original->getMaterials()[0]->castsShadows = false;
  const Ref<Node> group = scene.add(Node::create());
  for (std::size_t clip = 0; clip < 3; ++clip) {
    const Ref<ModelNode> model = original->clone();
    model->setPosition({3.0f * clip - 4.5f, 2.6f - 2.7f * clip, 0});
    model->showAnimationAt(clip, 0.3);
    model->setMorphWeight("wide", 0.2f * clip);
    group->addChild(model);
  }
  // Its faces must turn with it.
  group->getChildren().back()->findByName("root")->setScale({-1, 1, 1});
  const Image posed = drawScene();

  group->removeFromParent();
  const Ref<Material> material = original->getMaterials()[0];
  material->doubleSided = true;
  scene.addMeshNode(Mesh::create({.positions = listDrawnCorners(*group)}), material);
  EXPECT_GT(psnr(posed, drawScene()), 45.0);
  EXPECT_LT(psnr(posed, filled(kBlack)), 15.0);
}

TEST_P(AnimatedPictures, InstancesLookLikeMeshNodesAndCastShadowsFromOutside) {
  scene.addCube({.size = {20, 20, 0.1f}})->setPosition({0, 0, -2});
  const Image empty = drawScene();
  const Ref<InstancedMeshNode> node = scene.add(InstancedMeshNode::create(createCubeMesh()));
  const std::vector<glm::vec3> places = {{-4, 4, 6}, {30, -30, 0}, {2, 1, 0}, {-1, -2, 1}};
  // Half a turn, so that the light comes from another side in the node's space.
  node->setRotation({0, 0, 0, 1});
  const auto toLocal = [](const glm::vec3& place) { return makeTransform({-place.x, -place.y, place.z}); };
  node->addInstance(toLocal(places[0]));
  // With this one, the node's box reaches into the view, so each instance is culled on its own.
  node->addInstance(toLocal(places[1]));
  EXPECT_LT(psnr(drawScene(), empty), 35.0);
  EXPECT_EQ(driver.getStatistics().instances, 1U);
  node->addInstance(toLocal(places[2]), {1, 0, 0, 1});
  node->addInstance(toLocal(places[3]), {0, 0, 1, 1});
  const Image instanced = drawScene();

  node->removeFromParent();
  for (std::size_t i = 0; i < places.size(); ++i) {
    scene.addCube({}, Material::create({.baseColor = node->getInstanceColors()[i]}))->setPosition(places[i]);
  }
  EXPECT_GT(psnr(instanced, drawScene()), 45.0);
}

MARSHLIGHT_ON_EVERY_DRIVER(AnimatedPictures);

TEST(AnimatedFrames, AllocateNothing) {
  const Ref<Device> device = openDevice({.driver = DriverType::Null, .size = {64, 64}});
  SceneManager& scene = device->getSceneManager();
  const Ref<ModelNode> model = scene.add(ModelNode::create(makeSmallRig()));
  const Ref<InstancedMeshNode> cubes = scene.add(InstancedMeshNode::create(createCubeMesh()));
  const std::vector transforms(1000, makeTransform({0, 1, 0}));
  scene.addCamera({0, 0, 30});
  int laps = 0;
  model->playAnimation("slide");
  model->playAnimation("grow", {.fade = 5, .startTime = 0.01, .onEnd = [&] { ++laps; }});
  std::size_t allocations = 0;
  for (int frame = 0; frame < 100; ++frame) {
    if (frame == 5) allocations = getAllocationCount();
    scene.advance(0.1);
    cubes->setInstances(transforms);
    device->getVideoDriver().beginScene();
    scene.drawAll();
    device->getVideoDriver().endScene();
  }
  EXPECT_EQ(getAllocationCount(), allocations);
  EXPECT_EQ(laps, 5);
}

}  // namespace
}  // namespace marsh::test
