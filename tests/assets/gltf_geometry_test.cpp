#include <cmath>

#include "assets/gltf_builder.h"

namespace marsh::test {
namespace {

TEST_F(Gltf, TurnsEveryModeIntoAList) {
  struct Case {
    Topology topology;
    Indices indices;
  };
  const std::vector<Case> cases = {{Topology::Points, {0, 1, 2, 3, 4, 5}},
                                   {Topology::Lines, {0, 1, 2, 3, 4, 5}},
                                   {Topology::Lines, {0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 0}},
                                   {Topology::Lines, {0, 1, 1, 2, 2, 3, 3, 4, 4, 5}},
                                   {Topology::Triangles, {0, 1, 2, 3, 4, 5}},
                                   {Topology::Triangles, {0, 1, 2, 1, 3, 2, 2, 3, 4, 3, 5, 4}},
                                   {Topology::Triangles, {1, 2, 0, 2, 3, 0, 3, 4, 0, 4, 5, 0}}};
  set("attributes/POSITION", addAccessor<float>(3, {0, 0, 0, 1, 0, 0, 2, 0, 0, 3, 0, 0, 4, 0, 0, 5, 0, 0}));
  const std::string backwards = addAccessor<std::uint8_t>(1, {5, 4, 3, 2, 1, 0});
  for (std::size_t mode = 0; mode < cases.size(); ++mode) {
    for (const bool isIndexed : {false, true}) {
      set("mode", std::to_string(mode));
      set("indices", isIndexed ? backwards : "null");
      Points expected;
      for (const std::uint32_t index : cases[mode].indices) expected.emplace_back(isIndexed ? 5 - index : index, 0, 0);
      const ModelData model = load();
      EXPECT_EQ(model.meshes.at(0).topology, cases[mode].topology);
      EXPECT_TRUE(areNear(listCorners(model), expected)) << "mode " << mode;
    }
  }
}

TEST_F(Gltf, ReadsInterleavedAttributes) {
  const std::string view = addView<float>({9, 1, 2, 3, 0, 0, 1, 9, 4, 5, 6, 0, 1, 0, 9, 7, 8, 9, 1, 0, 0});
  set("/bufferViews/1/byteStride", "28");
  repeat("/accessors", 2, R"({"componentType": 5126, "type": "VEC3", "count": 3.0, "bufferView": )" + view + "}");
  set("/accessors/0/byteOffset", "4");
  set("/accessors/1/byteOffset", "16");
  set("attributes/NORMAL", "1");
  const MeshData mesh = loadMesh();
  EXPECT_EQ(mesh.positions, (Points{{1, 2, 3}, {4, 5, 6}, {7, 8, 9}}));
  EXPECT_EQ(mesh.normals, (Points{{0, 0, 1}, {0, 1, 0}, {1, 0, 0}}));
}

TEST_F(Gltf, ReadsNormalisedIntegersAsTheSpecificationSays) {
  set("attributes/NORMAL", addAccessor<std::int8_t>(3, {-128, 0, 0, 0, -127, 0, 0, 0, 127}));
  set("attributes/TEXCOORD_0", addAccessor<std::uint16_t>(2, {0, 65535, 13107, 0, 0, 0}));
  set("attributes/TEXCOORD_1", addAccessor<std::int16_t>(2, {-32768, 32767, 0, 0, 0, 0}));
  set("attributes/COLOR_0", addAccessor<std::uint8_t>(4, {255, 51, 0, 102, 0, 0, 0, 0, 0, 0, 0, 0}));
  for (const char* accessor : {"/accessors/1", "/accessors/2", "/accessors/3", "/accessors/4"}) {
    set(std::string(accessor) + "/normalized", "true");
  }
  const MeshData mesh = loadMesh();
  EXPECT_EQ(mesh.normals, (Points{{-1, 0, 0}, {0, -1, 0}, {0, 0, 1}}));
  EXPECT_EQ(mesh.texCoords, (std::vector<glm::vec2>{{0, 1}, {0.2f, 0}, {0, 0}}));
  EXPECT_EQ(mesh.secondTexCoords.at(0), glm::vec2(-1, 1));
  EXPECT_EQ(mesh.colors.at(0), glm::vec4(1, 0.2f, 0, 0.4f));

  set("attributes/COLOR_0", "0");
  EXPECT_EQ(loadMesh().colors.at(2), glm::vec4(0, 1, 0, 1));
}

TEST_F(Gltf, AppliesSparseValuesOverAViewOrOverZeros) {
  set("/accessors/0/sparse", R"({"count": 1, "indices": {"bufferView": 1, "componentType": 5123, "byteOffset": 2},
                                 "values": {"bufferView": 2, "byteOffset": 4}})");
  addView<std::uint16_t>({9, 2});
  addView<float>({9, 7, 8, 9});
  EXPECT_EQ(loadMesh().positions, (Points{triangle[0], triangle[1], {7, 8, 9}}));
  set("/accessors/0/bufferView", "null");
  EXPECT_EQ(loadMesh().positions, (Points{{0, 0, 0}, {0, 0, 0}, {7, 8, 9}}));

