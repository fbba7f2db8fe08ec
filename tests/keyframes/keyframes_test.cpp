#include <fmt/core.h>
#include <marshlight/assets/image_io.h>
#include <marshlight/scene/animated_mesh_node.h>

#include "assets/model_loader.h"
#include "keyframes/quake_files.h"
#include "scene/scene_fixture.h"
#include "support/drawn_corners.h"
#include "support/expect_error.h"

namespace marsh::test {
namespace {

using Strings = std::vector<std::string>;

class QuakeModel : public SceneTest {
 protected:
  QuakeModel() {
    logger.setSink([this](LogLevel, std::string_view message) { warnings.emplace_back(message); });
  }

  void put(std::string_view path, std::string_view bytes) { files.addMemoryFile(path, {bytes.begin(), bytes.end()}); }
  /// Its width tells it from others.
  void putPicture(std::string_view path, int width) { files.addMemoryFile(path, encodePng(Image({width, 1}))); }
  ModelData load(std::string_view path, const Packed& file) {
    put(path, file.bytes);
    return loadModelData(files, path, jobs, logger);
  }
  Ref<ModelNode> add(std::string_view path, const Packed& file) {
    return scene.add(ModelNode::create(load(path, file)));
  }

  testing::AssertionResult isRefused(Packed file, std::size_t field, std::int32_t value, std::string_view cause) {
    file.set(field, value);
    return failsWith([&] { load("bad.md", file); }, {"bad.md: ", cause});
  }

  static int getSkinWidth(const ModelData& model, std::size_t material) {
    return model.textures.at(model.materials.at(material).baseColorMap.value().texture).image.getSize().width;
  }

  /// "name:first-last", from the first key and the last.
  static Strings describeClips(const ModelData& model) {
    Strings clips;
    for (const ModelData::Animation& clip : model.animations) {
      const std::vector<std::uint32_t>& frames = clip.channels.back().keyTargets;
      clips.push_back(fmt::format("{}:{}-{}", clip.name, frames.front(), frames.back()));
    }
    return clips;
  }

