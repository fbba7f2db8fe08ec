#include <gtest/gtest.h>
#include <marshlight/marshlight.h>

#include <atomic>
#include <future>
#include <thread>

#include "support/expect_error.h"
#include "support/scratch_folder.h"

namespace marsh::test {
namespace {

/// Reads ".tri" files: one triangle as wide as the file's first digit, with the image that the rest names.
class Loading : public testing::Test {
 protected:
  Loading() {
    assets.addModelFormat({.extensions = {"tri"}, .load = [this](ModelFile& file) { return loadTriangle(file); }});
    folder.write("a.tri", "1");
  }

  // The loading thread uses the members below.
  ~Loading() override { device = nullptr; }

  ModelData loadTriangle(ModelFile& file) {
    ++loads;
    if (whileLoading) whileLoading(file);
    const std::string text(file.getBytes().begin(), file.getBytes().end());
    if (text.empty() || text[0] < '1' || text[0] > '9') throw Error("it has no width");
    ModelData model{.meshes = {{.positions = {{0, 0, 0}, {text[0] - '0', 0, 0}, {0, 1, 0}}, .texCoords = {{}, {}, {}}}},
                    .materials = {{}},
                    .nodes = {{.name = "triangle", .parts = {{}}}}};
    if (text.size() > 1) {
      model.textures.push_back({.image = file.readImage(text.substr(1))});
      model.materials[0].baseColorMap = ModelData::Map();
    }
    return model;
  }

  void writeImage(std::string_view name, Color color, Size size = {1, 1}) const {
    savePng(Image(size, color), folder / name);
  }

  void runUntilDelivered() const {
    while (assets.getPendingCount() > 0) device->run();
  }

  static Ref<Mesh> getMesh(const Ref<ModelNode>& model) {
    return dynamic_cast<MeshNode&>(*model->findByName("triangle")).getMesh();
  }

  static Color getColor(const Ref<ModelNode>& model) {
    return model->getTextures().at(0).texture->getImage().getPixel(0, 0);
  }

  static constexpr Color kRed{255, 0, 0};
  static constexpr Color kBlue{0, 0, 255};

