#include <marshlight/scene/model_node.h>

#include <algorithm>
#include <cstring>
#include <numbers>
#include <random>

#include "assets/imported/importer.h"
#include "core/text.h"
#include "imported/loading.h"
#include "io/archive_builders.h"
#include "io/path.h"

namespace marsh::test {
namespace {

constexpr std::string_view kAssimpModels = "/usr/share/assimp/models";

bool hasImporter() {
  return *imported::getImporterFolder() != '\0';
}

class Imported : public Loading {
 protected:
  void SetUp() override {
    if (!hasImporter()) GTEST_SKIP() << "built without assimp";
  }

  std::string readText(const std::string& path) { return std::string(asText(files.readFile(path))); }
  std::string readModel(const std::string& name) { return readText(MARSHLIGHT_IMPORTED_MODELS "/" + name); }

  static std::size_t findNode(const ModelData& model, std::string_view name) {
    return std::ranges::find(model.nodes, name, &ModelData::Node::name) - model.nodes.begin();
  }
};

class AssimpModels : public Imported {
 protected:
  void SetUp() override {
    Imported::SetUp();
    if (!std::filesystem::exists(kAssimpModels)) GTEST_SKIP() << "assimp-testmodels is not installed";
  }

  static std::string locate(std::string_view path) { return joinPaths(kAssimpModels, path); }
};

TEST_F(Loading, SaysThatTheImporterIsMissing) {
  if (hasImporter()) GTEST_SKIP() << "built with assimp";
  EXPECT_TRUE(failsWith([&] { load("a.x", "xof 0303txt 0032"); }, {"a.x", "marshlight_importer", "assimp"}));
}

TEST_F(Imported, XIsRightHandedSkinnedAndAnimated) {
  const ModelData model = load("no extension", readModel("arm.x"));
  const MeshData& mesh = model.meshes.at(0);
  EXPECT_TRUE(isNear(getWorld(model, findNode(model, "Arm"))[3], {0, 1, -5}));
  EXPECT_TRUE(isNear(getFacing(mesh), {0, 0, 1}));
  EXPECT_EQ(mesh.texCoords.at(0), glm::vec2(0.25f, 0.125f));
  for (std::size_t vertex = 0; vertex < 3; ++vertex) {
    const std::size_t joint = model.skins.at(0).joints.at(mesh.joints.at(vertex).x);
    EXPECT_EQ(model.nodes[joint].name, mesh.positions[vertex].y == 1.0f ? "Arm" : "Body");
  }
  EXPECT_EQ(model.animations.at(0).name, "Wave");
  EXPECT_EQ(model.animations[0].framesPerSecond, 25.0);
  EXPECT_EQ(model.animations[0].channels.at(0).times, (std::vector<float>{0, 2}));
  EXPECT_EQ(model.animations[0].channels[0].values, (std::vector<float>{0, 1, 0, 0, 1, -2}));
}

TEST_F(Imported, XFindsTheMaterialThatAMeshNames) {
  const ModelData::Material material = load("a.x", readModel("arm.x")).materials.at(0);
  EXPECT_EQ(material.name, "Glass");
  EXPECT_TRUE(isNear(material.properties.baseColor, {0, 0.214f, 0}));
  EXPECT_EQ(material.properties.baseColor.a, 0.5f);
  EXPECT_EQ(material.properties.alphaMode, AlphaMode::Blend);
  EXPECT_TRUE(material.baseColorMap);
}

TEST_F(Imported, XMayDefineAMaterialAfterItsMesh) {
  std::string file = readModel("arm.x");
  const std::size_t start = file.find("Material Red");
  const std::string materials = file.substr(start, file.find("Frame Body") - start);
  file.erase(start, materials.size());
  const ModelData::Material material = load("a.x", file + materials).materials.at(0);
  EXPECT_EQ(material.name, "Glass");
  EXPECT_EQ(material.properties.baseColor.a, 0.5f);
}

TEST_F(Imported, XMayHaveASpaceAfterAString) {
  std::string file = readModel("arm.x");
  for (int string = 0; string < 2; ++string) file.insert(file.find("\";") + 1, " \t");
  const ModelData model = load("a.x", file);
  EXPECT_EQ(model.textures.at(0).name, "a.png");
  EXPECT_EQ(model.skins.size(), 1U);
}

TEST_F(Imported, AnIrrlichtSceneJoinsTheSetsOfAnXFile) {
  std::string file = readModel("arm.x");
  file.resize(file.find("AnimationSet"));
  const auto addSet = [&](std::string_view frame, int first, int from, int last, int to) {
    file += fmt::format(
        "AnimationSet {{ Animation {{ {{ {} }} AnimationKey {{ 2; 2; {};3;{},0,0;;, {};3;{},0,0;;; }} }} }}\n", frame,
        first, from, last, to);
  };
  addSet("Arm", 0, 1, 25, 1);
  // Its first key is dropped, since the set before has passed that frame.
  addSet("Arm", 10, 9, 50, 3);
  addSet("Arm", 75, 5, 100, 7);
  addSet("Body", 0, 0, 100, 8);
  files.addMemoryFile("a.x", {file.begin(), file.end()});
  const Ref<ModelNode> model = ModelNode::create(load("a.irr", R"(<irr_scene><node type="animatedMesh"><attributes>
      <string name="Mesh" value="a.x"/></attributes></node></irr_scene>)"));
  for (const auto& [seconds, x] : {std::pair{0.8, 1.0f}, {1.5, 2.0f}, {2.5, 4.0f}, {3.5, 6.0f}}) {
    model->showAnimationAt(0, seconds);
    EXPECT_NEAR(model->findByName("Arm")->getPosition().x, x, 1e-3f) << seconds;
    EXPECT_NEAR(model->findByName("Body")->getPosition().x, 2 * seconds, 1e-3) << seconds;
  }
}

TEST_F(Imported, XMayNameAMaterialByANumber) {
  std::string file = readModel("arm.x");
  for (int use = 0; use < 2; ++use) file.replace(file.find("Glass"), 5, "01");
  EXPECT_EQ(load("a.x", file).materials.at(0).name, "01");
}

TEST_F(Imported, XMayEndInASemicolonOrPadding) {
  for (const std::string& tail : {std::string(";\r\n"), std::string(3, '\0'), std::string("\x1a")}) {
    EXPECT_EQ(load("a.x", readModel("arm.x") + tail).meshes.size(), 1U);
  }
}

TEST_F(Imported, XMayHoldNormalsAndTextureCoordinatesInDeclData) {
  using Word = std::uint16_t;
  // A packed colour, the second texture coordinates, a normal and the first texture coordinates.
  std::string declData = pack(4, 4, 0, 10, 0, 1, 0, 5, 1, 2, 0, 3, 0, 1, 0, 5, 0, 24);
  for (const float u : {0.0f, 0.25f, 0.5f}) declData += pack(-1, 2.0f, 3.0f, 0.0f, 0.6f, -0.8f, u, 0.125f);
  const std::size_t count = declData.size() / 4;

  std::string text = "xof 0303txt 0032\nMesh { 3; 0;0;0;, 0;1;0;, 1;0;0;; // 7 }\n 1; 3;0,1,2;; DeclData {";
  for (std::size_t index = 0; index < count; ++index) {
    std::uint32_t number = 0;
    std::memcpy(&number, &declData[index * 4], 4);
    text += std::to_string(number) + ";";
  }
  const auto makeBinary = [&](const std::string& header, auto zero, auto one) {
    return header + pack(Word{1}, 4) + "Mesh" + pack(Word{10}, Word{6}, 1, 3) +
           pack(Word{7}, 9, zero, zero, zero, zero, one, zero, one, zero, zero) + pack(Word{6}, 5, 1, 3, 0, 1, 2) +
           pack(Word{1}, 8) + "DeclData" + pack(Word{10}, Word{6}, int(count)) + declData + pack(Word{11}, Word{11});
  };
  for (const std::string& file :
       {text + "} }", makeBinary("xof 0303bin 0032", 0.0f, 1.0f), makeBinary("xof 0303bin 0064", 0.0, 1.0)}) {
    SCOPED_TRACE(file.substr(0, 16));
    const MeshData mesh = load("a.x", file).meshes.at(0);
    for (std::size_t vertex = 0; vertex < 3; ++vertex) {
      const glm::vec3 position = mesh.positions.at(vertex);
      EXPECT_TRUE(isNear(mesh.normals.at(vertex), {0, 0.6f, 0.8f}));
      EXPECT_TRUE(isNear({mesh.texCoords.at(vertex), 0}, {position.x / 2 + position.y / 4, 0.125f, 0}));
      EXPECT_TRUE(isNear({mesh.secondTexCoords.at(vertex), 0}, {2, 3, 0}));
    }
  }
}

TEST_F(Imported, ColladaIsInMetresWithYUp) {
  const ModelData model = load("a.xml", readModel("room.dae"));
  EXPECT_TRUE(isNear(getWorld(model, findNode(model, "wall")) * glm::vec4(2, 0, 2, 1), {1, 1, 0}));
  EXPECT_EQ(model.meshes.at(0).positions.size(), 4U);
  EXPECT_EQ(model.meshes.at(1).topology, Topology::Lines);
  EXPECT_NEAR(model.cameras.at(0).fieldOfView, glm::radians(60.0f), 1e-4f);
  EXPECT_FLOAT_EQ(model.cameras[0].nearPlane, 0.5f);
  // The lamp is 4 m from the middle of the wall.
  EXPECT_NEAR(model.lights.at(0).intensity, std::numbers::pi * 16, 0.01);
  EXPECT_NEAR(model.lights[0].innerConeAngle, glm::radians(20.0f), 1e-4f);
}

TEST_F(Imported, ColladaMayCallOpaqueZero) {
  const ModelData model = load("a.dae", readModel("room.dae"));
  EXPECT_TRUE(isNear(model.materials.at(0).properties.baseColor, {0.214f, 0, 1}));
  EXPECT_EQ(model.materials[0].properties.baseColor.a, 0.75f);
  EXPECT_EQ(model.materials.at(1).properties.alphaMode, AlphaMode::Opaque);
  ASSERT_EQ(warnings.size(), 1U);
  EXPECT_NE(warnings[0].find("gone away.png"), std::string::npos) << warnings[0];
}

TEST_F(Imported, ZippedColladaIsMendedAndHasItsOwnImages) {
  std::string room = readModel("room.dae");
  room.insert(room.find("0.5 0 1 1"), "\n ");
  const std::string_view absent = "file:///C:/art/gone%20away.png";
  room.replace(room.find(absent), absent.size(), "../Maps/a.png");
  const ZipEntry document{"scenes/my room.dae", room};
  const ZipEntry decoy{"a.png", readText("a.png")};
  const ZipEntry image{"maps/a.png", readText("b.png")};
  const ZipEntry manifest{"manifest.xml", "<dae_root>./scenes/my%20room.dae#scene</dae_root>"};
  for (const ZipEntry& first : {manifest, ZipEntry{"__MACOSX/._room.dae", "attributes"}}) {
    const ZipEntry other{first.name == manifest.name ? "other.dae" : "notes.txt", "not a document"};
    const ModelData model = load("a.zae", makeZip({first, other, decoy, document, image}));
    EXPECT_TRUE(isNear(model.materials.at(0).properties.baseColor, {0.214f, 0, 1}));
    EXPECT_NEAR(model.cameras.at(0).fieldOfView, glm::radians(60.0f), 1e-4f);
    EXPECT_EQ(model.textures.at(0).image.getPixel(0, 0), (Color{0, 255, 0, 255}));
  }
  EXPECT_TRUE(warnings.empty());
  EXPECT_TRUE(failsWith([&] { load("a.zae", makeZip({manifest, {"b.dae", room}})); }, {"a.zae", "scenes/my room.dae"}));
  EXPECT_TRUE(failsWith([&] { load("a.zae", makeZip({{"a.dae.txt", room}})); }, {"a.zae", "no .dae file"}));
  const std::string bomb = makeZip({{.name = "a.dae", .text = room, .size = 1 << 20}});
  options.baseGeometryLimit = 1 << 16;
  EXPECT_TRUE(failsWith([&] { load("a.zae", bomb); }, {"a.zae", "the limit for files of this size"}));
}

TEST_F(Imported, FbxHasItsUnitsEmbeddedImageAndMorphs) {
  const ModelData model = load("no extension", readModel("face.fbx"));
  const std::size_t face = findNode(model, "Face");
  EXPECT_TRUE(isNear(getWorld(model, face) * glm::vec4(100, -100, 200, 1), {2.54f, 5.08f, 2.54f}));
  const ModelData::Material& material = model.materials.at(0);
  EXPECT_EQ(material.properties.baseColor, glm::vec4(1.0f));
  EXPECT_EQ(material.baseColorMap.value().transform, (TextureTransform{{0.25f, -1.25f}, 0.0f, {2, 2}}));
  EXPECT_EQ(model.textures.at(0).image.getPixel(0, 0), (Color{0, 0, 255, 255}));
  EXPECT_EQ(model.meshes.at(0).morphTargets.at(0).positions.at(1), glm::vec3(0, 0, 10));
  EXPECT_EQ(model.nodes[face].morphWeights, std::vector<float>{0});
  EXPECT_EQ(model.animations.at(0).channels.at(0).times, (std::vector<float>{0, 2}));
  EXPECT_EQ(model.animations[0].channels[0].values, (std::vector<float>{0, 0.5f}));
}

TEST_F(Imported, ThreeDsHasYUpAndAimsItsCamera) {
  using Word = std::uint16_t;
  const auto chunk = [](Word id, const std::string& body) { return pack(id, int(body.size() + 6)) + body; };
  const std::string mesh = chunk(0x4110, pack(Word{3}, glm::vec3(0), glm::vec3(1, 0, 0), glm::vec3(0, 0, 1))) +
                           chunk(0x4120, pack(Word{1}, glm::u16vec4(0, 1, 2, 0)));
  const std::string camera = pack(glm::vec3(10, 0, 0), glm::vec3(0), 0.0f, 40.0f);
  const std::string editor = chunk(0x0100, pack(4.0f)) + chunk(0x4000, pack("wall") + chunk(0x4100, mesh)) +
                             chunk(0x4000, pack("eye") + chunk(0x4700, camera));
  const ModelData model = load("no extension", chunk(0x4d4d, chunk(0x3d3d, editor)));
  EXPECT_TRUE(isNear(getWorld(model, 1) * glm::vec4(getFacing(model.meshes.at(0)), 0.0f), {0, 0, 1}));
  const glm::mat4 eye = getWorld(model, findNode(model, ""));
  EXPECT_TRUE(isNear(eye[3], {10, 0, 0}));
  EXPECT_TRUE(isNear(eye[2], {1, 0, 0}));
  EXPECT_TRUE(isNear(eye[1], {0, 1, 0}));
  // A lens of 40 mm sees 60 degrees across.
  EXPECT_NEAR(std::tan(model.cameras.at(0).fieldOfView / 2), std::tan(glm::radians(30.0f)) * 3 / 4, 1e-3f);
}

TEST_F(Imported, Ms3dOfVersion3MovesAJointAlongItsOwnAxes) {
  using Word = std::uint16_t;
  const auto name = [](std::string text) { return text.append(32 - text.size(), '\0'); };
  std::string file = "MS3D000000" + pack(3, Word{3});
  for (const glm::vec3 corner : {glm::vec3(0), glm::vec3(1, 0, 0), glm::vec3(0, 1, 0)})
    file += pack('\0', corner, Word{0});
  file += pack(Word{1}, glm::u16vec4(0, 0, 1, 2), glm::mat3(0.0f), glm::vec3(0), glm::vec3(0.25f), Word{0});
  file += pack(Word{1}, '\0') + name("group") + pack(Word{1}, Word{0}, '\xff', Word{0}, 24.0f, 0.0f, 48);
  file += pack(Word{1}, '\0') + name("joint") + name("") + pack(0.0f, 0.0f, glm::radians(90.0f), glm::vec3(5, 0, 0));
  file += pack(Word{0}, Word{2}, 0.0f, glm::vec3(0), 2.0f, glm::vec3(1, 0, 0));
  const ModelData model = load("no extension", file);
  EXPECT_TRUE(isNear(model.meshes.at(0).normals.at(0), {0, 0, 1}));
  EXPECT_EQ(model.meshes[0].texCoords.at(0).y, 0.25f);
  const ModelData::Channel& channel = model.animations.at(0).channels.at(0);
  EXPECT_EQ(channel.times, (std::vector<float>{0, 2}));
  EXPECT_TRUE(isNear({channel.values.at(3), channel.values.at(4), channel.values.at(5)}, {5, 1, 0}));
}

TEST_F(Imported, TextMayHaveAMarkAndWindowsLineEnds) {
  for (const std::string name : {"arm.x", "face.fbx", "room.dae"}) {
    std::string saved = "\xef\xbb\xbf";
    for (const char letter : readModel(name)) saved += letter == '\n' ? std::string("\r\n") : std::string(1, letter);
    saved.resize(saved.size() - 2);
    EXPECT_EQ(load(name, saved).meshes.at(0).positions, load(name, readModel(name)).meshes.at(0).positions) << name;
  }
}

TEST_F(AssimpModels, AllLoad) {
  // The first is cut short on purpose, and the second has had its zeros turned into spaces.
  const std::vector<std::string> damaged = {"OV_GetNextToken", "transparentTest.fbx"};
  const std::vector<std::string> others = {"jpg", "png", "tga", "txt"};
  int count = 0;
  for (const char* folder : {"3DS", "B3D", "Collada", "FBX", "MS3D", "X"}) {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(locate(folder))) {
      const std::string path = toUtf8(entry.path());
      const std::string extension = getFileExtension(path);
      if (entry.is_directory() || std::ranges::count(others, extension) > 0) continue;
      SCOPED_TRACE(path);
      if (std::ranges::count(damaged, entry.path().filename().string()) > 0) {
        EXPECT_THROW(loadPath(path), Error);
        continue;
      }
      ModelData model = loadPath(path);
      EXPECT_FALSE(model.meshes.empty() && model.cameras.empty() && model.lights.empty() && model.animations.empty());
      EXPECT_NO_THROW(ModelNode::create(std::move(model)));
      ++count;
    }
  }
  EXPECT_GE(count, 70);
}

TEST_F(AssimpModels, AreRefusedWhenCutAndSurviveDamage) {
  for (const char* path :
       {"3DS/RotatingCube.3DS", "Collada/cube_tristrips.dae", "Collada/duck.zae", "FBX/box.fbx",
        "MS3D/twospheres_withmats.ms3d", "X/test_cube_binary.x", "X/test_cube_compressed.x", "X/test.x"}) {
    SCOPED_TRACE(path);
    const std::string file = readText(locate(path));
    const std::string name = "bad." + getFileExtension(path);
    std::mt19937 random(file.size());
    for (std::size_t eighths = 2; eighths < 8; ++eighths) {
      EXPECT_TRUE(failsWith([&] { load(name, file.substr(0, file.size() * eighths / 8)); }, {name})) << eighths;
      std::string changed = file;
      for (int change = 0; change < 4; ++change) changed[random() % file.size()] = static_cast<char>(random());
      try {
        EXPECT_FALSE(load(name, changed).nodes.empty());
      } catch (const Error& error) {
        EXPECT_TRUE(std::string_view(error.what()).starts_with(name)) << error.what();
      }
    }
  }
}

}  // namespace
}  // namespace marsh::test
