#include <marshlight/device/timer.h>
#include <marshlight/scene/drawable_node.h>
#include <marshlight/scene/scene_manager.h>

#include "drivers/canvas.h"
#include "support/expect_error.h"

namespace marsh::test {
namespace {

class SceneHooks : public testing::Test {
 public:
  SceneHooks() { scene.addCamera({0, 0, 5}, {}, {.orthographic = true}); }

  Image renderScene() {
    driver.beginScene(kBlue);
    scene.drawAll();
    driver.endScene();
    return driver.readPixels();
  }

  Ref<Device> device = openDevice({.driver = DriverType::Software, .size = {64, 64}});
  VideoDriver& driver = device->getVideoDriver();
  SceneManager& scene = device->getSceneManager();
};

class Ticker : public Node {
 public:
  explicit Ticker(std::function<void(Ticker&, float)> tick) : tick_(std::move(tick)) { scheduleUpdate(); }
  using Node::scheduleUpdate;

 protected:
  void update(float seconds) override { tick_(*this, seconds); }

 private:
  std::function<void(Ticker&, float)> tick_;
};

/// A square that shows what the camera sees behind it.
class Pane : public DrawableNode {
 public:
  Pane() { material_->baseColorMap.texture = Texture::createRenderTarget({64, 64}); }
  [[nodiscard]] Box getLocalBounds() const override { return mesh_->getBounds(); }

 protected:
  void prepare(const PrepareContext& context) override {
    context.drawScene(material_->baseColorMap.texture, context.getView());
  }
  void draw(DrawContext& context) override { context.draw(*mesh_, *material_); }

 private:
  Ref<Mesh> mesh_ = Mesh::create(squareData());
  Ref<Material> material_ = unlit({1, 0, 1, 1});
};

TEST_F(SceneHooks, UpdatesRunInOrderAndMayChangeTheTree) {
  std::string log;
  const auto logs = [&](char letter) { return makeRef<Ticker>([&log, letter](Ticker&, float) { log += letter; }); };
  const Ref<Ticker> victim = logs('v');
  const Ref<Ticker> first = scene.add(logs('a'));
  scene.add(makeRef<Ticker>([&](Ticker& self, float seconds) {
    EXPECT_EQ(seconds, 0.25f);
    EXPECT_TRUE(failsWith([&] { scene.advance(1.0); }, {"already"}));
    victim->removeFromParent();
    self.removeFromParent();
    scene.add(logs('n'));
    log += 'b';
  }));
  scene.add(victim);
  scene.advance(0.25);
  EXPECT_EQ(log, "ab");
  first->scheduleUpdate(false);
  scene.add(victim);
  device->getTimer().setFixedStep(0.5);
  device->run();
  EXPECT_EQ(log, "abnv");
  EXPECT_EQ(scene.getTime(), 0.25 + device->getTimer().getTime());
}

TEST_F(SceneHooks, ANodeOfOnesOwnIsPreparedDrawnCulledAndNumbered) {
  const auto behind = scene.addMeshNode(Mesh::create(squareData()), unlit());
  behind->setPosition({1, 0, -1});
  const auto pane = scene.add(makeRef<Pane>());
  EXPECT_EQ(renderScene(), makeImage({64, 64}, [](int x, int) { return x < 32 ? kBlue : Color{255, 0, 255}; }));
  EXPECT_EQ(scene.computeTightBounds().min, glm::vec3(-1, -1, -1));

  pane->setPosition({-1.5f, 0, 0});
  const SurfaceImages images = scene.readSurfaces();
  EXPECT_EQ(scene.getRootNode()->findById(images.ids[0]), pane);
  EXPECT_EQ(scene.getRootNode()->findById(images.ids[63]), behind);
  EXPECT_EQ(images.ids[24], 0u);
  EXPECT_FLOAT_EQ(images.depth[63], 6.0f);

  pane->setPosition({-3, 0, 0});
  renderScene();
  EXPECT_EQ(scene.getCullingStatistics().culledOtherNodes, 1u);
  pane->removeFromParent();
  EXPECT_EQ(pane->getId(), 0u);
}

TEST_F(SceneHooks, WhatIsOutsideTheViewStillCastsItsShadow) {
  scene.addLight({.direction = {1, 0, -1}, .shadow = {.enabled = true, .resolution = 128}});
  scene.addMeshNode(Mesh::create(squareData()));
  for (const Ref<Node>& caster :
       {Ref<Node>(MeshNode::create(Mesh::create(squareData()))), Ref<Node>(makeRef<Pane>())}) {
    scene.add(caster)->setPosition({-4, 0, 3});
    const Image picture = renderScene();
    EXPECT_EQ(picture.getPixel(16, 32), kBlack);
    EXPECT_NE(picture.getPixel(48, 32), kBlack);
    EXPECT_EQ(driver.getStatistics().instances, 1u);
    caster->removeFromParent();
  }
}

TEST_F(SceneHooks, AMeshNodeThatIsASkyIsNeitherCulledNorFramed) {
  const auto sky = scene.addCube(
      {}, Material::create({.shading = Shading::Unlit, .doubleSided = true, .depthMode = DepthMode::Sky}));
  sky->setPosition({100, 0, 0});
  EXPECT_EQ(renderScene(), Image({64, 64}, kWhite));
  EXPECT_TRUE(scene.getBounds().isEmpty());
  EXPECT_TRUE(scene.computeTightBounds().isEmpty());
  sky->setVisible(false);
  EXPECT_EQ(renderScene(), Image({64, 64}, kBlue));
}

TEST_F(SceneHooks, CullingFollowsAnUpdatedMesh) {
  MeshData away = squareData();
  for (glm::vec3& position : away.positions) position.x += 10.0f;
  const auto node = scene.addMeshNode(Mesh::create(away), unlit());
  EXPECT_EQ(renderScene(), Image({64, 64}, kBlue));
  node->getMesh()->update(squareData());
  EXPECT_EQ(renderScene(), Image({64, 64}, kWhite));
}

}  // namespace
}  // namespace marsh::test
