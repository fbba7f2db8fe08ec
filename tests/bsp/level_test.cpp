#include <fmt/core.h>
#include <marshlight/marshlight.h>

#include <map>

#include "assets/model_loader.h"
#include "bsp/level_writer.h"
#include "core/bytes.h"
#include "core/job_pool.h"
#include "support/expect_error.h"
#include "support/images.h"
#include "support/scratch_folder.h"

namespace marsh::test {
namespace {

constexpr float kInch = 0.0254f;
constexpr Color kBrown{90, 70, 50};
/// Two overbright bits make this byte the light that changes nothing.
constexpr Color kPlainLight{64, 64, 64};
constexpr Color kBackdrop{50, 50, 50};

glm::vec3 fromQuake(float x, float y, float z) {
  return glm::vec3(x, z, -y) * kInch;
}

class QuakeLevel : public testing::Test {
 protected:
  QuakeLevel() {
    device->getLogger().setSink([this](LogLevel, std::string_view message) { warnings.emplace_back(message); });
    addImage("textures/brown.png", kBrown);
  }

  void addFile(std::string_view path, std::string_view text) { files.addMemoryFile(path, toBytes(text)); }
  void addImage(std::string_view path, Color color) { files.addMemoryFile(path, encodePng(Image({4, 4}, color))); }

  ModelData loadData(const LoadOptions& options = {}) {
    addFile("maps/test.bsp", level.write());
    JobPool jobs(1);
    return loadModelData(files, "maps/test.bsp", jobs, device->getLogger(), options);
  }

  Ref<ModelNode> load() {
    scene.clear();
    return scene.add(ModelNode::create(loadData()));
  }

  Color look(const glm::vec3& eye, const glm::vec3& way) {
    scene.addCamera(eye, eye + way, {.fieldOfView = 1e-4f});
    device->getVideoDriver().beginScene(kBackdrop);
    scene.drawAll();
    device->getVideoDriver().endScene();
    return device->getVideoDriver().readPixels().getPixel(0, 0);
  }

  Color lookDownAt(float x, float y) { return look(fromQuake(x, y, 20), {0, -1, 0}); }

  /// The colour of a floor with this shader, over the backdrop.
  Color show(std::string_view shader, Color light = kPlainLight) {
    addFile("scripts/test.shader", fmt::format("textures/it\n{{\n{}\n}}\n", shader));
    level = {};
    level.addFloor(level.addShader("textures/it"), level.addLightmap(light), {}, {32, 32, 32, 128});
    load();
    return lookDownAt(32, 32);
  }

  testing::AssertionResult isRefused(std::string_view cause) {
    return failsWith([this] { loadData(); }, {"maps/test.bsp", cause});
  }

