#include <marshlight/assets/special_node.h>

#include <clocale>
#include <cstdlib>
#include <cstring>
#include <map>

#include "assets/glb_writer/glb_writer.h"
#include "assets/glb_writer/json_text.h"
#include "assets/material_maps.h"
#include "core/bytes.h"
#include "core/job_pool.h"
#include "device/desktop.h"
#include "saving/scenes.h"
#include "support/build_folder.h"

namespace marsh::test {
namespace {

using FileBytes = std::vector<std::uint8_t>;

/// Written once from `addEverything`. It stands for the files that users have, so it is never written again.
constexpr const char* kVersion1 = MARSHLIGHT_SAVING "/version1.glb";
constexpr std::size_t kJsonStart = 20;

std::string getJson(const FileBytes& file) {
  return std::string(asText(file).substr(kJsonStart, readLittleEndian<std::uint32_t>(&file[12])));
}

/// The file with the first `from` in its JSON changed to `to`.
FileBytes edit(const FileBytes& file, std::string_view from, std::string_view to) {
  std::string json = getJson(file);
  const std::string rest(asText(file).substr(kJsonStart + json.size()));
  json.replace(json.find(from), from.size(), to);
  FileBytes edited = toBytes(std::string(asText(file).substr(0, kJsonStart)) + json + rest);
  const std::array sizes = {static_cast<std::uint32_t>(edited.size()), static_cast<std::uint32_t>(json.size())};
  std::memcpy(&edited[8], sizes.data(), sizeof sizes);
  return edited;
}

TEST_F(Saving, Version1StillOpens) {
  const Ref<ModelNode> model = second.scene.loadScene(kVersion1);
  EXPECT_EQ(second.warnings, std::vector<std::string>());
  EXPECT_GT(psnr(second.draw(), loadImage(FileSystem(), MARSHLIGHT_SAVING "/version1.png")), 38.0);

  EXPECT_EQ(second.scene.getActiveCamera()->getName(), "eye");
  EXPECT_EQ(model->getCameras().at(0)->getLens().nearPlane, -5);
  EXPECT_EQ(second.scene.getExposure(), 1.0f / 256);
  EXPECT_EQ(second.scene.getFog().color, Color::fromRgb(0x102030));
  EXPECT_EQ(second.scene.getClipPlanes().size(), 1U);
  const Light sun = model->getLights().at(0)->getLight();
  EXPECT_EQ(sun.color, glm::vec3(2, 1, 1));
  EXPECT_EQ(sun.intensity, 300);
  EXPECT_EQ(sun.shadow.resolution, 256);
  EXPECT_EQ(model->getAnimations().at(0).duration, 2);
  EXPECT_FALSE(model->findByName("hidden")->isVisible());

  auto& paint = dynamic_cast<MeshNode&>(*model->findByName("paint"));
  EXPECT_EQ(paint.getMaterial()->emissive, glm::vec3(0, 0, 3));
  EXPECT_EQ(paint.getMaterial()->occlusionMap.sampler.anisotropy, 4);
  EXPECT_EQ(paint.getMesh()->getData().colors.at(0).r, 2);
  EXPECT_EQ(paint.getMesh()->getData().customAttributes.at(0).name, "heat");
  const ParticleSystemOptions sparks = dynamic_cast<ParticleSystemNode&>(*model->findByName("sparks")).getOptions();
  EXPECT_EQ(sparks.seed, 0xfedcba9876543210);
  EXPECT_EQ(sparks.affectors.size(), 7U);
  EXPECT_EQ(dynamic_cast<TerrainNode&>(*model->findByName("hill")).getMaxPixelError(), 1);
  EXPECT_EQ(dynamic_cast<WaterNode&>(*model->findByName("pond")).getOptions().waveLength, 2);
}

// A file leaves these out, so a new default would change the files that users have, unless the reader supplied the old.
TEST(Version1, HasTheSameValuesForWhatItLeavesOut) {
  const MaterialProperties material;
  EXPECT_EQ(material.specular, glm::vec3(0.5f));
  EXPECT_EQ(material.shininess, 32);
  EXPECT_EQ(material.lightMapStrength, 1);
  EXPECT_EQ(material.pointSize, 1);
  EXPECT_EQ(material.depthMode, DepthMode::Normal);
  EXPECT_FALSE(material.wireframe);
  EXPECT_TRUE(material.castsShadows);
  EXPECT_TRUE(material.receivesShadows);
  EXPECT_EQ(Sampler().anisotropy, 1);

  const ModelData::Light light;
  EXPECT_FALSE(light.castsShadows);
  EXPECT_FALSE(light.keepsStudio);
  EXPECT_EQ(light.shadowResolution, 0);
  EXPECT_EQ(light.shadowDistance, 0);
}

TEST_F(Saving, DamageIsRefusedAndLeavesTheSceneAsItWas) {
  const FileBytes file = FileSystem().readFile(kVersion1);
  const auto refuses = [&](FileBytes bytes, std::string_view cause) {
    second.device->getFileSystem().addMemoryFile("bad.glb", std::move(bytes));
    return failsWith([&] { second.scene.loadScene("bad.glb"); }, {"bad.glb", cause});
  };
  const std::array<std::string_view, 3> cases[] = {
      {R"("version":1)", R"("version":2)", "a later Marshlight saved it, with version 2"},
      {R"("version":1)", R"("version":"1")", "has no version"},
      {R"("shading":"blinnPhong")", R"("shading":"toon")", "materials[1].extensions.MARSHLIGHT_scene.shading"},
      {R"("activeCamera":1)", R"("activeCamera":2)", "activeCamera"},
      {R"("width":2)", R"("width":3)", "2 elements for a size of 3x1"},
      {R"("width":3)", R"("width":0)", "9 elements for a size of 0x3"},
      {R"("anisotropy":4)", R"("anisotropy":256)", "anisotropy"},
      {R"("seed":")", R"("seed":"9)", "64 bits"},
      {R"("shapeMesh")", R"("other")", "has no shapeMesh"},
      {R"("rate")", R"("other")", "has no rate"},
      {R"("shadowResolution":256)", R"("shadowResolution":7)", "resolution"},
      {R"("end":40)", R"("end":1)", "fog"},
      {R"("exposure":)", R"("exposure":-)", "exposure"}};
  for (const auto& [from, to, cause] : cases) EXPECT_TRUE(refuses(edit(file, from, to), cause)) << to;
  for (std::size_t size = 0; size < file.size(); size += 397) EXPECT_TRUE(refuses({file.data(), &file[size]}, ""));
  EXPECT_TRUE(second.scene.getRootNode()->getChildren().empty());
  EXPECT_EQ(second.scene.getAmbientLight(), glm::vec3(0));
  EXPECT_EQ(second.scene.getFog().mode, FogMode::None);
}

TEST_F(Saving, GivesOtherViewersSomethingClose) {
  ModelData data = makeArm();
  data.textures = {{"light", Image({1, 1})}};
  data.materials[0] = {.properties = {.shading = Shading::Unlit},
                       .lightMap = ModelData::Map{.usesSecondTexCoords = true}};
  const std::string baked = getJson(encodeGlb(data));
  EXPECT_NE(baked.find(R"("occlusionTexture":{"index":0,"texCoord":1})"), std::string::npos);
  EXPECT_EQ(baked.find("KHR_materials_unlit"), std::string::npos);
  EXPECT_EQ(baked.find("extensionsRequired"), std::string::npos);

  // The exponent 30 has the GGX width (2 / 32)^(1/2), which is the square of the roughness.
  data.materials[0] = {.properties = {.shading = Shading::BlinnPhong, .shininess = 30}};
  EXPECT_NE(getJson(encodeGlb(data)).find(R"("metallicFactor":0,"roughnessFactor":0.5})"), std::string::npos);
}

TEST_F(Saving, KeepsHiddenMeshesFromOtherViewers) {
  const Ref<Node> clip = first.scene.add(Node::create());
  clip->addChild(MeshNode::create(createCubeMesh()));
  clip->setVisible(false);
  const Ref<ModelNode> model = saveAndLoad();
  EXPECT_NE(getJson(read("scene.glb")).find(R"({"extensions":{"MARSHLIGHT_scene":{"mesh":0}}})"), std::string::npos);
  EXPECT_TRUE(second.scene.getBounds().isEmpty());
  model->getChildren().front()->setVisible(true);
  EXPECT_EQ(second.scene.getBounds().getSize(), glm::vec3(1));
}

TEST_F(Saving, RefusesAModelThatIsNotValidOrTooLarge) {
  const auto refuses = [](const std::function<void(ModelData&)>& spoil, std::string_view cause) {
    ModelData data = makeArm();
    spoil(data);
    return failsWith([&] { encodeGlb(data); }, {"encodeGlb", cause});
  };
  EXPECT_TRUE(refuses([](ModelData& data) { data.meshes.clear(); }, "no mesh 0"));
  EXPECT_TRUE(refuses([](ModelData& data) { data.meshes[0].indices[0] = 4; }, "index 4"));
  EXPECT_TRUE(refuses([](ModelData& data) { data.meshes[0].normals.pop_back(); }, "not as long"));
  EXPECT_TRUE(refuses([](ModelData& data) { data.meshes[0].joints[0].x = 2; }, "needs 3 joints"));
  EXPECT_TRUE(refuses([](ModelData& data) { data.materials[0].normalMap = ModelData::Map(); }, "no texture 0"));
  EXPECT_TRUE(refuses([](ModelData& data) { data.nodes[0].parent = 1; }, "parent"));
  EXPECT_TRUE(refuses([](ModelData& data) { data.animations[0].channels[0].values.pop_back(); }, "wave"));
  EXPECT_TRUE(refuses([](ModelData& data) { data.cameras.resize(100'001); }, "limit for a file is 100000"));

  JobPool jobs(1);
  const std::size_t size = encodeGlb(makeArm()).size();
  EXPECT_EQ(writeGlb(makeArm(), jobs, {}, size).size(), size);
  EXPECT_TRUE(failsWith([&] { writeGlb(makeArm(), jobs, {}, size - 1); }, {"4 GiB"}));
}

TEST_F(Saving, RefusesMoreThanTheLoaderWouldUnpack) {
  // Each counts as 256 KiB of the loader's 512 MiB.
  const ModelData lakes{.nodes = std::vector(2500, ModelData::Node{.special = std::make_shared<const SpecialNode>(
                                                                       SpecialNode{SpecialNode::Water()})})};
  EXPECT_TRUE(failsWith([&] { encodeGlb(lakes); }, {"encodeGlb", "would not load", "unpack to more than"}));

  folder.write("scene.glb", "old");
  const Ref<Node> land = first.scene.add(Node::create());
  for (int i = 0; i < 2500; ++i) land->addChild(WaterNode::create({.waveHeight = 0}));
  EXPECT_TRUE(failsWith([&] { first.scene.saveScene(folder / "scene.glb"); }, {"scene.glb", "unpack to more than"}));
  EXPECT_TRUE(failsWith([&] { first.scene.saveNode(land, folder / "scene.glb"); }, {"would not load"}));
  EXPECT_EQ(read("scene.glb"), toBytes("old"));
}

TEST_F(Saving, RefusesMoreJointUsesThanAModelMayHave) {
  // A skinned node counts every ancestor of its joints, and in the file these include the nodes above its model.
  Ref<Node> parent = first.scene.getRootNode();
  for (int depth = 0; depth < 2100; ++depth) {
    const Ref<Node> child = Node::create();
    parent->addChild(child);
    parent = child;
  }
  ModelData arms = makeArm();
  arms.nodes.resize(2000, ModelData::Node(arms.nodes.back()));
  parent->addChild(ModelNode::create(arms));
  folder.write("scene.glb", "old");
  EXPECT_TRUE(failsWith([&] { first.scene.saveScene(folder / "scene.glb"); }, {"would not load", "joints"}));
  EXPECT_EQ(read("scene.glb"), toBytes("old"));
}

/// A triangle with a morph target for each frame, and a clip that shows them backwards at half strength.
ModelData makeFlipBook(std::uint32_t frames) {
  MeshData mesh{.positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}};
  ModelData::Channel channel{.property = ModelData::Channel::Property::MorphWeights};
  for (std::uint32_t frame = 0; frame < frames; ++frame) {
    mesh.morphTargets.push_back({.positions = std::vector(3, glm::vec3(0, 0, 1))});
    channel.times.push_back(static_cast<float>(frame));
    channel.values.push_back(0.5f);
    channel.keyTargets.push_back(frames - 1 - frame);
  }
  return {.meshes = {mesh},
          .materials = {{}},
          .nodes = {{.parts = {{0, 0}}}},
          .animations = {{.channels = {channel}, .framesPerSecond = 12.5}}};
}

TEST_F(Saving, KeepsTheKeyTargetsAndFrameRateOfACrowd) {
  // With a weight for every target at every key, they would unpack to 800 MB.
  constexpr std::size_t kFigures = 200;
  const ModelData source = makeFlipBook(1000);
  const Ref<ModelNode> figure = ModelNode::create(source);
  for (std::size_t i = 0; i < kFigures; ++i) first.scene.add(figure->clone());
  first.scene.saveScene(folder / "crowd.glb");

  FileBytes file = read("crowd.glb");
  JobPool jobs(1);
  ModelData loaded;
  checkLoadsAgain(file, jobs, [&](ModelData model) { loaded = std::move(model); });
  ASSERT_EQ(loaded.animations.size(), kFigures);
  const ModelData::Animation& last = loaded.animations.back();
  EXPECT_EQ(last.framesPerSecond, 12.5);
  EXPECT_EQ(last.channels.at(0).keyTargets, source.animations[0].channels[0].keyTargets);
  EXPECT_EQ(last.channels.at(0).values, source.animations[0].channels[0].values);
}

TEST_F(Saving, GivesOtherViewersPlainWeightsForKeyTargets) {
  const auto showSecondKey = [&](FileBytes bytes) {
    second.device->getFileSystem().addMemoryFile("book.glb", std::move(bytes));
    const Ref<ModelNode> model = second.scene.addModel("book.glb");
    model->showAnimationAt(0, 1.0);
    const auto weights = model->getAnimatedMeshes().at(0)->getMorphWeights();
    return std::vector(weights.begin(), weights.end());
  };
  const FileBytes file = encodeGlb(makeFlipBook(4));
  const std::vector<float> expected = {0, 0, 0.5f, 0};
  EXPECT_EQ(showSecondKey(file), expected);
  EXPECT_EQ(showSecondKey(edit(file, R"("keyTargets")", R"("other")")), expected);

  const std::array<float, 2> firstKey = {3, 0.5f};
  const std::size_t at = asText(file).find({reinterpret_cast<const char*>(firstKey.data()), sizeof firstKey});
  ASSERT_NE(at, std::string_view::npos);
  for (const float target : {4.0f, -1.0f, 0.5f, 1e30f, NAN}) {
    FileBytes damaged = file;
    std::memcpy(&damaged[at], &target, sizeof target);
    EXPECT_TRUE(failsWith([&] { showSecondKey(damaged); }, {"keyTargets", "its node has 4"})) << target;
  }
}

TEST(Version1, HasTheSameWords) {
  const auto spell = [](auto... values) {
    std::string json;
    glb::appendJson(json, std::array{values...});
    return json;
  };
  EXPECT_EQ(spell(Shading::Pbr, Shading::Lambert, Shading::Unlit, Shading::BlinnPhong),
            R"(["pbr","lambert","unlit","blinnPhong"])");
  EXPECT_EQ(spell(DepthMode::Overlay, DepthMode::Sky, DepthMode::Normal), R"(["overlay","sky","normal"])");
  EXPECT_EQ(spell(ToneMapping::Neutral, ToneMapping::None), R"(["neutral","none"])");
  EXPECT_TRUE(failsWith([&] { spell(static_cast<Shading>(99)); }, {"unknown value 99"}));

  // These are tied to their maps by their order alone.
  using M = ModelData::Material;
  const std::map<std::string, std::optional<ModelData::Map> M::*> maps = {
      {"baseColor", &M::baseColorMap},
      {"metallicRoughness", &M::metallicRoughnessMap},
      {"normal", &M::normalMap},
      {"occlusion", &M::occlusionMap},
      {"emissive", &M::emissiveMap},
      {"clearcoat", &M::clearcoatMap},
      {"clearcoatRoughness", &M::clearcoatRoughnessMap},
      {"clearcoatNormal", &M::clearcoatNormalMap},
      {"light", &M::lightMap},
      {"detail", &M::detailMap},
      {"sphere", &M::sphereMap}};
  for (std::size_t i = 0; i < kMaterialMaps.size(); ++i) {
    EXPECT_TRUE(maps.at(gltf::kStoredMapKeys.at(i)) == kMaterialMaps[i]) << i;
  }
}

TEST(SavedJpeg, HasOnlyWhatDecodingNeeds) {
  using namespace std::string_literals;
  const auto segment = [](char marker, const std::string& body) {
    return std::string{'\xff', marker, '\0', static_cast<char>(body.size() + 2)} + body;
  };
  const Image photo = makeImage({64, 64}, [](int x, int y) { return Color::fromRgb(0x9e3779U * (x * 64 + y)); });
  const std::string clean(asText(encodeJpeg(photo)));
  // It is a start marker, a JFIF segment of 18 bytes, the picture and an end marker.
  const std::string start = clean.substr(0, 2);
  const std::string picture = clean.substr(20, clean.size() - 22);
  const std::string end = "\xff\xd9";
  const auto save = [](const std::string& jpeg, const Image& image) {
    ModelData data = makeArm();
    data.textures = {{"photo", image, toBytes(jpeg)}};
    data.materials[0].baseColorMap = ModelData::Map();
    return std::string(asText(encodeGlb(data)));
  };

  const std::string tagged = start + segment('\xe0', clean.substr(6, 12) + "\2\1secret") +
                             segment('\xe1', "Exif\0\0secret\xff\xd9"s) + "\xff" + segment('\xed', "secret") + picture +
                             segment('\xfe', "secret") + end + "secret";
  const Image pixels = decodeImage(toBytes(tagged), "tagged");
  EXPECT_TRUE(save(tagged, pixels) == save(clean, pixels));
  EXPECT_NE(save(tagged, pixels).find(clean), std::string::npos);
  for (std::size_t size = 0; size < tagged.size(); size += size < 100 ? 7 : 997) {
    EXPECT_EQ(save(tagged.substr(0, size), pixels).find("secret"), std::string::npos) << size;
  }

  // Adobe's segment says that the channels are red, green and blue.
  const std::string adobe = start + segment('\xee', "Adobe\0d\0\0\0\0\0"s) + picture + end;
  const Image otherPixels = decodeImage(toBytes(adobe), "adobe");
  EXPECT_NE(otherPixels, pixels);
  EXPECT_NE(save(adobe, otherPixels).find(adobe), std::string::npos);
}

#ifdef __GLIBC__
TEST_F(Saving, GivesTheSameBytesWithADecimalComma) {
  const FileBytes expected = encodeGlb(makeArm());
  setenv("LOCPATH", inBuildFolder("tests/assets").c_str(), 1);
  if (!std::setlocale(LC_NUMERIC, "comma")) GTEST_SKIP() << "needs Debian's package locales";
  EXPECT_EQ(encodeGlb(makeArm()), expected);
  std::setlocale(LC_NUMERIC, "C");
}
#endif

#ifndef _WIN32
/// Has the Khronos validator check the files that the test leaves in its folder.
class Validator : public Saving {
 protected:
  void SetUp() override {
    constexpr int kNoValidator = 77;
    constexpr int kNoNode = 127;
    if (const int code = validate(); code == kNoValidator || code == kNoNode) {
      GTEST_SKIP() << "needs node and gltf-validator, which ./dev test installs";
    }
  }

  void expectValid(std::size_t files) const {
    EXPECT_EQ(validate(), 0);
    EXPECT_EQ(std::string(asText(read("out.txt"))), "checked " + std::to_string(files) + "\n");
  }

  /// Converts the files under `root` that load, are valid and are small enough to be quick, and returns their number.
  std::size_t convertAll(const std::string& root) {
    constexpr std::uintmax_t kLargest = 1 << 20;
    std::size_t count = 0;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(root)) {
      const std::string path = entry.path().string();
      if (!entry.is_regular_file() || entry.file_size() > kLargest || path.find("/invalid/") != std::string::npos)
        continue;
      first.scene.clear();
      try {
        first.scene.loadScene(path);
      } catch (const Error&) {
        continue;
      }
      const std::string saved = folder / (std::to_string(count++) + "-" + entry.path().filename().string() + ".glb");
      first.scene.saveScene(saved);
      second.scene.clear();
      second.scene.loadScene(saved);
      EXPECT_GT(psnr(second.draw(), first.draw()), 45.0) << path;
    }
    return count;
  }

 private:
  [[nodiscard]] int validate() const {
    return runInFolder({"node", MARSHLIGHT_SAVING "/validator/validate.js"}, folder / "");
  }
};

TEST_F(Validator, PassesScenesBuiltInCode) {
  first.scene.saveScene(folder / "empty.glb");
  addEverything(first.scene);
  first.scene.saveScene(folder / "everything.glb");
  writeFile(folder / "untidy-data.glb", encodeGlb(makeUntidyModel()));
  const Ref<ModelNode> untidy = ModelNode::create(makeUntidyModel());
  first.scene.saveNode(untidy, folder / "untidy.glb");
  first.scene.saveNode(untidy->findByName("both"), folder / "jointless.glb");
  writeFile(folder / "flip-book.glb", encodeGlb(makeFlipBook(100)));
  expectValid(6);
}

TEST_F(Validator, FindsAFaultThatIsPutIn) {
  writeFile(folder / "bad.glb", edit(encodeGlb(makeArm()), R"("metallicFactor":0)", R"("metallicFactor":2)"));
  EXPECT_EQ(runInFolder({"node", MARSHLIGHT_SAVING "/validator/validate.js"}, folder / ""), 1);
}

TEST_F(Validator, PassesTheSampleModels) {
  if (!std::filesystem::exists(MARSHLIGHT_SAMPLES)) GTEST_SKIP() << "needs " MARSHLIGHT_SAMPLES;
  const std::size_t count = convertAll(MARSHLIGHT_SAMPLES "/models");
  EXPECT_GE(count, 3U);
  expectValid(count);
}

TEST_F(Validator, PassesAssimpsModels) {
  if (!std::filesystem::exists(MARSHLIGHT_ASSIMP_MODELS)) GTEST_SKIP() << "needs Debian's package assimp-testmodels";
  const std::size_t count = convertAll(MARSHLIGHT_ASSIMP_MODELS);
  EXPECT_GE(count, 30U);
  expectValid(count);
}
#endif

}  // namespace
}  // namespace marsh::test