  Strings warnings;
};

using Md2 = QuakeModel;

TEST_F(Md2, IsTurnedUprightAndSmoothAcrossSeams) {
  const MeshData mesh = load("roof.md2", packMd2({"still"})).meshes.at(0);
  EXPECT_EQ(mesh.indices, (std::vector<std::uint32_t>{0, 1, 2, 3, 4, 1}));
  EXPECT_EQ(mesh.positions, (std::vector<glm::vec3>{{-1, 0, 0}, {0, 1, 0}, {0, 1, -2}, {1, 0, 0}, {0, 1, -2}}));
  EXPECT_EQ(mesh.texCoords.at(4), glm::vec2(7.5f / 8, 1.5f / 4));
  EXPECT_TRUE(isClose(mesh.normals.at(0), glm::normalize(glm::vec3(-1, 1, 0))));
  EXPECT_TRUE(isClose(mesh.normals.at(2), {0, 1, 0}));
  EXPECT_TRUE(isClose(mesh.normals.at(4), {0, 1, 0}));
  EXPECT_TRUE(mesh.morphTargets.empty());
  EXPECT_EQ(warnings, Strings{});
}

TEST_F(Md2, NamesClipsAfterItsFrames) {
  const Strings frames = {"walk_1",  "walk_2",  "pain101", "pain102", "pain201", "pain202",
                          "fall099", "fall100", "fall101", "walk1",   "walk3",   "7"};
  EXPECT_EQ(describeClips(load("a.md2", packMd2(frames))),
            (Strings{"walk:0-0", "pain1:2-3", "pain2:4-5", "fall:6-8", "walk_2:9-9", "frame:11-11", "all:0-11"}));
}

TEST_F(Md2, GivesEveryPlayerTheSameClips) {
  const ModelData data = load("a.md2", packMd2(Strings(198, "frame")));
  const Strings clips = describeClips(data);
  ASSERT_EQ(clips.size(), 21U);
  EXPECT_EQ(clips[1], "run:40-40");
  EXPECT_EQ(clips[4], "pain2:58-61");
  EXPECT_EQ(clips[19], "death3:190-197");
  EXPECT_FLOAT_EQ(data.animations[0].channels[0].times.back(), 40.0f / 9);
}

TEST_F(Md2, BlendsFramesAndLeadsACycleBackToItsStart) {
  const Ref<ModelNode> model = add("a.md2", packMd2({"die1", "die2", "run1", "run2", "run3"}));
  const auto getShift = [&] { return listDrawnCorners(*model).at(1).x; };
  model->playAnimation("run");
  scene.advance(0.125);
  EXPECT_NEAR(getShift(), 3.25f, 1e-5f);
  scene.advance(0.15);
  EXPECT_NEAR(getShift(), 0.25f * 4 + 0.75f * 2, 1e-5f);
  EXPECT_TRUE(isClose(model->getBounds().min, {1.5f, 0, -2}));
  EXPECT_TRUE(isClose(model->getBounds().max, {3.5f, 1, 0}));
  model->playAnimation("die", {.loop = false, .fade = 0.2f});
  scene.advance(0.1);
  EXPECT_NEAR(getShift(), 0.5f * 2.75f + 0.5f * 1, 1e-5f);
  scene.advance(5);
  EXPECT_EQ(getShift(), 1);
}

TEST_F(Md2, KeysGrowWithTheFramesAndNotWithTheirSquare) {
  const ModelData data = load("a.md2", packMd2(Strings(1000, "x")));
  EXPECT_EQ(data.animations.at(0).channels.at(0).values.size(), 1001U);
  const Ref<ModelNode> model = ModelNode::create(data);
  model->showAnimationAt(0, 96.05);
  EXPECT_NEAR(listDrawnCorners(*model).at(1).x, 960.5f, 0.01f);
}

TEST_F(Md2, FindsItsSkins) {
  putPicture("models/red.png", 2);
  putPicture("m/blue.png", 3);
  putPicture("m/Faerie2.png", 4);
  const ModelData named = load("m/a.md2", packMd2({"a"}, {"models/red.pcx", "C:\\quake\\blue.png"}));
  EXPECT_EQ(getSkinWidth(named, 0), 2);
  EXPECT_EQ(getSkinWidth(named, 1), 3);
  EXPECT_EQ(getSkinWidth(load("m/faerie.md2", packMd2({"a"})), 0), 4);
  EXPECT_EQ(getSkinWidth(load("m/blue.md2", packMd2({"a"}, {"gone.pcx"})), 0), 3);
  EXPECT_EQ(warnings, Strings{});
  EXPECT_EQ(getSkinWidth(load("m/b.md2", packMd2({"a"}, {"gone.pcx"})), 0), 1);
  EXPECT_EQ(warnings, Strings{"m/b.md2: the image \"gone.pcx\" was not found, and is left plain"});
}

TEST_F(Md2, IsRefusedWhenDamaged) {
  const Packed file = packMd2({"a1", "a2"});
  EXPECT_TRUE(isRefused(file, 4, 7, "version 7"));
  EXPECT_TRUE(isRefused(file, 16, 55, "cannot hold 4 vertices"));
  EXPECT_TRUE(isRefused(file, 20, 257, "257 skins, and the limit is 256"));
  EXPECT_TRUE(isRefused(file, 24, 3, "triangle 1 uses vertex 3 of 3"));
  EXPECT_TRUE(isRefused(file, 24, 65537, "the limit is 65536"));
  EXPECT_TRUE(isRefused(file, 28, 3, "uses texture coordinate 3 of 3"));
  EXPECT_TRUE(isRefused(file, 32, -1, "-1 triangles"));
  EXPECT_TRUE(isRefused(file, 32, 1048577, "the limit is 1048576"));
  EXPECT_TRUE(isRefused(file, 40, 65537, "65537 frames"));
  EXPECT_TRUE(isRefused(file, 56, -8, "too few bytes for its frames"));
  EXPECT_TRUE(isRefused(file, 108, 0x7fc00000, "frame 0 has a coordinate"));
  for (std::size_t size = 0; size < file.bytes.size(); ++size) {
    EXPECT_TRUE(failsWith([&] { load("cut.md2", {file.bytes.substr(0, size)}); }, {"cut.md2: "})) << size;
  }
}

class Md3 : public QuakeModel {
 protected:
  /// Line N is the frames 2N and 2N + 1, at 20 a second. Those of the legs loop, but for the reversed LEGS_BACK.
  static std::string writeClips(std::string_view lineEnd) {
    std::string text = fmt::format("// first, count, looping, rate{0}{0}sex f{0}headoffset -1 0 0", lineEnd);
    for (int line = 0; line < 25; ++line) {
      const bool loops = line >= 13 && line != 16;
      text += fmt::format("{} {}\t{}  {} 20// a comment", lineEnd, 2 * line, line == 16 ? -2 : 2, loops ? 2 : 0);
    }
    return text;
  }

