#include <marshlight/assets/image_io.h>
#include <marshlight/core/error.h>
#include <marshlight/io/file_system.h>
#include <marshlight/scene/scene_manager.h>

#include <filesystem>

#include "drivers/scenes.h"
#include "support/build_folder.h"

namespace marsh::test {
namespace {

Tolerance measure(const Image& a, const Image& b) {
  Tolerance found;
  for (std::size_t index = 0; index < a.getPixels().size(); ++index) {
    const int step = distance(a.getPixels()[index], b.getPixels()[index]);
    found.mean += step / static_cast<double>(a.getPixels().size());
    found.maximum = std::max(found.maximum, step);
  }
  return found;
}

std::string getGoldenPath(std::string_view name) {
  return MARSHLIGHT_GOLDEN "/" + std::string(name) + ".png";
}

using Golden = testing::TestWithParam<Scene>;

TEST_P(Golden, IsWhatEveryDriverDraws) {
  const Scene& scene = GetParam();
  for (const DriverType type : {DriverType::Software, DriverType::OpenGL, DriverType::Vulkan}) {
    const std::string driver(toString(type));
    const Image picture =
        render(scene, openDevice({.driver = type, .size = {1, 1}})->getVideoDriver(), scene.goldenSize);
    if (type == DriverType::Software && std::getenv("MARSHLIGHT_WRITE_GOLDEN"))
      savePng(picture, getGoldenPath(scene.name));
    const Image golden = loadImage(FileSystem(), getGoldenPath(scene.name));
    ASSERT_EQ(picture.getSize(), golden.getSize());
    const Tolerance found = measure(picture, golden);
    RecordProperty(driver, std::to_string(found.mean) + " " + std::to_string(found.maximum));
    if (found.mean <= scene.tolerance.mean && found.maximum <= scene.tolerance.maximum) continue;
    const std::string path = inBuildFolder("tests/drivers/" + driver + "-" + scene.name + ".png");
    savePng(picture, path);
    ADD_FAILURE() << path << " differs by " << found.mean << " on average and by " << found.maximum << " at most";
  }
}

INSTANTIATE_TEST_SUITE_P(Shaded, Golden, testing::ValuesIn(listShadedScenes()), testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(Pitfalls, Golden, testing::ValuesIn(listPitfallScenes()), testing::PrintToStringParamName());

TEST(GoldenImages, ShowWhatTheirScenesMean) {
  const auto load = [](const char* name) { return loadImage(FileSystem(), getGoldenPath(name)); };
  const auto line = [](int x, int y) { return y == 8 && x >= 200 && x <= 300 ? kWhite : kDefaultBackground; };
  EXPECT_TRUE(isNear(load("lineOf101Pixels"), makeImage({320, 16}, line), 0));
  EXPECT_EQ(load("targetWithRedCorner").getPixel(16, 32), kRed);
  EXPECT_EQ(countPixels(load("sprites20000"), kGreen), 19999 + 16 * 32);
}

/// The scenes at a larger size, and samples, whose pictures are not ours to keep.
class Agreement : public testing::TestWithParam<Scene> {
 public:
  static std::vector<Scene> listScenes() {
    std::vector<Scene> scenes = listShadedScenes();
    scenes.insert(scenes.end(), {{"helmet"}, {"fox"}});
    return scenes;
  }

  void SetUp() override {
    if (!GetParam().draw && !std::filesystem::exists(getModelPath())) GTEST_SKIP() << getModelPath() << " is absent";
  }

  static std::string getModelPath() {
    return GetParam().name == std::string_view("fox") ? MARSHLIGHT_SAMPLES "/models/Fox.glb"
                                                      : MARSHLIGHT_SAMPLES "/models/FlightHelmet/FlightHelmet.gltf";
  }

  static Image render(Device& device, int msaa = 1) {
    VideoDriver& driver = device.getVideoDriver();
    driver.setMsaa(msaa);
    device.getSceneManager().clear();
    if (GetParam().draw) return test::render(GetParam(), driver, kSize);
    driver.resize(kSize);
    driver.beginScene();
    device.getSceneManager().addModel(getModelPath());
    device.getSceneManager().drawAll();
    driver.endScene();
    return driver.readPixels();
  }

  static constexpr Size kSize{403, 397};
};

TEST_P(Agreement, SoftwareMatchesOpenGLAndVulkan) {
  const Image software = render(*openDevice({.driver = DriverType::Software}));
  EXPECT_LT(countPixels(software, kDefaultBackground), kSize.width * kSize.height * 0.97);
  for (const DriverType type : {DriverType::OpenGL, DriverType::Vulkan}) {
    const double decibels = psnr(software, render(*openDevice({.driver = type})));
    RecordProperty(std::string(toString(type)), std::to_string(decibels));
    EXPECT_GE(decibels, 38.0) << toString(type);
  }
}

TEST_P(Agreement, SoftwareIsTheSameOnAnyThreadsAndInstructionSet) {
  const Ref<Device> plainest = openDevice({.driver = DriverType::Software, .threads = 1, .simd = SimdLevel::Baseline});
  const Image expected = render(*plainest);
  const Image multisampled = render(*plainest, 4);
  for (const int threads : {2, 7}) {
    EXPECT_TRUE(isNear(render(*openDevice({.driver = DriverType::Software, .threads = threads})), expected, 0))
        << threads;
  }
  for (const SimdLevel simd : {SimdLevel::Avx2, SimdLevel::Avx512}) {
    Ref<Device> device;
    try {
      device = openDevice({.driver = DriverType::Software, .threads = 3, .simd = simd});
    } catch (const Error& error) {
      RecordProperty(std::string(toString(simd)), error.what());
      continue;
    }
    EXPECT_TRUE(isNear(render(*device), expected, 0)) << toString(simd);
    EXPECT_TRUE(isNear(render(*device, 4), multisampled, 0)) << toString(simd);
  }
}

INSTANTIATE_TEST_SUITE_P(, Agreement, testing::ValuesIn(Agreement::listScenes()), testing::PrintToStringParamName());

}  // namespace
}  // namespace marsh::test
