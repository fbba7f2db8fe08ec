#include <fmt/core.h>
#include <gtest/gtest.h>
#include <marshlight/assets/image_io.h>
#include <marshlight/assets/model_data.h>
#include <marshlight/assets/scene_settings.h>
#include <marshlight/assets/special_node.h>
#include <marshlight/core/logger.h>
#include <marshlight/io/file_system.h>
#include <marshlight/scene/model_node.h>
#include <marshlight/scene/particle_system_node.h>
#include <marshlight/scene/terrain_node.h>
#include <marshlight/video/mesh.h>

#include <glm/geometric.hpp>

#include <map>
#include <numbers>

#include "assets/model_loader.h"
#include "core/job_pool.h"
#include "support/expect_error.h"
#include "support/images.h"

namespace marsh::test {
namespace {

using Values = std::vector<std::pair<std::string, std::string>>;

constexpr float kPi = std::numbers::pi_v<float>;
/// Clockwise from -Z, where Irrlicht's camera stands.
constexpr const char* kCorners = "0 0 1 0 0 -1 80ff0000 0 1\n0 1 1 0 0 -1 80ff0000 0 0\n1 0 1 0 0 -1 80ff0000 1 1";

std::string list(const Values& values, std::string_view element = "attributes") {
  std::string text;
  for (const auto& [name, value] : values) text += fmt::format("<string name=\"{}\" value=\"{}\" />\n", name, value);
  return fmt::format("<{0}>\n{1}</{0}>\n", element, text);
}

std::string wrap(std::string_view element, const std::vector<Values>& lists) {
  std::string text;
  for (const Values& values : lists) text += list(values);
  return fmt::format("<{0}>{1}</{0}>", element, text);
}

std::string node(std::string_view type, const Values& values, std::string_view inside = "") {
  return fmt::format("<node type=\"{}\">{}{}</node>\n", type, list(values), inside);
}

std::string scene(std::string_view nodes, const Values& values = {}) {
  return fmt::format("<?xml version=\"1.0\"?>\n<irr_scene>{}{}</irr_scene>", list(values), nodes);
}

std::string mesh(const Values& material = {}, std::string_view type = "standard", std::string_view vertices = kCorners,
                 std::string_view indices = "0 1 2") {
  return fmt::format(
      "<?xml version=\"1.0\"?>\n<mesh version=\"1.0\"><buffer>{}<vertices type=\"{}\" vertexCount=\"3\">{}</vertices>"
      "<indices indexCount=\"3\">{}</indices></buffer></mesh>",
      list(material, "material"), type, vertices, indices);
}

testing::AssertionResult isAt(const glm::vec3& actual, const glm::vec3& expected) {
  if (glm::distance(actual, expected) < 2e-3f) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "it is at " << actual.x << ", " << actual.y << ", " << actual.z;
}

class IrrlichtTest : public testing::Test {
 public:
  IrrlichtTest() {
    const auto ramp = [](int x, int y) { return Color{static_cast<std::uint8_t>(20 * x + 100 * y), 0, 0}; };
    files.addMemoryFile("maps/a.png", encodePng(makeImage({3, 3}, ramp)));
    add("a.irrmesh", mesh());
  }

  void add(std::string_view path, std::string_view text) { files.addMemoryFile(path, {text.begin(), text.end()}); }
  ModelData load(std::string_view text, std::string_view path = "test.xml") {
    add(path, text);
    return loadModelData(files, path, jobs, logger, options);
  }
  Ref<ModelNode> create(std::string_view nodes) { return ModelNode::create(load(scene(nodes))); }
  /// Where a child at (1, 2, 3) of a node with these animators is at a time.
  glm::vec3 follow(const std::vector<Values>& animators, double seconds, const char* angles = "0, 0, 0") {
    const auto model =
        create(node("empty", {{"Rotation", angles}},
                    wrap("animators", animators) + node("empty", {{"Name", "it"}, {"Position", "1, 2, 3"}})));
    model->showAnimationAt(0, seconds);
    return model->findByName("it")->getWorldPosition();
  }