  ScratchFolder folder;
  std::string path = folder / "a.tri";
  std::vector<std::string> log;
  Ref<Device> device = createDevice({.driver = DriverType::Software,
                                     .size = {16, 16},
                                     .headless = true,
                                     .logSink = [this](LogLevel, std::string_view text) { log.emplace_back(text); }});
  SceneManager& scene = device->getSceneManager();
  AssetCache& assets = scene.getAssets();
  std::atomic<int> loads = 0;
  std::function<void(ModelFile&)> whileLoading;
};

TEST_F(Loading, AUsersFormatIsChosenByNameOrContentsBeforeOurs) {
  folder.write("B.TRI", "2");
  EXPECT_EQ(scene.addModel(folder / "B.TRI")->getBounds().max.x, 2.0f);
  folder.write("c.gltf", "3");
  EXPECT_TRUE(failsWith([&] { scene.addModel(folder / "c.gltf"); }, {"c.gltf", "not a glTF"}));
  assets.addModelFormat({.recognizes = [](auto bytes) { return bytes.size() == 1; },
                         .load = [this](ModelFile& file) { return loadTriangle(file); }});
  EXPECT_EQ(scene.addModel(folder / "c.gltf")->getBounds().max.x, 3.0f);
  EXPECT_TRUE(failsWith([&] { assets.addModelFormat({.extensions = {"x"}}); }, {"addModelFormat", "load"}));
}

TEST_F(Loading, AFailureNamesTheFileAndLeavesTheSceneAsItWas) {
  folder.write("a.tri", "?");
  folder.write("notes.txt", "\x01\x02 nothing known");
  folder.write("big.glb", "version https://git-lfs.github.com/spec/v1\n");
  folder.write("pack.zip", "PK\x03\x04 and the rest");
  EXPECT_TRUE(failsWith([&] { scene.addModel(folder / "pack.zip"); }, {"pack.zip", "archive", "mount"}));
  EXPECT_TRUE(failsWith([&] { scene.addModel(path); }, {"a.tri: it has no width"}));
  EXPECT_TRUE(failsWith([&] { scene.addModel(folder / "notes.txt"); }, {"notes.txt", "not a model", "obj", "glb"}));
  EXPECT_TRUE(failsWith([&] { scene.addModel(folder / "big.glb"); }, {"big.glb", "Git LFS"}));
  EXPECT_TRUE(scene.getRootNode()->getChildren().empty());
}

TEST_F(Loading, LightsThatKeepTheStudioLeaveHalfOfItAlsoOnceSaved) {
  scene.add(ModelNode::create({.nodes = {{.light = 0}}, .lights = {{.keepsStudio = true}}}));
  EXPECT_EQ(scene.getEnvironmentIntensity(), 0.5f);
  scene.saveScene(folder / "lit.glb");
  scene.clear();
  scene.addModel(folder / "lit.glb");
  EXPECT_EQ(scene.getEnvironmentIntensity(), 0.5f);
  scene.addLight();
  EXPECT_EQ(scene.getEnvironmentIntensity(), 0.0f);
}

TEST_F(Loading, InstancesShareMeshesButNotMaterials) {
  const Ref<ModelNode> first = scene.addModel(path);
  first->getMaterials()[0]->roughness = 0.125f;
  const Ref<ModelNode> second = scene.addModel(path);
  EXPECT_EQ(loads, 1);
  EXPECT_EQ(getMesh(first), getMesh(second));
  EXPECT_EQ(second->getMaterials()[0]->roughness, 0.5f);
  EXPECT_EQ(first->clone()->getMaterials()[0], first->getMaterials()[0]);
  assets.clear();
  EXPECT_NE(getMesh(scene.addModel(path)), getMesh(first));
}

TEST_F(Loading, AModelIsFreedWithItsLastInstance) {
  const Ref<Mesh> mesh = getMesh(assets.loadModel(path));
  EXPECT_EQ(mesh->getReferenceCount(), 1U);
}

TEST_F(Loading, AnEditedMeshIsNotHandedOutAgain) {
  getMesh(scene.addModel(path))->update({.positions = {{0, 0, 0}, {7, 0, 0}, {0, 1, 0}}});
  EXPECT_EQ(scene.addModel(path)->getBounds().max.x, 1.0f);
}

TEST_F(Loading, AChangedFileIsReadAgainEvenWithTheSameSizeAndTime) {
  scene.addModel(path);
  const auto time = std::filesystem::last_write_time(toDiskPath(path));
  folder.write("a.tri", "5");
  std::filesystem::last_write_time(toDiskPath(path), time);
  EXPECT_EQ(scene.addModel(path)->getBounds().max.x, 5.0f);

  device->getFileSystem().addMemoryFile("m.tri", {'1'});
  scene.addModel("m.tri");
  device->getFileSystem().addMemoryFile("m.tri", {'4'});
  EXPECT_EQ(scene.addModel("m.tri")->getBounds().max.x, 4.0f);
}

TEST_F(Loading, AnImageThatAppearsOrChangesIsNoticed) {
  folder.write("a.tri", "1skin.png");
  EXPECT_EQ(getColor(scene.addModel(path)), (Color{255, 255, 255}));
  scene.addModel(path);
  ASSERT_EQ(log.size(), 1U);
  EXPECT_NE(log[0].find("skin.png"), std::string::npos);
  writeImage("SKIN.png", kRed);
  EXPECT_EQ(getColor(scene.addModel(path)), kRed);
  writeImage("SKIN.png", kBlue);
  EXPECT_EQ(getColor(scene.addModel(path)), kBlue);
  scene.addModel(path);
  EXPECT_EQ(loads, 3);
}

TEST_F(Loading, TexturesAreSharedAndSpareOnesAreBounded) {
  writeImage("held.png", kRed);
  writeImage("spare.png", kRed);
  writeImage("large.png", kRed, {4096, 4096});
  const Ref<Texture> held = assets.loadTexture(folder / "held.png");
  const Ref<Texture> spare = assets.loadTexture(folder / "spare.png");
  EXPECT_EQ(assets.loadTexture(folder / "held.png"), held);
  writeImage("spare.png", kBlue);
  EXPECT_EQ(assets.loadTexture(folder / "spare.png")->getImage().getPixel(0, 0), kBlue);
  EXPECT_EQ(spare->getReferenceCount(), 1U);

  assets.loadTexture(folder / "large.png");
  device->run();
  EXPECT_EQ(assets.getTextureCount(), 2U) << "the spare one goes, and the latest stays";
  EXPECT_EQ(assets.loadTexture(folder / "held.png"), held);
  device->run();
  EXPECT_EQ(assets.getTextureCount(), 1U);
  EXPECT_TRUE(failsWith([&] { assets.loadTexture(folder / "none.png"); }, {"none.png", "no such file"}));
}

TEST_F(Loading, FramesGoOnWhileAModelLoads) {
  std::promise<void> mayFinish;
  whileLoading = [finish = mayFinish.get_future().share()](ModelFile& file) {
    file.reportProgress(0.5);
    file.reportProgress(0.25);
    file.warn("it is thin");
    finish.wait();
  };
  int calls = 0;
  const Ref<BackgroundLoad> load = scene.addModelInBackground(path, [&, own = std::this_thread::get_id()](auto& done) {
    EXPECT_EQ(std::this_thread::get_id(), own);
    EXPECT_EQ(done.getModel()->getParent(), scene.getRootNode().get());
    ++calls;
  });
  while (load->getProgress() == 0.0) device->run();
  EXPECT_EQ(load->getProgress(), 0.25);
  EXPECT_FALSE(load->isDone());
  EXPECT_TRUE(scene.getRootNode()->getChildren().empty());
  mayFinish.set_value();
  runUntilDelivered();
  device->run();
  EXPECT_EQ(calls, 1);
  EXPECT_EQ(load->getProgress(), 1.0);
  EXPECT_EQ(log, std::vector{path + ": it is thin"});
  EXPECT_EQ(getMesh(scene.addModel(path)), getMesh(load->getModel()));
}

TEST_F(Loading, BackgroundLoadsEndInOrderAndReportFailures) {
  writeImage("a.png", kRed);
  std::vector<std::string> ends;
  const auto note = [&](BackgroundLoad& load) { ends.emplace_back(load.getError().empty() ? "ok" : "failed"); };
  scene.addModelInBackground(folder / "none.tri", note);
  const Ref<BackgroundLoad> texture = assets.loadTextureInBackground(folder / "a.png", note);
  const Ref<BackgroundLoad> unwatched = scene.addModelInBackground(folder / "other.tri");
  EXPECT_EQ(texture->getTexture(), assets.loadTexture(folder / "a.png"));
  EXPECT_TRUE(failsWith([&] { texture->getModel(); }, {"getModel", "texture"}));
  EXPECT_TRUE(failsWith([&] { unwatched->getModel(); }, {"other.tri", "no such file"}));
  scene.finishLoading();
  EXPECT_EQ(ends, (std::vector<std::string>{"failed", "ok"}));
  EXPECT_EQ(log, std::vector{unwatched->getError()});

  whileLoading = [](ModelFile&) { throw std::out_of_range("a fault of the loader"); };
  EXPECT_EQ(assets.loadModelInBackground(path)->getError(), path + ": a fault of the loader");
}

TEST_F(Loading, ALoadThatWaitedDoesNotHideANewerFormat) {
  std::promise<void> mayFinish;
  whileLoading = [finish = mayFinish.get_future().share()](ModelFile&) { finish.wait(); };
  folder.write("b.tri", "2");
  scene.addModelInBackground(path);
  scene.addModelInBackground(folder / "b.tri");
  assets.addModelFormat({.extensions = {"tri"}, .load = [](ModelFile&) -> ModelData { throw Error("the new one"); }});
  mayFinish.set_value();
  scene.finishLoading();
  EXPECT_EQ(scene.getRootNode()->getChildren().size(), 2U);
  EXPECT_TRUE(failsWith([&] { scene.addModel(folder / "b.tri"); }, {"the new one"}));
}

TEST_F(Loading, AFrameThatHasSpentItsTimeHandsOverNoMore) {
  scene.addModelInBackground(path, [](auto&) { std::this_thread::sleep_for(std::chrono::milliseconds(40)); });
  EXPECT_EQ(scene.addModelInBackground(path)->getError(), "");
  device->run();
  EXPECT_EQ(assets.getPendingCount(), 1U);
  runUntilDelivered();
  EXPECT_EQ(scene.getRootNode()->getChildren().size(), 2U);
}

TEST_F(Loading, LoadsOfOneFileThatOverlapShareIt) {
  std::promise<void> mayFinish;
  whileLoading = [this, finish = mayFinish.get_future().share()](ModelFile& file) {
    if (loads > 1) return;
    file.reportProgress(0.5);
    finish.wait();
  };
  const Ref<BackgroundLoad> load = assets.loadModelInBackground(path);
  while (load->getProgress() == 0.0) device->run();
  const Ref<ModelNode> model = scene.addModel(path);
  mayFinish.set_value();
  EXPECT_EQ(getMesh(load->getModel()), getMesh(model));
  EXPECT_EQ(loads, 2);
}

TEST_F(Loading, CancellingOrClosingTheDeviceEndsALoad) {
  whileLoading = [](ModelFile& file) {
    for (;; std::this_thread::yield()) file.reportProgress(0.1);
  };
  const Ref<BackgroundLoad> first = scene.addModelInBackground(path, [](auto&) { ADD_FAILURE(); });
  while (loads == 0) device->run();
  first->cancel();
  EXPECT_EQ(first->getError(), path + ": the load was cancelled");
  runUntilDelivered();
  EXPECT_TRUE(scene.getRootNode()->getChildren().empty());

  const Ref<BackgroundLoad> running = scene.addModelInBackground(path);
  const Ref<BackgroundLoad> waiting = scene.addModelInBackground(path);
  device = nullptr;
  EXPECT_TRUE(running->isDone());
  EXPECT_TRUE(failsWith([&] { waiting->getModel(); }, {"cancelled"}));
}

TEST_F(Loading, ClearingTheSceneDropsTheModelsThatWereToJoinIt) {
  scene.addModelInBackground(path);
  const Ref<BackgroundLoad> other = assets.loadModelInBackground(path);
  scene.clear();
  runUntilDelivered();
  EXPECT_TRUE(scene.getRootNode()->getChildren().empty());
  EXPECT_EQ(other->getError(), "");
}

}  // namespace
}  // namespace marsh::test