  const Packed lower = packMd3(36, {{"l_legs"}}, {"tag_torso"});
  const Packed upper = packMd3(26, {{"u_torso"}}, {"tag_weapon", "tag_head"});
};

TEST_F(Md3, IsTurnedUpright) {
  const ModelData data = load("gun.md3", packMd3(1, {{}}, {"tag_flash"}));
  const MeshData& mesh = data.meshes.at(0);
  EXPECT_EQ(mesh.indices, (std::vector<std::uint32_t>{0, 1, 2}));
  EXPECT_EQ(mesh.positions, (std::vector<glm::vec3>{{0, 0, 0}, {1, 0, 0}, {0, 0, -2}}));
  EXPECT_EQ(mesh.texCoords.at(2), glm::vec2(0, 0.75f));
  EXPECT_TRUE(isClose(mesh.normals.at(0), {0, 1, 0}));
  EXPECT_TRUE(isClose(mesh.normals.at(1), {1, 0, 0}, 0.01f));
  EXPECT_TRUE(isClose(mesh.normals.at(2), {0, 0, -1}, 0.01f));
  EXPECT_TRUE(mesh.morphTargets.empty() && data.animations.empty());
  EXPECT_EQ(data.nodes.at(1).position, glm::vec3(0, 10, -2));
}

TEST_F(Md3, CarriesWhatHangsOnATag) {
  const Ref<ModelNode> model = add("gun.md3", packMd3(4, {{}}, {"tag_flash"}));
  const Ref<Node> flash = Node::create();
  flash->setPosition({1, 0, 0});
  model->findByName("tag_flash")->addChild(flash);
  model->playAnimation("all");
  scene.advance(1.5 / 25);
  EXPECT_TRUE(isClose(listDrawnCorners(*model).at(0), {0, 1.5f, 0}));
  EXPECT_TRUE(isClose(flash->getWorldTransform()[3], {1.5f, 10, -3}));
}

TEST_F(Md3, TakesTexturesFromShadersAndSkinFiles) {
  putPicture("models/wood.jpg", 2);
  putPicture("m/red.tga", 3);
  const Packed file = packMd3(1, {{"A_1", "models/wood.tga"}, {"b", "models/wood"}, {"c", "textures/common/nodraw"}});
  const ModelData plain = load("m/box.md3", file);
  EXPECT_EQ(plain.meshes.size(), 2U);
  EXPECT_EQ(getSkinWidth(plain, 0), 2);
  EXPECT_EQ(plain.textures.size(), 1U);
  for (const char* skin :
       {"a,red.tga\n", "\xef\xbb\xbf a ,\t\"red\" // Team\r\n\r\ntag_head,\r\nb,", "tag_a,\ra,red"}) {
    put("m/box_default.skin", skin);
    const ModelData skinned = load("m/box_2.md3", file);
    EXPECT_EQ(getSkinWidth(skinned, 0), 3);
    EXPECT_EQ(getSkinWidth(skinned, 1), 2);
  }
  EXPECT_EQ(warnings, Strings{});
}

TEST_F(Md3, TakesTheSkinAndItsBlendingFromAScript) {
  putPicture("m/chrome.tga", 2);
  putPicture("m/skin.tga", 3);
  put("scripts/a.shader", R"(
    m/armour { { map m/chrome.tga
                 tcGen environment } { map m/skin.tga
                                       blendFunc blend } }
    m/hair { cull none
             { map m/skin.tga
               alphaFunc GE128 } }
    m/flame { { map m/chrome.tga
                blendFunc add } }
    m/hidden { })");
  const ModelData data =
      load("a.md3", packMd3(1, {{"a", "m/armour.tga"}, {"b", "M/Hair"}, {"c", "m/flame"}, {"d", "m/hidden"}}));
  ASSERT_EQ(data.materials.size(), 3U);
  EXPECT_EQ(getSkinWidth(data, 0), 3);
  EXPECT_EQ(data.materials[0].properties.alphaMode, AlphaMode::Opaque);
  EXPECT_EQ(data.materials[1].properties.alphaMode, AlphaMode::Mask);
  EXPECT_TRUE(data.materials[1].properties.doubleSided);
  EXPECT_EQ(data.materials[2].properties.alphaMode, AlphaMode::Additive);
  EXPECT_EQ(warnings, Strings{});
}

TEST_F(Md3, JoinsThePartsOfAPlayer) {
  put("p/animation.cfg", writeClips("\n"));
  put("p/upper.md3", upper.bytes);
  put("p/head.md3", packMd3(3, {{"h_head"}}).bytes);
  const Ref<ModelNode> model = add("p/lower.md3", lower);
  const auto findCorner = [&](const char* part) { return listDrawnCorners(*model->findByName(part)).at(0); };
  ASSERT_EQ(model->getAnimations().size(), 25U);
  // At rest, LEGS_IDLE is frame 44 less the torso's 14, and TORSO_STAND is frame 22.
  EXPECT_TRUE(isClose(findCorner("lower"), {0, 30, 0}));
  EXPECT_TRUE(isClose(findCorner("upper"), {30, 10 + 22, -2}, 1e-4f));
  EXPECT_TRUE(isClose(findCorner("head"), {30 - 2, 20, -2 - 22}, 1e-4f));
  model->showAnimationAt(model->findAnimation("LEGS_RUN").value(), 0.025);
  EXPECT_TRUE(isClose(findCorner("upper"), {16.5f, 10 + 22, -2}, 1e-4f));
  model->showAnimationAt(model->findAnimation("BOTH_DEATH2").value(), 1);
  EXPECT_TRUE(isClose(findCorner("upper"), {5, 10 + 5, -2}, 1e-4f));

  const Ref<ModelNode> torso = add("p/upper.md3", upper);
  EXPECT_EQ(torso->getAnimations().size(), 13U);
  EXPECT_TRUE(torso->findByName("head") && !torso->findByName("lower"));

  // With a model for each, legs and torso play their own clips.
  model->findByName("upper")->removeFromParent();
  model->findByName("tag_torso")->addChild(torso);
  model->playAnimation("LEGS_RUN");
  torso->playAnimation("TORSO_ATTACK");
  scene.advance(0.025);
  EXPECT_TRUE(isClose(findCorner("upper"), {16.5f, 10 + 14.5f, -2}, 1e-4f));
}

TEST_F(Md3, ReadsAnimationFilesAsTheyAreSaved) {
  put("animation.cfg", writeClips("\n") + "\n");
  const Strings clean = describeClips(load("lower.md3", lower));
  ASSERT_EQ(clean.size(), 18U);
  EXPECT_EQ(clean[8], "LEGS_RUN:16-16");
  EXPECT_EQ(clean[9], "LEGS_BACK:19-18");
  for (const std::string& text : {"\xef\xbb\xbf" + writeClips("\r\n"), writeClips("\r")}) {
    put("animation.cfg", text);
    EXPECT_EQ(describeClips(load("LOWER.MD3", lower)), clean);
  }
  put("animation.cfg", "0 900 0 0");
  EXPECT_EQ(describeClips(load("lower.md3", lower)), Strings{"BOTH_DEATH1:0-35"});
  for (const auto& [text, cause] : {std::pair("0 1 0 5\n1 2 x 5", "BOTH_DEAD1 does not hold four numbers"),
                                    std::pair("0 65537 0 5", "limit of 65536"), std::pair("\xff\xfe", "UTF-16")}) {
    put("animation.cfg", text);
    EXPECT_TRUE(failsWith([&] { load("lower.md3", lower); }, {"lower.md3: animation.cfg: ", cause}));
  }
}

TEST_F(Md3, IsRefusedWhenDamaged) {
  const Packed file = packMd3(2, {{}}, {"tag"});
  constexpr std::size_t kTags = 108 + 2 * 56;
  constexpr std::size_t kSurface = kTags + 2 * 112;
  EXPECT_TRUE(isRefused(file, 4, 16, "version 16"));
  EXPECT_TRUE(isRefused(file, 76, 0, "no frames"));
  EXPECT_TRUE(isRefused(file, 80, 1025, "1025 tags, and the limit is 1024"));
  EXPECT_TRUE(isRefused(file, 84, 1025, "1025 surfaces, and the limit is 1024"));
  EXPECT_TRUE(isRefused(file, kTags + 80, 0x7f800000, "frame 0 has a coordinate"));
  EXPECT_TRUE(isRefused(file, kSurface + 72, 1, "surface 0: it has 1 frames, but the file has 2"));
  EXPECT_TRUE(isRefused(file, kSurface + 80, 4194305, "the limit is 8388608 in all"));
  EXPECT_TRUE(isRefused(file, kSurface + 108, 3, "uses vertex 3 of 3"));
  for (std::size_t size = 0; size < file.bytes.size(); ++size) {
    EXPECT_TRUE(failsWith([&] { load("cut.md3", {file.bytes.substr(0, size)}); }, {"cut.md3: "})) << size;
  }
  put("upper.md3", "IDP3");
  EXPECT_TRUE(failsWith([&] { load("lower.md3", lower); }, {"lower.md3: upper.md3: it is cut short"}));
}

using SparseWeights = QuakeModel;

TEST_F(SparseWeights, StepOrBlendAndAreChecked) {
  using Interpolation = ModelData::Channel::Interpolation;
  ModelData data = load("a.md2", packMd2({"a1", "a2", "a3"}));
  ModelData::Channel& channel = data.animations.at(0).channels.at(0);
  channel.times = {0, 1, 2};
  channel.values = {0.5f, 2, 4};
  channel.keyTargets = {2, 0, 0};
  const auto sample = [&](double seconds) {
    const Ref<ModelNode> model = ModelNode::create(data);
    model->showAnimationAt(0, seconds);
    const std::span<const float> weights = model->getAnimatedMeshes().at(0)->getMorphWeights();
    return glm::vec3(weights[0], weights[1], weights[2]);
  };
  EXPECT_EQ(sample(0.25), glm::vec3(0.5f, 0, 0.375f));
  EXPECT_EQ(sample(1.5), glm::vec3(3, 0, 0));
  channel.interpolation = Interpolation::Step;
  EXPECT_EQ(sample(0.25), glm::vec3(0, 0, 0.5f));
  channel.keyTargets = {2, 0, 3};
  EXPECT_TRUE(failsWith([&] { sample(0); }, {"morph target 3, but its node has 3"}));
  channel.keyTargets = {2};
  EXPECT_TRUE(failsWith([&] { sample(0); }, {"1 keyTargets for 3 keys"}));
  channel.interpolation = Interpolation::CubicSpline;
  EXPECT_TRUE(failsWith([&] { sample(0); }, {"not a spline"}));
}

}  // namespace
}  // namespace marsh::test
