#include <marshlight/factory/create_device.h>
#include <marshlight/scene/scene_manager.h>

#include "program_test.h"

namespace marsh::test {
namespace {

using Convert = ProgramTest;

TEST_F(Convert, WritesAFileThatLooksTheSameAndStaysTheSame) {
  EXPECT_TRUE(run({"convert", "model.gltf", "one.GLB"}).is(0));
  EXPECT_TRUE(run({"convert", "one.GLB", "two.glb", "--threads", "1"}).is(0));
  EXPECT_TRUE(read("one.GLB") == read("two.glb"));
  EXPECT_EQ(read("two.glb").find("model.gltf"), std::string::npos);
  for (const Command& flags : {Command{"--size", "64x48"}, Command{"--size", "64x48", "--camera", "1"}}) {
    const auto renderFile = [&](const char* file) {
      Command command = flags;
      command.emplace_back(file);
      return render(command);
    };
    EXPECT_EQ(renderFile("two.glb"), renderFile("model.gltf"));
  }
}

TEST_F(Convert, RefusesAnOutputThatIsAnInputOrIsNoGlb) {
  EXPECT_TRUE(run({"convert", "model.gltf"}).is(2, {"IN and OUT.glb"}));
  EXPECT_TRUE(run({"convert", "model.gltf", "out.obj"}).is(2, {"out.obj", ".glb"}));
  EXPECT_TRUE(run({"convert", "model.gltf", "a.glb", "b.glb"}).is(2, {"b.glb"}));
  EXPECT_TRUE(run({"convert", "absent.obj", "a.glb"}).is(1, {"absent.obj"}));
  folder.write("text.glb", kSmallModel);
  EXPECT_TRUE(run({"convert", "text.glb", "./text.glb"}).is(1, {"overwrite the input"}));
  EXPECT_EQ(read("text.glb"), kSmallModel);
}

TEST_F(Convert, ASavedScenesSettingsApplyUnlessAFlagSaysOtherwise) {
  const Ref<Device> device = createDevice({.driver = DriverType::Null, .headless = true});
  SceneManager& scene = device->getSceneManager();
  scene.addCube({}, Material::create({.shading = Shading::Lambert}));
  scene.addCube({.size = glm::vec3(9.0f)})->setVisible(false);
  scene.addCamera({0, 0, 5}, {0, 0, 9});
  scene.setEnvironmentIntensity(0.0f);
  scene.setAmbientLight({1, 0, 0});
  scene.setExposure(0.5f);
  scene.setToneMapping(ToneMapping::None);
  scene.saveScene(folder / "scene.glb");

  EXPECT_TRUE(isNear(render({"scene.glb", "--size", "16x16"}).getPixel(8, 8), Color::fromLinear({0.5f, 0, 0, 1}), 1));
  EXPECT_EQ(render({"scene.glb", "--size", "16x16", "--exposure", "2"}).getPixel(8, 8), (Color{255, 0, 0}));
  EXPECT_NE(run({"info", "scene.glb"}).out.find("triangles   12\n"), std::string::npos);
  EXPECT_TRUE(run({"convert", "scene.glb", "bright.glb", "--exposure", "2"}).is(0));
  EXPECT_EQ(render({"bright.glb", "--size", "16x16"}).getPixel(8, 8), (Color{255, 0, 0}));
}

TEST_F(Convert, RenderWritesJpegToo) {
  EXPECT_TRUE(run({"render", "model.gltf", "--size", "64x48", "-o", "out.jpg"}).is(0));
  EXPECT_TRUE(read("out.jpg").starts_with("\xff\xd8"));
  EXPECT_GT(psnr(loadImage(FileSystem(), folder / "out.jpg"), render({"model.gltf", "--size", "64x48"})), 30.0);
}

}  // namespace
}  // namespace marsh::test
