#include "imported/loading.h"

namespace marsh::test {
namespace {

using B3d = Loading;

std::string b3dChunk(const std::string& tag, const std::string& body) {
  return tag + pack(static_cast<std::int32_t>(body.size())) + body;
}

std::string b3dFile(const std::string& chunks) {
  return b3dChunk("BB3D", pack(1) + chunks);
}

std::string b3dNode(const std::string& chunks, glm::vec3 position = {}, glm::vec4 wxyz = {1, 0, 0, 0}) {
  return b3dChunk("NODE", pack("node", position, glm::vec3(1.0f), wxyz) + chunks);
}

/// It is clockwise from -Z, and so faces a left-handed camera. It has colours and two sets of coordinates.
std::string b3dTriangle(int meshBrush = -1, int lastIndex = 2) {
  std::string vertices = pack(2, 2, 2);
  for (const glm::vec3 corner : {glm::vec3(0, 0, 3), glm::vec3(0, 1, 3), glm::vec3(1, 0, 3)}) {
    vertices += pack(corner, glm::vec4(0.5f, 0.0f, 1.0f, 1.0f), 0.25f, 0.125f, 0.75f, 0.5f);
  }
  return b3dChunk("MESH", pack(meshBrush) + b3dChunk("VRTS", vertices) + b3dChunk("TRIS", pack(-1, 0, 1, lastIndex)));
}

std::string b3dBrush(int effects, int firstFlags, int secondFlags, int first, int second) {
  const std::string textures = pack("a.png", firstFlags, 2, 0.0f, 0.0f, 3.0f, 1.0f, 0.0f) +
                               pack("b.png", secondFlags, 5, 0.0f, 0.0f, 1.0f, 1.0f, 0.0f);
  return b3dChunk("TEXS", textures) +
         b3dChunk("BRUS", pack(2, "brush", glm::vec4(0.5f, 1, 1, 1), 0.0f, 1, effects, first, second));
}

std::string b3dSkinned() {
  std::string bones;
  for (int bone = 1; bone <= 5; ++bone) {
    const std::string keys =
        b3dChunk("KEYS", pack(1, 21, glm::vec3(0, 0, 4))) + b3dChunk("KEYS", pack(1, 1, glm::vec3(0)));
    bones += b3dNode(b3dChunk("BONE", pack(0, static_cast<float>(bone))) + (bone == 1 ? keys : ""), {0, 2, 0});
  }
  return b3dFile(b3dNode(b3dTriangle() + bones + b3dChunk("ANIM", pack(0, 21, 10.0f)), {7, 0, 0}));
}

TEST_F(B3d, BecomesRightHanded) {
  const float half = std::sqrt(0.5f);
  const ModelData model = load("no extension", b3dFile(b3dNode(b3dTriangle(), {1, 2, 3}, {half, 0, half, 0})));
  const MeshData& mesh = model.meshes.at(0);
  EXPECT_TRUE(isNear(mesh.positions[0], {0, 0, -3}));
  EXPECT_TRUE(isNear(getFacing(mesh), {0, 0, 1}));
  EXPECT_TRUE(isNear(mesh.normals[0], {0, 0, 1}));
  EXPECT_TRUE(isNear(mesh.colors[0], {0.214f, 0, 1}));
  EXPECT_EQ(mesh.texCoords[0], glm::vec2(0.25f, 0.125f));
  EXPECT_EQ(mesh.secondTexCoords[0], glm::vec2(0.75f, 0.5f));
  // In Blitz3D this quaternion turns +X to +Z.
  EXPECT_TRUE(isNear(getWorld(model, 0) * glm::vec4(1, 0, 0, 1), {1, 2, -4}));
}

TEST_F(B3d, TakesTheBrushOfItsMesh) {
  const ModelData model = load("a.b3d", b3dFile(b3dBrush(16, 4 | 16, 0, 0, -1) + b3dNode(b3dTriangle(0))));
  const ModelData::Material& material = model.materials.at(0);
  EXPECT_TRUE(isNear(material.properties.baseColor, {0.214f, 1, 1}));
  EXPECT_TRUE(material.properties.doubleSided);
  EXPECT_TRUE(model.meshes[0].colors.empty());
  EXPECT_EQ(material.baseColorMap.value().sampler.wrapU, Wrap::Clamp);
  EXPECT_EQ(material.baseColorMap->sampler.wrapV, Wrap::Repeat);
  EXPECT_EQ(material.baseColorMap->transform.scale.x, 3.0f);
  EXPECT_EQ(material.properties.alphaMode, AlphaMode::Mask);
  EXPECT_EQ(model.textures.at(0).image.getPixel(0, 0).a, 255);
  EXPECT_EQ(model.textures[0].image.getPixel(1, 0).a, 0);
}

TEST_F(B3d, HasALightMapInEitherLayer) {
  for (const std::string& brush : {b3dBrush(0, 1, 1, 0, 1), b3dBrush(0, 1, 65537, 1, 0)}) {
    const ModelData model = load("a.b3d", b3dFile(brush + b3dNode(b3dTriangle(0))));
    const ModelData::Material& material = model.materials.at(0);
    EXPECT_EQ(model.textures[material.baseColorMap.value().texture].name, "a.png");
    EXPECT_EQ(model.textures[material.lightMap.value().texture].name, "b.png");
    EXPECT_TRUE(material.lightMap->usesSecondTexCoords);
    EXPECT_EQ(material.properties.shading, Shading::Unlit);
    EXPECT_NEAR(material.properties.lightMapStrength, std::pow(2.0f, 2.2f), 0.01f);
  }
}

TEST_F(B3d, KeepsTheFourStrongestBonesAndAllKeys) {
  const ModelData model = load("a.b3d", b3dSkinned());
  const MeshData& mesh = model.meshes.at(0);
  const ModelData::Skin& skin = model.skins.at(0);
  for (int slot = 0; slot < 4; ++slot) {
    EXPECT_FLOAT_EQ(mesh.jointWeights[0][slot], skin.joints[mesh.joints[0][slot]] / 14.0f);
  }
  EXPECT_EQ(skin.joints[mesh.joints[1].x], 0U);
  EXPECT_EQ(mesh.jointWeights[1], glm::vec4(1, 0, 0, 0));
  EXPECT_TRUE(isNear(skin.inverseBindMatrices[1][3], {0, -2, 0}));
  const ModelData::Channel& channel = model.animations.at(0).channels.at(0);
  EXPECT_EQ(model.animations[0].framesPerSecond, 10.0);
  EXPECT_EQ(channel.times, (std::vector<float>{0, 2}));
  EXPECT_EQ(channel.values, (std::vector<float>{0, 0, 0, 0, 0, -4}));
}

TEST_F(B3d, ReplacesNormalsAndTextureCoordinatesThatAreNotFinite) {
  std::string vertices = pack(1, 1, 2);
  for (const glm::vec3 corner : {glm::vec3(0, 0, 3), glm::vec3(0, 1, 3), glm::vec3(1, 0, 3)}) {
    vertices += pack(corner, glm::vec3(1, corner.y == 0 ? NAN : 0.0f, 0), glm::vec2(INFINITY, 0.5f));
  }
  const std::string triangle = b3dChunk("VRTS", vertices) + b3dChunk("TRIS", pack(-1, 0, 1, 2));
  const MeshData mesh = load("a.b3d", b3dFile(b3dNode(b3dChunk("MESH", pack(-1) + triangle)))).meshes.at(0);
  for (std::size_t vertex = 0; vertex < 3; ++vertex) {
    EXPECT_TRUE(
        isNear(mesh.normals.at(vertex), mesh.positions[vertex].y == 0 ? glm::vec3(0, 0, 1) : glm::vec3(1, 0, 0)));
    EXPECT_EQ(mesh.texCoords.at(vertex), glm::vec2(0, 0.5f));
  }
  ASSERT_EQ(warnings.size(), 1U);
  EXPECT_NE(warnings[0].find("not finite"), std::string::npos);
}

TEST_F(B3d, IsRefusedWhenCutAnywhere) {
  const std::string file = b3dSkinned();
  for (std::size_t size = 0; size < file.size(); ++size) {
    EXPECT_TRUE(failsWith([&] { load("cut.b3d", file.substr(0, size)); }, {"cut.b3d"})) << size;
  }
}

TEST_F(B3d, IsRefusedWhenDamagedOrPastALimit) {
  const auto isRefused = [&](const std::string& chunks, std::string_view cause) {
    return failsWith([&] { load("a.b3d", b3dFile(chunks)); }, {"a.b3d", cause});
  };
  EXPECT_TRUE(isRefused(b3dNode(b3dTriangle(-1, 3)), "vertex 3"));
  EXPECT_TRUE(isRefused(b3dNode(b3dTriangle(4)), "brush 4"));
  EXPECT_TRUE(isRefused(b3dBrush(0, 0, 0, 0, 2), "texture 2"));
  EXPECT_TRUE(isRefused(b3dChunk("BRUS", pack(9)), "the limit is 8"));
  EXPECT_TRUE(isRefused(b3dNode(b3dChunk("MESH", pack(-1) + b3dChunk("VRTS", pack(0, 9, 2)))), "9 sets"));
  EXPECT_TRUE(isRefused(b3dNode("", glm::vec3(NAN)), "not finite"));
  std::string deep;
  for (int level = 0; level < 256; ++level) deep = b3dNode(deep);
  EXPECT_EQ(load("a.b3d", b3dFile(deep)).nodes.size(), 256U);
  EXPECT_TRUE(isRefused(b3dNode(deep), "256 levels"));
}

}  // namespace
}  // namespace marsh::test
