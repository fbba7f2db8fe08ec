#include <gtest/gtest.h>
#include <marshlight/marshlight.h>

#include "support/allocations.h"

namespace marsh::test {
namespace {

TEST(SceneMemory, AMeshNodeTakesAtMost300Bytes) {
  for (const std::size_t count : {65'537, 100'000}) {
    const Ref<Device> device = createDevice({.driver = DriverType::Null, .headless = true});
    const std::size_t before = getHeapBytes();
    for (std::size_t cube = 0; cube < count; ++cube) device->getSceneManager().addCube();
    EXPECT_FALSE(device->getSceneManager().getBounds().isEmpty());
    EXPECT_GT(getHeapBytes() - before, count * sizeof(MeshNode));
    EXPECT_LE(getHeapBytes() - before, count * 300);
  }
}

TEST(SceneMemory, ASteadyFrameAllocatesNothing) {
  const Ref<Device> device = createDevice({.driver = DriverType::Null, .headless = true, .threads = 2});
  SceneManager& scene = device->getSceneManager();
  const Ref<Material> glass = Material::create({.alphaMode = AlphaMode::Blend});
  const Ref<Node> group = Node::create();
  scene.getRootNode()->addChild(group);
  for (int cube = 0; cube < 20'000; ++cube) group->addChild(scene.addCube({}, cube % 10 == 0 ? glass : nullptr));
  const Ref<LightNode> lamp = scene.addLight({.type = LightType::Point, .range = 5});
  scene.addOrbitCamera()->setDistance(60);

  const auto playFrame = [&](int frame) {
    device->run();
    int index = 0;
    for (const Ref<Node>& cube : group->getChildren()) {
      cube->setPosition({index % 200 - 100, frame % 3, index / 200 - 50});
      cube->setVisible(++index % 7 != frame % 3);
    }
    group->setRotation(glm::angleAxis(static_cast<float>(frame % 3), glm::vec3(0, 1, 0)));
    lamp->setPosition({frame % 3 * 500, 0, 0});
    device->getVideoDriver().beginScene();
    scene.drawAll();
    device->getVideoDriver().endScene();
  };
  for (int frame = 0; frame < 3; ++frame) playFrame(frame);
  const std::size_t before = getAllocationCount();
  for (int frame = 3; frame < 12; ++frame) playFrame(frame);
  EXPECT_EQ(getAllocationCount(), before);
  EXPECT_GT(scene.getCullingStatistics().drawnMeshNodes, 1000);
  EXPECT_GT(scene.getCullingStatistics().culledMeshNodes, 1000);
}

}  // namespace
}  // namespace marsh::test