  std::vector<std::string> warnings;
  Ref<Device> device = createDevice({.driver = DriverType::Software, .size = {1, 1}, .headless = true, .threads = 1});
  FileSystem& files = device->getFileSystem();
  SceneManager& scene = device->getSceneManager();
  LevelWriter level;
};

testing::AssertionResult isNear(Color actual, Color expected, int tolerance = 2) {
  if (distance(actual, expected) <= tolerance) return testing::AssertionSuccess();
  return testing::AssertionFailure() << testing::PrintToString(actual) << " is not "
                                     << testing::PrintToString(expected);
}

TEST_F(QuakeLevel, IsInMetresWithYUpAndFacesTheRightWay) {
  level.version = 47;
  level.addFloor(level.addShader("textures/brown"), -3, {100, 200, 300});
  const Box bounds = load()->getBounds();
  EXPECT_LT(glm::distance(bounds.min, fromQuake(100, 264, 300)), 1e-5f);
  EXPECT_LT(glm::distance(bounds.max, fromQuake(164, 200, 300)), 1e-5f);
  EXPECT_TRUE(isNear(look(fromQuake(132, 232, 320), {0, -1, 0}), kBrown));
  EXPECT_EQ(look(fromQuake(132, 232, 280), {0, 1, 0}), kBackdrop);
  EXPECT_TRUE(warnings.empty());
}

TEST_F(QuakeLevel, LightmapsShareOneMaterialAndNeverBleed) {
  const int shader = level.addShader("textures/brown");
  const std::array<Color, 5> lights = {{{32, 32, 32}, {0, 0, 0}, {64, 64, 64}, {112, 112, 112}, {255, 64, 0}}};
  // Light above the range keeps its hue.
  const std::array<Color, 5> shown = {{{45, 35, 25}, {0, 0, 0}, kBrown, {158, 123, 88}, {172, 35, 0}}};
  for (int index = 0; index < 5; ++index) level.addFloor(shader, level.addLightmap(lights[index]), {index * 70, 0, 0});
  EXPECT_EQ(load()->findByName("world")->getChildren().size(), 0u);
  for (int index = 0; index < 5; ++index) {
    const Color middle = lookDownAt(index * 70 + 32, 32);
    EXPECT_TRUE(isNear(middle, shown[index], 8));
    for (const float edge : {0.01f, 63.99f}) EXPECT_EQ(lookDownAt(index * 70 + edge, edge), middle);
  }
}

TEST_F(QuakeLevel, FindsTexturesAndLightmapsBesideItOnTheDisk) {
  const ScratchFolder folder;
  level.addFloor(level.addShader("textures/Disk/Wall"), 3);
  folder.write("maps/one.bsp", level.write());
  folder.write("textures/disk/wall.png", asText(encodePng(Image({2, 2}, {100, 80, 60}))));
  folder.write("maps/one/lm_0003.png", asText(encodePng(Image({2, 2}, {64, 0, 32}))));
  scene.addModel(folder / "maps/one.bsp");
  EXPECT_TRUE(isNear(lookDownAt(32, 32), {100, 0, 30}, 4));
  EXPECT_TRUE(warnings.empty());
}

TEST_F(QuakeLevel, PatchesFollowTheirCurvesAndLeaveNoCrack) {
  const int shader = level.addShader("textures/brown");
  // They share the arch at y = 0, from opposite ends. Only the second needs many segments.
  level.addPatch(shader, 3,
                 {{0, -60, 0},
                  {50, -60, 9},
                  {99, -60, 0},
                  {0, -30, 0},
                  {50, -30, 9},
                  {99, -30, 0},
                  {0, 0, 0},
                  {50, 0, 9},
                  {99, 0, 0}});
  level.addPatch(shader, 3,
                 {{99, 60, 0},
                  {50, 60, 200},
                  {0, 60, 0},
                  {99, 30, 0},
                  {50, 30, 104},
                  {0, 30, 0},
                  {99, 0, 0},
                  {50, 0, 9},
                  {0, 0, 0}});
  const MeshData mesh = loadData().meshes.at(0);
  std::map<std::array<float, 2>, int> onSeam;
  for (const glm::vec3& point : mesh.positions) {
    if (point.z == 0.0f) ++onSeam[{point.x, point.y}];
  }
  EXPECT_GT(onSeam.size(), 8u);
  for (const auto& [point, count] : onSeam) EXPECT_EQ(count, 2);
  load();
  const auto top = scene.pick({fromQuake(49.75f, 59.99f, 300), {0, -1, 0}});
  ASSERT_TRUE(top);
  EXPECT_NEAR(top->point.y / kInch, 100.0f, 1.0f);
}

TEST_F(QuakeLevel, StagesBlendAsInTheGame) {
  addImage("textures/glow.png", {60, 0, 0});
  addImage("textures/clear.png", {200, 200, 200, 100});
  addImage("textures/grey.png", {64, 128, 128});
  const std::string brown = "{ map textures/brown.tga }\n";
  const std::string lit = brown + "{ map $lightmap blendFunc filter }\n";
  const Color half{32, 32, 32};
  EXPECT_EQ(show(brown, half), kBrown);
  EXPECT_TRUE(isNear(show(lit, half), {45, 35, 25}, 3));
  EXPECT_TRUE(isNear(show("{ map textures/brown rgbGen vertex }"), {45, 35, 25}, 3));
  const std::string doubled = "{ map $lightmap blendFunc GL_DST_COLOR GL_SRC_COLOR }";
  EXPECT_TRUE(isNear(show("{ map textures/brown rgbGen identity }" + doubled, half), kBrown, 4));
  EXPECT_TRUE(isNear(show(brown + doubled), kBrown));
  EXPECT_TRUE(isNear(show(lit + "{ map textures/glow blendFunc add }", half), {105, 35, 25}, 4));
  EXPECT_TRUE(isNear(show(lit + "{ map textures/grey blendFunc GL_DST_COLOR GL_SRC_COLOR }"), {45, 70, 50}, 3));
  EXPECT_TRUE(isNear(show("{ map textures/glow blendFunc GL_ONE GL_ONE }"), {110, 50, 50}, 4));
  EXPECT_TRUE(isNear(show("{ map textures/clear blendFunc blend }"), {109, 109, 109}, 5));
  EXPECT_TRUE(isNear(show("{ map $whiteimage rgbGen const ( .5 .5 .5 )\nblendFunc filter }"), {25, 25, 25}, 3));
  EXPECT_EQ(show("{ map textures/clear alphaFunc GE128 }"), kBackdrop);
  EXPECT_EQ(show("{ map textures/clear alphaFunc GT0 }"), (Color{200, 200, 200}));
  EXPECT_EQ(show("{ map textures/clear alphaFunc LT128 }"), (Color{200, 200, 200}));
  EXPECT_EQ(show("surfaceparm fog"), kBackdrop);
  const glm::vec4 mixed = (kBrown.toLinear() + Color{60, 0, 0}.toLinear()) / 2.0f;
  EXPECT_TRUE(isNear(show(brown + "{ map textures/glow blendFunc blend alphaGen vertex }"), Color::fromLinear(mixed)));
  show("cull none\n" + brown);
  EXPECT_EQ(look(fromQuake(32, 32, -20), {0, 1, 0}), kBrown);
  EXPECT_TRUE(warnings.empty());
}

TEST_F(QuakeLevel, ScriptsAreReadHoweverTheyAreSaved) {
  level.addFloor(level.addShader("textures/it"), -1);
  for (const char* script : {
           "\xEF\xBB\xBFtextures/it\r\n{\r\n\tsurfaceparm trans\r\n\t{\r\n\t\tmap textures/brown\r\n\t}\r\n}",
           "other { { } }\r// {\rTextures\\IT /* } */ {\rsort 3\r{MAP \"textures\\brown.jpg\"}}",
       }) {
    addFile("scripts/test.shader", script);
    load();
    EXPECT_EQ(lookDownAt(32, 32), kBrown) << script;
  }
  EXPECT_TRUE(warnings.empty());
}

TEST_F(QuakeLevel, TheSkyBoxHasEachFaceWhereTheGameHasIt) {
  const std::map<std::string, glm::vec3> ways = {{"rt", fromQuake(1, 0, 0)}, {"lf", fromQuake(-1, 0, 0)},
                                                 {"bk", fromQuake(0, 1, 0)}, {"ft", fromQuake(0, -1, 0)},
                                                 {"up", fromQuake(0, 0, 1)}, {"dn", fromQuake(0, 0, -1)}};
  const auto colorOf = [](const std::string& side) { return Color::fromRgb(side[0] * 1000 + side[1]); };
  for (const auto& [side, way] : ways) addImage("env/box_" + side + ".png", colorOf(side));
  show("skyParms env/box - -");
  for (const auto& [side, way] : ways) EXPECT_EQ(look(fromQuake(32, 32, 20), way), colorOf(side)) << side;
  show("skyParms full 512 -\n{ map textures/brown }");
  EXPECT_EQ(look({}, {1, 1, 0.3f}), kBrown);
}

TEST_F(QuakeLevel, WithoutScriptsItGoesByFlagsAndWarnsOnceOfEachMissingImage) {
  const int missing = level.addShader("textures/absent");
  level.addFloor(missing, -3);
  level.addFloor(missing, -3, {100, 0, 0});
  level.addFloor(level.addShader("textures/brown_10k"), -3, {200, 0, 0});
  level.addFloor(level.addShader("textures/fog", 0x4c00, 0x20000040), -3, {300, 0, 0});
  level.addFloor(level.addShader("textures/brown", 0x80), -3, {400, 0, 0});
  load();
  EXPECT_TRUE(isNear(lookDownAt(32, 32), {128, 128, 128}));
  EXPECT_TRUE(isNear(lookDownAt(232, 32), kBrown));
  EXPECT_EQ(lookDownAt(332, 32), kBackdrop);
  EXPECT_EQ(lookDownAt(432, 32), kBackdrop);
  ASSERT_EQ(warnings.size(), 2u);
  EXPECT_NE(warnings[0].find("textures/absent"), std::string::npos);
}

TEST_F(QuakeLevel, SpawnPointsBecomeCamerasAndDoorsBecomeNodes) {
  level.lumps[LevelWriter::Entities] = R"({ "classname" "worldspawn" "message" "}" }
    { "classname" "info_player_intermission" "origin" "0 0 100" "target" "gun" }
    { "classname" "info_player_deathmatch" "origin" "10 20 24" "angle" "90" }
    { "classname" "weapon_railgun" "targetname" "gun" "origin" "100 0 0" }
    { "classname" "func_door" "model" "*1" "angle" "90" })";
  level.endModel();
  level.addFloor(level.addShader("textures/brown"), -3);
  level.endModel({{0, 0, 0}, {64, 64, 0}});
  const Ref<ModelNode> model = load();
  ASSERT_EQ(model->getCameras().size(), 2u);
  const auto wayOf = [&](int camera) { return model->getCameras()[camera]->getRotation() * glm::vec3(0, 0, -kInch); };
  EXPECT_LT(glm::distance(model->getCameras()[0]->getWorldPosition(), fromQuake(10, 20, 50)), 1e-5f);
  EXPECT_LT(glm::distance(wayOf(0), fromQuake(0, 1, 0)), 1e-5f);
  EXPECT_LT(glm::distance(wayOf(1), fromQuake(0.7071f, 0, -0.7071f)), 1e-5f);
  EXPECT_EQ(model->findByName("weapon_railgun:gun")->getPosition(), fromQuake(100, 0, 0));
  EXPECT_TRUE(isNear(lookDownAt(5, 5), kBrown));
  EXPECT_EQ(model->findByName("func_door")->getPosition(), fromQuake(32, 32, 0));
  model->findByName("func_door")->setPosition({});
  EXPECT_TRUE(isNear(lookDownAt(-30, -30), kBrown));
}

