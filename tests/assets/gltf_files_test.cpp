#include <marshlight/assets/image_io.h>

#include <clocale>
#include <cstdlib>
#include <map>

#include "assets/gltf_builder.h"
#include "core/bytes.h"
#include "support/build_folder.h"
#include "support/expect_error.h"
#include "support/scratch_folder.h"

namespace marsh::test {
namespace {

TEST_F(Gltf, ReadsTheFilesBesideAModelInAnyTextForm) {
  const Image image({2, 2}, {1, 2, 3});
  const ScratchFolder folder;
  folder.write("ship/My Data.bin", std::string(asText(buffer)) + "spare bytes");
  folder.write("textures/a+b.png", asText(encodePng(image)));
  addTexture(R"({"uri": "..\\Textures\\a+b.png"})");
  const std::string clean = toJson("my%20data.bin");
  std::string windows = "\xef\xbb\xbf\r\n";
  for (const char letter : clean) windows += letter == '\n' ? "\r\n\r\n" : std::string(1, letter);
  for (const std::string& text : {clean, windows}) {
    folder.write("ship/ship.gltf", text);
    const ModelData model = load(folder / "ship/ship.gltf");
    EXPECT_EQ(listCorners(model), triangle);
    EXPECT_EQ(model.textures.at(0).image, image);
    EXPECT_TRUE(warnings.empty());
  }
}

TEST_F(Gltf, ReadsADataUri) {
  const std::string uri = "data:application/gltf-buffer;base64,AAAAAAAAAAAAAAAAAADAPwAAAAAAAAAAAAAAAAAAgD8AAAAA";
  EXPECT_EQ(listCorners(loadBytes(toBytes(toJson(uri)))), triangle);
}

TEST_F(Gltf, AMissingBufferOrADamagedImageIsAnError) {
  EXPECT_TRUE(failsWith([&] { load("gone.glb"); }, {"gone.glb", "no such file"}));
  EXPECT_TRUE(isRefused(toBytes(toJson("gone.bin")), R"("gone.bin" was not found)"));
  Bytes png = encodePng(Image({8, 8}));
  png.resize(png.size() - 20);
  files.addMemoryFile("wood.png", png);
  addTexture(R"({"uri": "wood.png"})");
  EXPECT_TRUE(isRefused(R"("wood.png": damaged PNG)"));
}

TEST_F(Gltf, AMissingImageGivesOneWarningAndHarmlessPlaceholders) {
  addTexture(R"({"uri": "gone.png"})");
  set("/images/1/uri", R"("gone.png")");
  set("/textures/1/source", "1");
  set("/materials/0/normalTexture/index", "0");
  set("/materials/0/emissiveTexture/index", "1");
  const ModelData model = load();
  const auto colorOf = [&](const auto& map) { return model.textures.at(map.value().texture).image.getPixel(0, 0); };
  EXPECT_EQ(colorOf(model.materials.at(0).baseColorMap), Color::fromRgb(0xffffff));
  EXPECT_EQ(colorOf(model.materials.at(0).normalMap), Color::fromRgb(0x8080ff));
  EXPECT_EQ(colorOf(model.materials.at(0).emissiveMap), Color::fromRgb(0x000000));
  EXPECT_EQ(warnings, std::vector<std::string>{R"(model.glb: the image "gone.png" was not found, and is left plain)"});
}

#ifdef __GLIBC__
TEST_F(Gltf, ADecimalCommaInTheLocaleChangesNothing) {
  set("/nodes/0/translation", "[0.5, 1.25e-1, -2.75]");
  const Bytes file = toGlb();
  setenv("LOCPATH", test::inBuildFolder("tests/assets").c_str(), 1);
  if (!std::setlocale(LC_NUMERIC, "comma")) GTEST_SKIP() << "needs Debian's package locales";
  EXPECT_STREQ(std::localeconv()->decimal_point, ",");
  EXPECT_EQ(loadBytes(file).nodes.at(0).position, glm::vec3(0.5f, 0.125f, -2.75f));
  std::setlocale(LC_NUMERIC, "C");
}
#endif

class SampleGltf : public Gltf {
 protected:
  void SetUp() override {
    if (!std::filesystem::exists(MARSHLIGHT_SAMPLES)) GTEST_SKIP() << "needs " MARSHLIGHT_SAMPLES;
    files.mountFolder(MARSHLIGHT_SAMPLES "/models");
  }
};

TEST_F(SampleGltf, HaveTheTrianglesTexturesAndAnimationsThatTheirFilesState) {
  const std::map<std::string, std::vector<std::size_t>> counts = {{"FlightHelmet/FlightHelmet.gltf", {94722, 15, 0}},
                                                                  {"Fox.glb", {576, 1, 3}},
                                                                  {"MorphStressTest.gltf", {2412, 3, 3}},
                                                                  {"robot.glb", {3238, 0, 14}}};
  for (const auto& [path, expected] : counts) {
    const ModelData model = load(path);
    EXPECT_EQ((std::vector{listCorners(model).size() / 3, model.textures.size(), model.animations.size()}), expected);
    EXPECT_TRUE(warnings.empty()) << path;
  }
}

TEST_F(SampleGltf, TheFoxRestsInItsBindPose) {
  Box bounds;
  for (const glm::vec3& corner : listCorners(load("Fox.glb"))) bounds.add(corner);
  // The min and max of its POSITION accessor.
  EXPECT_TRUE(
      areNear({bounds.min, bounds.max}, {{-12.5927f, -0.1217f, -88.095f}, {12.5927f, 78.9072f, 66.6249f}}, 0.01f));
}

TEST_F(Gltf, LoadsAssimpsValidModelsAndExplainsTheOthers) {
  const std::filesystem::path root = MARSHLIGHT_ASSIMP_MODELS "/glTF2";
  if (!std::filesystem::exists(root)) GTEST_SKIP() << "needs Debian's package assimp-testmodels";
  const std::map<std::string, std::string_view> causes = {{"BoxTextured-glTF-techniqueWebGL", "KHR_technique_webgl"},
                                                          {"BoxWithInfinites-glTF-Binary", "not finite"},
                                                          {"IncorrectVertexArrays", "runs past the end"},
                                                          {"IndexOutOfRange", "only 24 vertices"},
                                                          {"MissingBin", "BoxTextured0.bin"},
                                                          {"RecursiveNodes", "cycle"},
                                                          {"SchemaFailures", "scene must be"},
                                                          {"draco", "KHR_draco_mesh_compression"}};
  int loaded = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(root)) {
    const std::string path = toUtf8(entry.path());
    const std::string group = toUtf8(entry.path().parent_path().filename());
    // These two folders mix damaged files with sound and empty ones.
    const bool isMixed = group == "wrongTypes" || group == "TestNoRootNode";
    if (isMixed || !(path.ends_with(".gltf") || path.ends_with(".glb"))) continue;
    if (causes.contains(group)) {
      EXPECT_TRUE(failsWith([&] { load(path); }, {path, causes.at(group)}));
    } else {
      EXPECT_FALSE(listCorners(load(path)).empty()) << path;
      ++loaded;
    }
  }
  EXPECT_GT(loaded, 25);
}

}  // namespace
}  // namespace marsh::test
