#include <marshlight/assets/glb_writer.h>

#include "saving/scenes.h"

namespace marsh::test {
namespace {

/// Draws two copies of a cube.
class Twins : public DrawableNode {
 public:
  void visitMeshes(const MeshVisitor& visit) const override {
    for (const float x : {-1.0f, 1.0f}) {
      visit({*mesh_, material_.get(), glm::mat4x3(getWorldTransform() * glm::mat4(makeTransform({x, 0, 0})))});
    }
  }

 protected:
  void draw(DrawContext& context) override {
    visitMeshes(
        [&](const MeshPlacement& each) { context.drawInWorld(each.mesh, *each.material, {&each.transform, 1}); });
  }

 private:
  Ref<Mesh> mesh_ = createCubeMesh();
  Ref<Material> material_ = Material::create();
};

template <class Kind>
Kind& find(const Ref<ModelNode>& model, std::string_view name) {
  return dynamic_cast<Kind&>(*model->findByName(name));
}

TEST_F(Saving, GivesBackTheSamePicture) {
  addEverything(first.scene);
  const Ref<ModelNode> model = saveAndLoad();
  EXPECT_TRUE(isNear(second.draw(), first.draw(), 1));
  EXPECT_EQ(first.warnings, std::vector<std::string>());
  EXPECT_EQ(second.warnings, std::vector<std::string>());

  dynamic_cast<ModelNode&>(*first.scene.getRootNode()->findByName("robot")).showAnimationAt(0, 0.9);
  const Image before = second.draw();
  model->showAnimationAt(0, 0.9);
  EXPECT_TRUE(isNear(second.draw(), first.draw(), 1));
  EXPECT_NE(second.draw(), before);
}

TEST_F(Saving, WhatWasLoadedGivesTheSameBytes) {
  addEverything(first.scene);
  saveAndLoad();
  first.scene.saveScene(folder / "twice.glb");
  second.scene.saveScene(folder / "again.glb");
  EXPECT_TRUE(read("twice.glb") == read("scene.glb"));
  EXPECT_TRUE(read("again.glb") == read("scene.glb"));
}

TEST_F(Saving, StoresWhatIsSharedOnce) {
  const Ref<Material> material = Material::create();
  material->baseColorMap = material->emissiveMap = {Texture::create(Image({8, 8}, {1, 2, 3}))};
  for (int i = 0; i < 3; ++i) first.scene.addSphere({}, material)->setName(std::to_string(i));
  const Ref<ModelNode> model = saveAndLoad();
  EXPECT_EQ(model->getChildren().size(), 3U);
  EXPECT_EQ(model->getTextures().size(), 1U);
  EXPECT_EQ(model->getMaterials().size(), 1U);
  EXPECT_EQ(find<MeshNode>(model, "0").getMesh(), find<MeshNode>(model, "2").getMesh());
}

TEST_F(Saving, KeepsTheLookOfUntidyData) {
  const Ref<ModelNode> source = first.scene.add(ModelNode::create(makeUntidyModel()));
  first.scene.addCamera({0, 0, 4});
  const Ref<ModelNode> model = saveAndLoad();
  EXPECT_TRUE(isNear(second.draw(), first.draw(), 1));
  for (const double seconds : {0.0, 0.25, 0.5, 0.75}) {
    source->showAnimationAt(0, seconds);
    model->showAnimationAt(0, seconds);
    EXPECT_TRUE(isNear(second.draw(), first.draw(), 1)) << seconds;
  }
  EXPECT_EQ(model->getAnimations().at(1).duration, 3.0f);
  ASSERT_EQ(first.warnings.size(), 2U);
  EXPECT_NE(first.warnings[0].find("not UTF-8"), std::string::npos);
  EXPECT_NE(first.warnings[1].find("not finite"), std::string::npos);
}

TEST_F(Saving, KeepsNamesAsText) {
  const std::string awkward("\"},{\\ \n\t\x1b żółw\0end", 21);
  first.scene.addCube()->setName(awkward);
  first.scene.addCube()->setName("caf\xe9");
  const Ref<ModelNode> model = saveAndLoad();
  EXPECT_EQ(model->getChildren()[0]->getName(), awkward);
  EXPECT_EQ(model->getChildren()[1]->getName(), "caf\xef\xbf\xbd");
}

TEST_F(Saving, WarnsOnceOfEachThingThatIsCode) {
  first.scene.add(makeRef<Twins>())->setName("twins");
  const Ref<Material> screen = Material::create();
  screen->name = "screen";
  screen->baseColorMap = screen->emissiveMap = {Texture::createRenderTarget({4, 4})};
  first.scene.addCube({}, screen)->setVisible(false);
  first.scene.add(ParticleSystemNode::create({.affectors = {[](std::span<Particle>, float) {}}}))->setName("smoke");
  first.scene.addOrbitCamera()->setName("orbit");
  first.scene.getRootNode()->findByName("twins")->setScale(2);
  saveAndLoad();
  EXPECT_TRUE(isNear(second.draw(), first.draw(), 1));
  EXPECT_EQ(first.warnings.size(), 4U);
  for (const char* name : {"\"twins\"", "\"screen\"", "\"smoke\"", "\"orbit\""}) {
    const auto names = [&](const std::string& warning) { return warning.find(name) != std::string::npos; };
    EXPECT_EQ(std::ranges::count_if(first.warnings, names), 1) << name;
  }
}

TEST_F(Saving, KeepsAnActiveCameraFromOutsideAndAMovedRoot) {
  first.scene.addCube();
  first.scene.getRootNode()->setScale({2, 1, 1});
  first.scene.addCamera({2, 2, 3})->removeFromParent();
  saveAndLoad();
  EXPECT_TRUE(isNear(second.draw(), first.draw(), 1));
}

TEST_F(Saving, GivesEachCloneItsOwnPoseAndClips) {
  const Ref<ModelNode> arm = first.scene.add(ModelNode::create(makeArm()));
  const Ref<ModelNode> mirrored = first.scene.add(arm->clone());
  mirrored->getAnimatedMeshes()[0]->setMaterial(0, Material::create());
  mirrored->setPosition({1, 0, 0});
  mirrored->setScale({-1, 1, 1});
  mirrored->showAnimationAt(0, 1.0);
  first.scene.addCamera({0.1f, 0.2f, 3});
  const Ref<ModelNode> model = saveAndLoad();
  EXPECT_TRUE(isNear(second.draw(), first.draw(), 1));
  ASSERT_EQ(model->getAnimations().size(), 2U);
  EXPECT_EQ(model->getAnimatedMeshes()[0]->getParts()[0].mesh, model->getAnimatedMeshes()[1]->getParts()[0].mesh);
  arm->showAnimationAt(0, 0.5);
  model->showAnimationAt(0, 0.5);
  EXPECT_TRUE(isNear(second.draw(), first.draw(), 1));
}

TEST_F(Saving, OfOneNodeLeavesOutTheSettingsButKeepsItsLights) {
  const Ref<Node> lamp = first.scene.addCube();
  lamp->setName("lamp");
  lamp->setPosition({1, 2, 3});
  lamp->addChild(LightNode::create({.intensity = 90'000}));
  first.scene.addSphere();
  first.scene.saveNode(lamp, folder / "lamp.glb");
  second.scene.setExposure(4);
  const Ref<ModelNode> model = second.scene.loadScene(folder / "lamp.glb");
  EXPECT_EQ(second.scene.getExposure(), 4);
  ASSERT_EQ(model->getChildren().size(), 1U);
  EXPECT_EQ(model->findByName("lamp")->getPosition(), glm::vec3(1, 2, 3));
  EXPECT_EQ(model->getLights().at(0)->getLight().intensity, 90'000);
}

TEST_F(Saving, OfASkinWithoutItsJointsKeepsThePose) {
  const Ref<ModelNode> arm = first.scene.add(ModelNode::create(makeArm()));
  arm->showAnimationAt(0, 1.0);
  first.scene.saveNode(arm->findByName("arm"), folder / "arm.glb");
  second.scene.addModel(folder / "arm.glb");
  second.scene.setActiveCamera(first.scene.addCamera({0.1f, 0.2f, 2}));
  EXPECT_TRUE(isNear(second.draw(), first.draw(), 1));
  EXPECT_EQ(first.warnings.size(), 1U);
}

TEST_F(Saving, KeepsAJpegFileOnlyWhileItHoldsTheSamePixels) {
  const Image photo = makeImage({64, 64}, [](int x, int y) { return Color::fromRgb(0x9e3779U * (x * 64 + y)); });
  const std::vector<std::uint8_t> jpeg = encodeJpeg(photo);
  const auto holdsJpeg = [&](const std::vector<std::uint8_t>& file) {
    return !std::ranges::search(file, jpeg).empty();
  };
  ModelData data = makeArm();
  data.textures = {{"photo", decodeImage(jpeg, "photo"), jpeg}};
  data.materials[0].baseColorMap = ModelData::Map();
  writeFile(folder / "photo.glb", encodeGlb(data));
  first.scene.addModel(folder / "photo.glb");
  EXPECT_EQ(saveAndLoad()->getTextures().at(0).name, "photo");
  EXPECT_TRUE(holdsJpeg(read("scene.glb")));

  data.textures[0].image.setPixel(0, 0, {1, 2, 3, 4});
  EXPECT_FALSE(holdsJpeg(encodeGlb(data)));
}

TEST_F(Saving, StoresMostlyZeroTargetsAndWeightsSparsely) {
  constexpr std::size_t kFrames = 200;
  ModelData data{.meshes = {createSphereMesh()->getData()}, .materials = {{}}, .nodes = {{.parts = {{0, 0}}}}};
  const std::size_t plainSize = encodeGlb(data).size();
  ModelData::Channel channel{.property = ModelData::Channel::Property::MorphWeights};
  MeshData& mesh = data.meshes[0];
  for (std::size_t frame = 0; frame < kFrames; ++frame) {
    mesh.morphTargets.push_back({.positions = std::vector(mesh.positions.size(), glm::vec3(0))});
    mesh.morphTargets.back().positions[frame] = {0, 0, 1};
    channel.times.push_back(static_cast<float>(frame));
    channel.values.push_back(1);
    channel.keyTargets.push_back(static_cast<std::uint32_t>(frame));
  }
  data.animations = {{.channels = {channel}}};
  const Ref<ModelNode> source = first.scene.add(ModelNode::create(data));
  const Ref<ModelNode> model = saveAndLoad();
  EXPECT_LT(read("scene.glb").size(), plainSize + kFrames * 400);
  const Image rest = first.draw();
  source->showAnimationAt(0, 150.25);
  model->showAnimationAt(0, 150.25);
  EXPECT_NE(first.draw(), rest);
  second.scene.setActiveCamera(first.scene.addCamera({3, 1, 1}));
  EXPECT_EQ(second.draw(), first.draw());
}

TEST_F(Saving, ThatFailsLeavesTheOldFileWhole) {
  folder.write("scene.glb", "old");
  const Ref<Material> broken = Material::create({.roughness = NAN});
  broken->name = "rust";
  first.scene.addCube({}, broken);
  EXPECT_TRUE(failsWith([&] { first.scene.saveScene(folder / "scene.glb"); }, {"scene.glb", "rust", "not finite"}));
  EXPECT_EQ(read("scene.glb"), toBytes("old"));
  broken->roughness = 1;
  EXPECT_TRUE(failsWith([&] { first.scene.saveScene(folder / "scene.obj"); }, {"scene.obj", ".glb"}));
  EXPECT_TRUE(failsWith([&] { first.scene.saveScene(folder / "absent/scene.glb"); }, {"absent"}));
  EXPECT_TRUE(failsWith([&] { first.scene.saveNode(nullptr, folder / "scene.glb"); }, {"saveNode", "null"}));
}

}  // namespace
}  // namespace marsh::test