TEST_F(QuakeLevel, CollisionHasClipBrushesButNoWaterAndDrawsNothing) {
  level.addBrush(level.addShader("textures/clip", 0x80, 0x10000), {{-99, -99, -16}, {99, 99, 0}});
  level.addBrush(level.addShader("textures/water", 0, 0x20), {{-99, -99, 0}, {99, 99, 50}});
  const Ref<Node> walls = load()->findByName("collision");
  walls->setVisible(true);
  const MoveResult end = scene.moveEllipsoid({.center = {0, 5, 0}, .fall = {0, -9, 0}}, {.subtree = walls.get()});
  EXPECT_NEAR(end.center.y, Collider().radii.y, 0.01f);
  EXPECT_EQ(lookDownAt(0, 0), kBackdrop);
  EXPECT_EQ(device->getVideoDriver().getStatistics().triangles, 0u);
}

TEST_F(QuakeLevel, IsSplitSoThatMostOfItIsCulled) {
  const int shader = level.addShader("textures/brown");
  for (int tile = 0; tile < 64 * 64; ++tile) level.addFloor(shader, -3, glm::ivec3(tile % 64, tile / 64, 0) * 64);
  load();
  lookDownAt(100, 100);
  EXPECT_EQ(scene.getCullingStatistics().drawnMeshNodes, 1u);
  EXPECT_EQ(scene.getCullingStatistics().culledMeshNodes, 31u);
}