  // Sparse indices, which choose only some of the vertices.
  set("/accessors/1", R"({"componentType": 5123, "type": "SCALAR", "count": 3, "sparse": {"count": 1,
      "indices": {"bufferView": 1, "componentType": 5123, "byteOffset": 2}, "values": {"bufferView": 1, "byteOffset": 2}}})");
  set("indices", "1");
  EXPECT_EQ(listCorners(load()), (Points{{0, 0, 0}, {0, 0, 0}, {7, 8, 9}}));
}

TEST_F(Gltf, KeepsOnlyTheVerticesThatAPrimitiveUses) {
  std::vector<float> line(3 * 70000);
  for (std::size_t i = 0; i < 70000; ++i) line[3 * i] = static_cast<float>(i);
  line[1] = NAN;
  set("attributes/POSITION", addAccessor(3, line));
  for (const Indices& indices : {Indices{69999, 1, 65537}, Indices{12, 10, 15}, Indices{3, 2, 1}}) {
    set("indices", addAccessor(1, indices));
    const ModelData model = load();
    EXPECT_EQ(model.meshes.at(0).positions.size(), 3U);
    EXPECT_EQ(listCorners(model), (Points{{indices[0], 0, 0}, {indices[1], 0, 0}, {indices[2], 0, 0}}));
  }
}

TEST_F(Gltf, LeavesOutDirectionsThatItCannotUse) {
  set("attributes/TANGENT", addAccessor<float>(4, {1, 0, 0, -1, 1, 0, 0, 0, 1, 0, 0, 1}));
  EXPECT_TRUE(loadMesh().tangents.empty());
  set("attributes/NORMAL", "0");
  EXPECT_EQ(loadMesh().tangents, (std::vector<glm::vec4>{{1, 0, 0, -1}, {1, 0, 0, 1}, {1, 0, 0, 1}}));
  set("attributes/NORMAL", addAccessor(3, std::vector<float>(9, NAN)));
  EXPECT_TRUE(loadMesh().normals.empty());
  EXPECT_EQ(warnings, std::vector<std::string>{"model.glb: NORMAL data that is not finite was left out"});
}

TEST_F(Gltf, ZeroesTextureCoordinatesThatAreNotFinite) {
  set("attributes/TEXCOORD_0", addAccessor<float>(2, {1, 2, NAN, 3, 4, 5}));
  EXPECT_EQ(loadMesh().texCoords, (std::vector<glm::vec2>{{1, 2}, {0, 0}, {4, 5}}));
  EXPECT_EQ(warnings, std::vector<std::string>{"model.glb: TEXCOORD_0 data that is not finite was set to 0"});
}

TEST_F(Gltf, WarnsOfTheExtensionsThatItIgnores) {
  set("/extensionsUsed", R"(["KHR_materials_unlit", "KHR_materials_sheen", "ACME_fur"])");
  EXPECT_EQ(listCorners(load()), triangle);
  ASSERT_EQ(warnings.size(), 1U);
  EXPECT_TRUE(warnings[0].ends_with("not supported: KHR_materials_sheen, ACME_fur")) << warnings[0];
}

TEST_F(Gltf, SkipsPrimitivesThatDrawNothing) {
  set("/meshes/0/primitives/1", R"({"attributes": {"NORMAL": 0}})");
  set("/meshes/0/primitives/2", R"({"attributes": {"POSITION": 1}})");
  set("/accessors/1", R"({"componentType": 5126, "type": "VEC3", "count": 0})");
  EXPECT_EQ(listCorners(load()), triangle);
}

}  // namespace
}  // namespace marsh::test