  FileSystem files;
  JobPool jobs{1};
  LoadOptions options;
  std::vector<std::string> warnings;
  Logger logger{LogLevel::Warning, [this](LogLevel, std::string_view message) { warnings.emplace_back(message); }};
};

TEST_F(IrrlichtTest, MeshIsMirroredAndKeepsItsFront) {
  const MeshData triangle = load(mesh()).meshes.at(0);
  EXPECT_EQ(triangle.positions[1], glm::vec3(0, 1, -1));
  EXPECT_EQ(triangle.normals[0], glm::vec3(0, 0, 1));
  EXPECT_EQ(triangle.indices, (std::vector<std::uint32_t>{0, 2, 1}));
  EXPECT_EQ(triangle.texCoords[2], glm::vec2(1, 1));
  EXPECT_TRUE(isAt(triangle.colors[2], {1, 0, 0}));
  EXPECT_FLOAT_EQ(triangle.colors[2].a, 128.0f / 255.0f);
}

TEST_F(IrrlichtTest, ReadsTheOtherVertexTypes) {
  const auto thrice = [](const std::string& more) {
    const std::string vertex = "0 0 0 0 0 -1 ffffffff 0 0 " + more + "\n";
    return vertex + vertex + vertex;
  };
  EXPECT_EQ(load(mesh({}, "2tcoords", thrice("0.25 0,5"))).meshes[0].secondTexCoords[2], glm::vec2(0.25f, 0.5f));
  EXPECT_EQ(load(mesh({}, "tangents", thrice("2 0 0 0 -1 0"))).meshes[0].tangents[2], glm::vec4(1, 0, 0, -1));
  EXPECT_TRUE(load(mesh({}, "tangents", thrice("-nan 1.#QNAN0 0 0 1 0"))).meshes[0].tangents.empty());
}

TEST_F(IrrlichtTest, EveryEncodingGivesTheSame) {
  std::string ascii = scene(node("cube", {{"Name", "b@r"}, {"Position", "1,500000, 2,000000, 3,000000"}}));
  for (const int width : {2, 4}) {
    for (const bool isBigEndian : {false, true}) {
      std::string wide;
      const auto put = [&](std::uint32_t unit) {
        for (int i = 0; i < width; ++i) wide += static_cast<char>(unit >> 8 * (isBigEndian ? width - 1 - i : i));
      };
      put(0xfeff);
      for (const char letter : ascii) put(letter == '@' ? 0xe4 : letter);
      const ModelData::Node cube = load(wide).nodes.at(0);
      EXPECT_EQ(cube.name, "bär");
      EXPECT_EQ(cube.position, glm::vec3(1.5f, 2, -3));
    }
  }
  EXPECT_EQ(load("\xef\xbb\xbf" + ascii).nodes.at(0).name, "b@r");
}

TEST_F(IrrlichtTest, MaterialTypesChooseMapsAndBlending) {
  const auto convert = [&](const char* type, Values more = {}) {
    more.insert(more.end(), {{"Type", type}, {"Texture1", "maps/a.png"}, {"Texture2", "game/data/maps/a.png"}});
    return load(mesh(more)).materials.at(0);
  };
  EXPECT_EQ(convert("solid").properties.shading, Shading::Lambert);
  EXPECT_EQ(convert("solid", {{"Lighting", "false"}}).properties.shading, Shading::Unlit);
  EXPECT_TRUE(convert("solid", {{"Emissive", "ff808080"}}).emissiveMap);
  EXPECT_EQ(convert("lightmap").properties.shading, Shading::Unlit);
  EXPECT_NEAR(convert("lightmap_m4").properties.lightMapStrength, 21.1f, 0.1f);
  EXPECT_TRUE(convert("lightmap_light_m2").detailMap && convert("detail_map").detailMap);
  EXPECT_TRUE(convert("lightmap_add").emissiveMap);
  EXPECT_TRUE(convert("sphere_map").sphereMap && !convert("sphere_map").baseColorMap);
  EXPECT_TRUE(convert("reflection_2layer").sphereMap && convert("reflection_2layer").baseColorMap);
  EXPECT_TRUE(convert("normalmap_solid").normalMap && convert("parallaxmap_solid").normalMap);
  for (const auto& [type, mode] : std::map<std::string, AlphaMode>{{"trans_add", AlphaMode::Additive},
                                                                   {"trans_alphach", AlphaMode::Blend},
                                                                   {"trans_alphach_ref", AlphaMode::Mask},
                                                                   {"trans_vertex_alpha", AlphaMode::Blend},
                                                                   {"normalmap_trans_add", AlphaMode::Additive},
                                                                   {"onetexture_blend", AlphaMode::Blend}}) {
    EXPECT_EQ(convert(type.c_str()).properties.alphaMode, mode) << type;
  }
  // One plus one, once: 0x111.
  EXPECT_EQ(convert("onetexture_blend", {{"Param1", "273"}}).properties.alphaMode, AlphaMode::Additive);
  const ModelData::Material flags = convert("solid", {{"Wireframe", "true"},
                                                      {"BackfaceCulling", "false"},
                                                      {"BilinearFilter1", "false"},
                                                      {"TextureWrapU1", "texture_clamp_mirror"},
                                                      {"TextureWrapV1", "texture_clamp_clamp_to_edge"}});
  EXPECT_TRUE(flags.properties.wireframe && flags.properties.doubleSided);
  EXPECT_EQ(flags.baseColorMap->sampler,
            (Sampler{Filter::Nearest, Filter::Nearest, MipFilter::Nearest, Wrap::Mirror, Wrap::Clamp}));
  EXPECT_EQ(load(mesh({{"Type", "trans_add"}})).meshes[0].colors[0].a, 1.0f);
  EXPECT_TRUE(warnings.empty());
}

TEST_F(IrrlichtTest, ATextureCalledZeroIsNone) {
  const std::string none = R"(<materials><attributes><texture name="Texture1" value="0"/></attributes></materials>)";
  EXPECT_FALSE(load(scene(node("cube", {}, none))).materials.at(0).baseColorMap);
  EXPECT_TRUE(warnings.empty());
}

TEST_F(IrrlichtTest, DamageIsNamed) {
  const auto isRefused = [&](const std::string& text, std::string_view cause) {
    return failsWith([&] { load(text, "bad.irrmesh"); }, {"bad.irrmesh", cause});
  };
  EXPECT_TRUE(isRefused(mesh({}, "standard", kCorners, "0 1 3"), "index 3, but there are only 3"));
  EXPECT_TRUE(isRefused(mesh({}, "2tcoords"), "buffer 0"));
  EXPECT_TRUE(isRefused(mesh({}, "standard", "0 0 0"), "fewer than the 3 vertices"));
  EXPECT_TRUE(isRefused(mesh({}, "skinned"), "vertex type"));
  EXPECT_TRUE(isRefused("<other/>", "<other>"));
  EXPECT_TRUE(isRefused(scene(node("cube", {{"Name", "box"}, {"Position", "1, 2"}})), "\"box\": Position"));
  EXPECT_TRUE(isRefused(scene(node("particleSystem", Values(65, {"Affector", "Scale"}))), "limit of 64"));
  for (const std::string& whole : {mesh({{"Type", "solid"}}), scene(node("cube", {{"Size", "2"}}))}) {
    for (std::size_t length = 0; length < whole.size(); ++length) EXPECT_TRUE(isRefused(whole.substr(0, length), ""));
  }
  EXPECT_TRUE(failsWith([&] { load(scene(node("mesh", {{"Mesh", "self.irr"}})), "self.irr"); }, {"limit of 8"}));
  options.baseGeometryLimit = 1 << 16;
  EXPECT_TRUE(isRefused(scene(node("sphere", {{"PolyCount", "180"}})), "the limit for files of this size"));
}

TEST_F(IrrlichtTest, AStrayQuotationMarkCostsOneValue) {
  const ModelData model = load(scene(node("cube", {{"Name", "=\"x"}, {"Position", "1, 0, 0"}})));
  EXPECT_EQ(model.nodes.at(0).position.x, 1.0f);
  ASSERT_EQ(warnings.size(), 1u);
  EXPECT_NE(warnings[0].find("line 5"), std::string::npos) << warnings[0];
}

TEST_F(IrrlichtTest, UnknownNodesKeepTheirChildren) {
  const std::string child = node("empty", {{"Name", "it"}, {"Position", "1, 0, 0"}});
  const auto model =
      create(node("text", {{"Rotation", "90, 90, 0"}, {"Scale", "2, 1, 1"}, {"Visible", "false"}}, child) +
             node("text", {}) + node("mesh", {{"Mesh", "gone.x"}}));
  // In Irrlicht, a quarter turn about Y takes +X to -Z.
  EXPECT_TRUE(isAt(model->findByName("it")->getWorldPosition(), {0, 0, 2}));
  EXPECT_FALSE(model->findByName("it")->isVisibleInTree());
  EXPECT_EQ(warnings.size(), 2u);
}

TEST_F(IrrlichtTest, AMeshInAnUnreadFormatIsLeftOutButADamagedOneIsAnError) {
  add("old.my3d", "\x01\x02");
  EXPECT_EQ(load(scene(node("mesh", {{"Mesh", "old.my3d"}}) + node("cube", {}))).meshes.size(), 1u);
  EXPECT_EQ(warnings.size(), 1u);
  add("cut.irrmesh", mesh().substr(0, 100));
  EXPECT_TRUE(failsWith([&] { load(scene(node("mesh", {{"Mesh", "cut.irrmesh"}}))); }, {"cut.irrmesh", "cut short"}));
}

TEST_F(IrrlichtTest, NodesNestToAnyDepth) {
  std::string opening;
  std::string closing;
  for (int level = 0; level < 20'000; ++level) {
    opening += "<node type=\"empty\">";
    closing += "</node>";
  }
  EXPECT_EQ(load(scene(opening + closing)).nodes.back().parent, 19'998u);
}

TEST_F(IrrlichtTest, MeshesAreSharedAndWearTheScenesMaterials) {
  const std::string wires = wrap("materials", {{{"Wireframe", "true"}}});
  const ModelData model = load(scene(node("mesh", {{"Mesh", "a.irrmesh"}}, wires) +
                                     node("octTree", {{"Mesh", "C:\\game\\A.irrmesh"}}, wires) +
                                     node("mesh", {{"Mesh", "a.irrmesh"}, {"ReadOnlyMaterials", "true"}}, wires)));
  ASSERT_EQ(model.nodes.size(), 3u);
  EXPECT_EQ(model.meshes.size(), 1u);
  EXPECT_EQ(model.nodes[0].parts.at(0).material, model.nodes[1].parts.at(0).material);
  EXPECT_TRUE(model.materials[model.nodes[0].parts[0].material].properties.wireframe);
  EXPECT_FALSE(model.materials[model.nodes[2].parts.at(0).material].properties.wireframe);
}

TEST_F(IrrlichtTest, EachFormatStandsAsInIrrlicht) {
  const std::vector<ModelFormat> formats{{.extensions = {"obj", "ply", "bsp", "x"}, .load = [](ModelFile&) {
                                            return ModelData{.nodes = {{.name = "it", .position = {1, 2, 3}}}};
                                          }}};
  options.userFormats = formats;
  for (const auto& [name, place] : std::map<std::string, glm::vec3>{{"a.obj", {-1, 2, -3}},
                                                                    {"a.ply", {1, 3, -2}},
                                                                    {"a.bsp", glm::vec3(1, 2, 3) / 0.0254f},
                                                                    {"a.x", {1, 2, 3}}}) {
    add(name == "a.bsp" ? "maps/a.bsp" : name, name);
    EXPECT_TRUE(isAt(create(node("mesh", {{"Mesh", name}}))->findByName("it")->getWorldPosition(), place)) << name;
  }
}

TEST_F(IrrlichtTest, ObjAndStlHaveXMirroredAsInIrrlicht) {
  add("a.obj", "v 1 2 3\nv 1 2 4\nv 1 3 3\nf 1 2 3\n");
  add("a.stl",
      "solid\nfacet normal 0 0 0\nouter loop\nvertex 1 2 3\nvertex 1 2 4\nvertex 1 3 3\nendloop\nendfacet\nendsolid\n");
  for (const char* name : {"a.obj", "a.stl"}) {
    EXPECT_TRUE(isAt(create(node("mesh", {{"Mesh", name}}))->getBounds().min, {-1, 2, -4})) << name;
  }
}

TEST_F(IrrlichtTest, EachAnimatedMeshLoopsItsOwnFrames) {
  // It moves by 1 in each of its 100 frames.
  const auto slide = [](ModelFile&) {
    return ModelData{
        .nodes = {{.name = "it"}},
        .animations = {{.channels = {{.times = {0, 10}, .values = {0, 0, 0, 100, 0, 0}}}, .framesPerSecond = 10}}};
  };
  const std::vector<ModelFormat> formats{{.extensions = {"x"}, .load = slide}};
  options.userFormats = formats;
  add("a.x", "x");
  const auto play = [](const char* name, const char* rate, const char* loops) {
    return node("animatedMesh", {{"Name", name},
                                 {"Mesh", "a.x"},
                                 {"FramesPerSecond", rate},
                                 {"Looping", loops},
                                 {"StartFrame", "20"},
                                 {"EndFrame", "50"}});
  };
  const auto model = create(play("a", "0.025", "true") + play("b", "-0.004", "true") + play("c", "0.1", "false"));
  model->showAnimationAt(0, 2.0);
  for (const auto& [name, frame] : std::map<std::string, float>{{"a", 40}, {"b", 42}, {"c", 50}}) {
    EXPECT_NEAR(model->findByName(name)->findByName("it")->getPosition().x, frame, 1e-3f) << name;
  }
}

TEST_F(IrrlichtTest, RotationsAddToTheEulerAngles) {
  const std::vector<Values> spins{{{"Type", "rotation"}, {"Rotation", "0.3, 0, -0.1"}},
                                  {{"Type", "rotation"}, {"Rotation", "0, 0.7, 0"}}};
  const auto still = create(
      node("empty", {{"Rotation", "3010, 7020, -970"}}, node("empty", {{"Name", "it"}, {"Position", "1, 2, 3"}})));
  EXPECT_TRUE(isAt(follow(spins, 100.0, "10, 20, 30"), still->findByName("it")->getWorldPosition()));
  EXPECT_TRUE(isAt(follow({{{"Type", "rotation"}, {"Rotation", "0, 0.9, 0"}}}, 5.0), {3, 2, 1}));
}

TEST_F(IrrlichtTest, PathsRunAsInIrrlicht) {
  const glm::vec3 child(1, 2, -3);
  const Values circle{{"Type", "flyCircle"}, {"Center", "0, 5, 0"}, {"Radius", "10"}, {"Speed", "0.002"}};
  EXPECT_TRUE(isAt(follow({circle}, 50.0) - child, {-10 * std::cos(100.0f), 5, -10 * std::sin(100.0f)}));

  Values straight{{"Type", "flyStraight"}, {"Start", "0, 0, 0"}, {"End", "0, 0, 8"}, {"TimeForWay", "2000"}};
  EXPECT_TRUE(isAt(follow({straight}, 6.5) - child, {0, 0, -8}));
  straight.emplace_back("Loop", "true");
  EXPECT_TRUE(isAt(follow({straight}, 6.5) - child, {0, 0, -2}));
  straight.emplace_back("PingPong", "true");
  EXPECT_TRUE(isAt(follow({circle, straight}, 6.5) - child, {0, 0, -6}));

  // Half way from the second point to the third: their mean, plus an eighth of the difference of their tangents.
  Values spline{
      {"Type", "followSpline"}, {"Speed", "2"}, {"Point1", "0, 0, 0"}, {"Point2", "8, 0, 0"}, {"Point3", "8, 8, 0"}};
  EXPECT_TRUE(isAt(follow({spline}, 2.25) - child, {9, 4.5f, 0}));
  spline.emplace_back("PingPong", "true");
  EXPECT_TRUE(isAt(follow({spline}, 3.25) - child, {9, 4.5f, 0}));
}

TEST_F(IrrlichtTest, AFlyingCameraWatchesItsTarget) {
  const std::string flight = wrap("animators", {{{"Type", "flyCircle"}, {"Radius", "10"}, {"Speed", "0.001"}}});
  const auto model = create(node("camera", {}) + node("camera", {{"Target", "0, 3, 1"}, {"Fovy", "0.5"}}, flight));
  EXPECT_EQ(model->getSettings()->activeCamera, 1u);
  model->showAnimationAt(0, 20.0);
  const glm::mat4 world = model->getCameras().at(1)->getWorldTransform();
  EXPECT_TRUE(isAt(-world[2], glm::normalize(glm::vec3(0, 3, -1) - glm::vec3(world[3]))));
}

TEST_F(IrrlichtTest, LightsAreAsBrightAsInIrrlicht) {
  const auto findLux = [&](const char* radius) {
    const auto model =
        create(node("cube", {{"Size", "1"}}) + node("light", {{"Position", "0, 200, 0"}, {"Radius", radius}}));
    return model->getLights().at(0)->getLight().intensity / (200.0f * 200.0f);
  };
  // At twice its radius it shows half as much, and within its radius it does not burn out.
  EXPECT_NEAR(linearToSrgb(findLux("100") * 0.7f / kPi), 0.35f, 0.02f);
  EXPECT_NEAR(findLux("5000") * 0.7f / kPi, 1.0f, 0.02f);

  const Values air{{"AmbientLight", "0.5, 0.5, 0.5, 1"}, {"FogType", "FogLinear"}, {"FogEnd", "80"}};
  const ModelData foggy = load(scene(node("cube", {}, wrap("materials", {{{"FogEnable", "true"}}})), air));
  EXPECT_NEAR(foggy.settings->ambientLight.g, 0.214f, 1e-3f);
  EXPECT_EQ(foggy.settings->environmentIntensity, 0.0f);
  EXPECT_EQ(foggy.settings->fog.mode, FogMode::Linear);
  EXPECT_EQ(load(scene(node("cube", {}), air)).settings->fog.mode, FogMode::None);
  EXPECT_FALSE(load(scene(node("cube", {}))).settings->environmentIntensity);
}

TEST_F(IrrlichtTest, TerrainHasACornerAtItsPosition) {
  const auto model = create(
      node("terrain",
           {{"Name", "it"}, {"Heightmap", "/home/ann/maps/a.png"}, {"Position", "10, 1, 20"}, {"Scale", "2, 3, 4"}}));
  const auto& terrain = dynamic_cast<TerrainNode&>(*model->findByName("it"));
  // That corner is the picture's top right, and lightness is half the red.
  EXPECT_NEAR(terrain.getHeight(10, -20).value(), 1 + 3 * 20, 1e-3f);
  EXPECT_NEAR(terrain.getHeight(14, -28).value(), 1 + 3 * 100, 1e-3f);

  // Half a turn about (11, 21), its middle at a scale of 1, takes that corner to (12, 22).
  const auto turned = create(node("terrain", {{"Name", "it"},
                                              {"Heightmap", "maps/a.png"},
                                              {"Position", "10, 0, 20"},
                                              {"Rotation", "0, 180, 0"},
                                              {"Scale", "2, 1, 4"}}));
  EXPECT_NEAR(dynamic_cast<TerrainNode&>(*turned->findByName("it")).getHeight(12, -22).value(), 20, 1e-2f);
}

TEST_F(IrrlichtTest, SpritesIgnoreTheScaleOfTheirNodes) {
  const ModelData sign = load(scene(node("billBoard", {{"Scale", "2, 4, 1"}, {"Width", "6"}, {"Height", "8"}})));
  EXPECT_EQ(std::get<SpecialNode::Billboard>(sign.nodes.at(0).special->data).options.size, glm::vec2(3, 2));

  const auto model = create(node("particleSystem", {{"Name", "it"},
                                                    {"Scale", "2, 2, 2"},
                                                    {"Rotation", "0, 0, 90"},
                                                    {"Emitter", "Box"},
                                                    {"Box", "1, 1, 1"},
                                                    {"Direction", "0, 0, 0.03"},
                                                    {"MinParticlesPerSecond", "20"},
                                                    {"MaxParticlesPerSecond", "40"},
                                                    {"MinLifeTime", "2000"},
                                                    {"MaxLifeTime", "2000"},
                                                    {"ParticleWidth", "3"},
                                                    {"Affector", "Scale"},
                                                    {"ScaleToWidth", "6"},
                                                    {"ScaleToHeight", "6"}}));
  const auto particles = dynamic_cast<ParticleSystemNode&>(*model->findByName("it")).getParticles();
  ASSERT_NEAR(static_cast<float>(particles.size()), 60.0f, 1.0f);
  EXPECT_TRUE(isAt(particles[30].velocity, {0, 0, -30}));
  EXPECT_NEAR(particles[30].size, 3.0f + 3.0f * particles[30].age, 1e-3f);
}

TEST_F(IrrlichtTest, WaterHasIrrlichtsWaves) {
  const auto model = create(
      node("waterSurface",
           {{"Name", "it"}, {"Mesh", "a.irrmesh"}, {"WaveHeight", "2"}, {"WaveLength", "3"}, {"WaveSpeed", "500"}}));
  model->showAnimationAt(0, 7.0);
  float height = 0.0f;
  model->findByName("it")->visitMeshes([&](const MeshPlacement& placed) {
    for (std::size_t target = 0; target < 2; ++target) {
      height += placed.pose.morphWeights[target] * placed.mesh.getData().morphTargets[target].positions[0].y;
    }
  });
  // The first corner has x = 0 and z = 1.
  EXPECT_NEAR(height, 2.0f * (std::sin(14.0f) + std::cos(1.0f / 3.0f + 14.0f)), 2e-3f);
}

TEST_F(IrrlichtTest, SkyBoxFacesAreMirroredAndTurned) {
  const Values face{{"Texture1", "maps/a.png"}};
  const ModelData model = load(scene(node("skyBox", {}, wrap("materials", {face, {}, {}, {}, face}))));
  const auto readTopLeft = [&](std::string_view name) {
    return std::ranges::find(model.textures, name, &ModelData::Texture::name)->image.getPixel(1, 1).r;
  };
  EXPECT_EQ(readTopLeft("sky back"), 0);
  EXPECT_EQ(readTopLeft("sky top"), 40);
  EXPECT_EQ(readTopLeft("sky front"), 255);
  EXPECT_TRUE(load(scene(node("skyBox", {}, wrap("materials", {Values{{"Texture1", "gone.png"}}})))).meshes.empty());
}

TEST_F(IrrlichtTest, AssimpsSamplesLoad) {
  const std::string folder = "/usr/share/assimp/models";
  if (!files.exists(folder + "/IRR/scenegraphAnim.irr")) GTEST_SKIP() << "assimp-testmodels is not installed";
  files.mountFolder(folder);
  for (const char* name : {"IRR/scenegraphAnim.irr", "IRR/multipleAnimators.irr", "IRRMesh/testFormatDetection.xml"}) {
    EXPECT_FALSE(ModelNode::create(loadModelData(files, name, jobs, logger))->getBounds().isEmpty()) << name;
  }
}

}  // namespace
}  // namespace marsh::test