TEST_F(QuakeLevel, EveryTruncationIsRefused) {
  level.addFloor(level.addShader("textures/brown"), -3);
  level.addBrush(0, {{0, 0, 0}, {1, 1, 1}});
  const std::string whole = level.write();
  for (std::size_t size = 0; size < whole.size(); ++size) {
    addFile("cut.bsp", whole.substr(0, size));
    EXPECT_TRUE(failsWith([&] { scene.addModel("cut.bsp"); }, {"cut.bsp"})) << size;
  }
}

TEST_F(QuakeLevel, DamageAndLimitsAreNamed) {
  level.addFloor(level.addShader("textures/brown"), -3);
  level.addBrush(0, {{0, 0, 0}, {1, 1, 1}});
  const LevelWriter good = level;
  const auto damage = [&](LevelWriter::Lump lump, std::size_t field, std::uint32_t value) {
    level = good;
    std::memcpy(&level.lumps[lump][field * 4], &value, 4);
  };
  damage(LevelWriter::Surfaces, 0, 7);
  EXPECT_TRUE(isRefused("surface 0 uses shaders 7"));
  damage(LevelWriter::Surfaces, 3, ~0u);
  EXPECT_TRUE(isRefused("surface 0 uses vertices"));
  damage(LevelWriter::Surfaces, 2, 2);
  EXPECT_TRUE(isRefused("patch of 0x0"));
  damage(LevelWriter::Indices, 0, 4);
  EXPECT_TRUE(isRefused("the index 4"));
  damage(LevelWriter::Vertices, 0, 0x7fc00000);
  EXPECT_TRUE(isRefused("vertex 0 is not within"));
  damage(LevelWriter::Brushes, 1, 1025);
  level.lumps[LevelWriter::Sides].resize(1025 * 8);
  EXPECT_TRUE(isRefused("limit of 1024"));
  level = good;
  level.lumps[LevelWriter::Shaders].resize(16385 * 72);
  EXPECT_TRUE(isRefused("limit of 16384"));
  level = good;
  level.lumps[LevelWriter::Entities] = R"({ "classname" "func_door" "model" "*1" })";
  EXPECT_TRUE(isRefused("the model *1"));
  level.version = 38;
  EXPECT_TRUE(isRefused("version 38"));

  // Each entity makes meshes of the same surfaces.
  level = good;
  for (int surface = 0; surface < 200; ++surface) level.addFloor(0, -3);
  level.endModel();
  level.lumps[LevelWriter::Models] += std::string(level.lumps[LevelWriter::Models]);
  for (int entity = 0; entity < 200; ++entity) level.lumps[LevelWriter::Entities] += R"({"model" "*1"})";
  EXPECT_TRUE(failsWith([&] { loadData({.baseGeometryLimit = 0}); }, {"unpack to more than"}));
}

}  // namespace
}  // namespace marsh::test
