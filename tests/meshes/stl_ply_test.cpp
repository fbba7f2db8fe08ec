#include <fmt/core.h>

#include <filesystem>

#include "meshes/mesh_files.h"

namespace marsh::test {
namespace {

template <class... Values>
std::string pack(bool isBigEndian, Values... values) {
  std::string bytes;
  const auto append = [&](auto value) {
    const std::string own(reinterpret_cast<const char*>(&value), sizeof value);
    bytes += isBigEndian ? std::string(own.rbegin(), own.rend()) : own;
  };
  (append(values), ...);
  return bytes;
}

const std::string kFacet =
    "facet normal 0 0 1\n outer loop\n  vertex 1 2 3\n  vertex 4 5 6\n  vertex 7 8 -9\n endloop\nendfacet\n";
const Points kUprightFacet = {{1, 3, -2}, {4, 6, -5}, {7, -9, -8}};

std::string makeBinaryStl(std::string comment, std::initializer_list<std::uint16_t> facetBits) {
  comment.resize(80, ' ');
  std::string bytes = comment + pack(false, static_cast<std::uint32_t>(facetBits.size()));
  for (const std::uint16_t bits : facetBits) {
    bytes += pack(false, 0.0f, 0.0f, 0.0f, 1.0f, 2.0f, 3.0f, 4.0f, 5.0f, 6.0f, 7.0f, 8.0f, -9.0f, bits);
  }
  return bytes;
}

using Stl = MeshFiles;

TEST_F(Stl, ZBecomesUpInBothForms) {
  std::string oneLine = "solid a b\n" + kFacet + "endsolid a b";
  std::ranges::replace(oneLine, '\n', ' ');
  for (const std::string& file : std::vector<std::string>{
           "solid\n" + kFacet + "endsolid",
           oneLine,
           std::string("\xef\xbb\xbf") +
               "\r\nSOLID a\rFACET NORMAL -1.#IND nan 0\r\nOUTER LOOP\r\tVERTEX 1 2 3\rVERTEX +4. 5E0 6\r"
               "VERTEX 7 8 -9\rENDLOOP\rENDFACET\rEND SOLID a\r",
           makeBinaryStl("", {0}),
           makeBinaryStl("solid, yet binary", {0x2020}),
           makeBinaryStl("solid", {0}) + "\r\n",
       }) {
    const MeshData mesh = load("a.stl", file).meshes.at(0);
    EXPECT_EQ(cornersOf(mesh), kUprightFacet) << file;
    EXPECT_TRUE(mesh.colors.empty());
  }
  EXPECT_EQ(load("no_extension", makeBinaryStl("", {0})).meshes.at(0).positions, kUprightFacet);
}

TEST_F(Stl, EachSolidIsANodeAlsoAcrossThreads) {
  std::string facets;
  for (int i = 0; i < 4000; ++i) facets += kFacet;
  const ModelData model = load(
      "a.stl", "solid left arm\n" + facets + "endsolid\nsolid none\nendsolid\nsolid b\n" + facets + "endsolid b\n");
  ASSERT_EQ(model.nodes.size(), 2u);
  EXPECT_EQ(model.nodes[0].name, "left arm");
  for (const MeshData& mesh : model.meshes) EXPECT_EQ(mesh.positions.size(), 12'000u);
}

TEST_F(Stl, ReadsBothConventionsOfColor) {
  const auto colors = [&](const std::string& file) { return load("a.stl", file).meshes.at(0).colors; };
  const auto visCam = colors(makeBinaryStl("", {0x801f, 0x001f}));
  EXPECT_TRUE(isNear(visCam.at(2), {0, 0, 1, 1}));
  EXPECT_EQ(visCam.at(3).r, visCam.at(3).b);
  const std::string comment("COLOR=\0\xff\0\xff", 10);
  const auto materialise = colors(makeBinaryStl(comment, {0x001f, 0x801f}));
  EXPECT_TRUE(isNear(materialise.at(2), {1, 0, 0, 1}));
  EXPECT_TRUE(isNear(materialise.at(3), {0, 1, 0, 1}));
  EXPECT_TRUE(isNear(colors(makeBinaryStl(comment, {0})).at(0), {0, 1, 0, 1}));
  EXPECT_TRUE(isNear(colors(makeBinaryStl("COLOR=\x7f\x7f\x7f MATERIAL=", {0x801f})).at(0), {1, 0, 0, 1}));
}

TEST_F(Stl, TrianglesPastTheCountGiveAWarning) {
  EXPECT_EQ(load("a.stl", makeBinaryStl("", {0, 0}).replace(80, 1, 1, '\1')).meshes.at(0).positions, kUprightFacet);
  ASSERT_EQ(warnings.size(), 1u);
  EXPECT_NE(warnings[0].find("counts 1 triangles, but it has room for 2"), std::string::npos);
}

TEST_F(Stl, ATriangleThatIsNotFiniteIsLeftOut) {
  const std::string text =
      "solid\nfacet\nvertex nan 2 3\nvertex 1 1e39 3\nvertex -1.#IND 0 0\nendfacet\n" + kFacet + "endsolid";
  EXPECT_EQ(load("a.stl", text).meshes.at(0).positions, kUprightFacet);
  const MeshData mesh = load("a.stl", makeBinaryStl("", {0xfc00, 0x801f}).replace(96, 4, 4, '\xff')).meshes.at(0);
  EXPECT_EQ(mesh.positions, kUprightFacet);
  ASSERT_EQ(mesh.colors.size(), 3u);
  EXPECT_TRUE(isNear(mesh.colors[0], {0, 0, 1, 1}));
  EXPECT_EQ(warnings,
            std::vector<std::string>(2, "a.stl: triangles with a corner that is not finite are left out: 1 in all"));
}

TEST_F(Stl, DamageIsRefused) {
  for (const std::string& file : {"solid a\n" + kFacet + "endsolid", makeBinaryStl("solid", {0, 0})}) {
    for (std::size_t length = 0; length < file.size(); ++length) {
      EXPECT_TRUE(isRefused("a.stl", file.substr(0, length), "")) << length;
    }
  }
  EXPECT_TRUE(isRefused("a.stl", "solid\nfacet\nvertex 1,5 2 3\n", "line 3: \"1,5\" is not a finite number"));
  EXPECT_TRUE(isRefused("a.stl", "solid\nfacet\nvertex 1 2 3\nendfacet", "line 4: a facet needs 3 vertices"));
  EXPECT_TRUE(isRefused("a.stl", makeBinaryStl("", {0}).replace(80, 4, 4, '\xff'), "4294967295 triangles"));
  EXPECT_TRUE(
      isRefused("a.stl", makeBinaryStl("", {0}).replace(96, 4, 4, '\xff'), "no triangles whose corners are finite"));
}

const std::string kXyz = "property float x\nproperty float y\nproperty float z\n";
const std::string kIndices = "property list uchar int vertex_indices\n";

class Ply : public MeshFiles {
 protected:
  /// The unit square's vertices, then these elements.
  static std::string withSquare(std::string_view declarations, std::string_view items) {
    return fmt::format("ply\nformat ascii 1.0\nelement vertex 4\n{}{}end_header\n0 0 0\n1 0 0\n1 1 0\n0 1 0\n{}", kXyz,
                       declarations, items);
  }

  /// Every type, in an odd order, with things to skip.
  static std::string makeBinary(bool isBig) {
    std::string file = fmt::format(
        "ply\nformat binary_{}_endian 1.0\nelement face 1\nproperty list uint16 float weights\n"
        "property list char uint vertex_index\nelement other 1\nproperty int64 id\nelement vertex 3\n"
        "property double z\nproperty uchar blue\nproperty short x\nproperty uchar green\nproperty int y\n"
        "property uchar red\nend_header\n",
        isBig ? "big" : "little");
    file += pack(isBig, std::uint16_t{1}, 0.5f, std::int8_t{3}, 2u, 1u, 0u, std::int64_t{7});
    for (const std::int16_t x : {-1, 2, 300}) file += pack(isBig, 0.5, '\xff', x, '\x80', -70'000, '\0');
    return file;
  }
};

TEST_F(Ply, ReadsBothByteOrders) {
  for (const bool isBig : {false, true}) {
    const MeshData mesh = load("a.ply", makeBinary(isBig)).meshes.at(0);
    EXPECT_EQ(cornersOf(mesh), (Points{{300, -70'000, 0.5}, {2, -70'000, 0.5}, {-1, -70'000, 0.5}}));
    EXPECT_TRUE(isNear(mesh.colors.at(0), {0, 0.2159f, 1, 1}));
  }
}

TEST_F(Ply, ReadsTextHoweverItWasSaved) {
  for (const std::string_view lineEnd : {"\n", "\r\n", "\r", " \t\n\n"}) {
    std::string file = "\xef\xbb\xbf";
    for (const char letter : withSquare("Made by a tool\nelement face 1\n" + kIndices, "4\t0 1  2 3")) {
      file += letter == '\n' ? lineEnd : std::string_view(&letter, 1);
    }
    EXPECT_EQ(measureFrontArea(cornersOf(load("no_extension", file).meshes.at(0))), 1.0);
  }
}

TEST_F(Ply, ReadsACloudWithoutItsUnseenPoints) {
  const ModelData model =
      load("a.ply", "ply\nformat ascii 1.0\nelement vertex 2\n" + kXyz +
                        "property float nx\nproperty float ny\nproperty float nz\nproperty float red\n"
                        "property float green\nproperty float blue\nproperty uchar alpha\nelement face 0\n" +
                        kIndices + "end_header\nnan nan nan 1 0 0 0 0 0 0\n1 2 3 0 2 0 1 0.5 0 0\n");
  const MeshData& mesh = model.meshes.at(0);
  EXPECT_EQ(mesh.topology, Topology::Points);
  EXPECT_EQ(mesh.positions, (Points{{1, 2, 3}}));
  EXPECT_EQ(mesh.normals, (Points{{0, 1, 0}}));
  EXPECT_TRUE(isNear(mesh.colors.at(0), {1, 0.214f, 0, 1}));
  EXPECT_EQ(model.materials.at(0).properties.shading, Shading::Unlit);
}

TEST_F(Ply, ReadsStripsAndEdges) {
  const ModelData model = load("a.ply", withSquare("element tristrips 1\nproperty list int int vertex_indices\n"
                                                   "element edge 1\nproperty int vertex1\nproperty int vertex2\n",
                                                   "9 0 1 3 2 -1 0 0 1 1\n1 3\n"));
  ASSERT_EQ(model.meshes.size(), 2u);
  EXPECT_EQ(model.meshes[0].indices.size(), 6u);
  EXPECT_EQ(measureFrontArea(cornersOf(model.meshes[0])), 1.0);
  EXPECT_EQ(model.meshes[1].topology, Topology::Lines);
  EXPECT_EQ(cornersOf(model.meshes[1]), (Points{{1, 0, 0}, {0, 1, 0}}));
}

TEST_F(Ply, FacesHaveTheirOwnColors) {
  const std::string colors = "property uchar red\nproperty uchar green\nproperty uchar blue\nproperty uchar alpha\n";
  const ModelData model =
      load("a.ply", withSquare("element face 2\n" + kIndices + colors, "3 0 1 2 255 0 0 255\n3 0 2 3 0 0 255 51\n"));
  const auto atCorner = atCorners(model.meshes.at(0), model.meshes[0].colors);
  EXPECT_TRUE(isNear(atCorner.at(0), {1, 0, 0, 1}));
  EXPECT_TRUE(isNear(atCorner.at(3), {0, 0, 1, 0.2f}));
  EXPECT_EQ(model.materials.at(0).properties.alphaMode, AlphaMode::Blend);
}

TEST_F(Ply, ReadsTextures) {
  addRow("my map.png", {{1, 2, 3}});
  ModelData model =
      load("a.ply", withSquare("comment TextureFile gone.png\ncomment TextureFile my map.png\n"
                               "element face 2\n" +
                                   kIndices + "property list uchar float texcoord\nproperty int texnumber\n",
                               "3 0 1 2 6 0 0 1 0 1 1 0\n3 0 2 3 6 0.5 0.25 1 1 0 1 1\n"));
  ASSERT_EQ(model.meshes.size(), 2u);
  EXPECT_EQ(model.meshes[1].texCoords.at(0), glm::vec2(0.5f, 0.75f));
  const ModelData::Material& material = model.materials.at(model.nodes.at(0).parts.at(1).material);
  EXPECT_EQ(model.textures.at(material.baseColorMap.value().texture).image.getPixel(0, 0), (Color{1, 2, 3}));
  EXPECT_EQ(warnings.size(), 1u);

  model = load("a.ply", "ply\nformat ascii 1.0\ncomment TextureFile my map.png\nelement vertex 1\n" + kXyz +
                            "property float s\nproperty float t\nend_header\n0 0 0 0.5 0.25\n");
  EXPECT_EQ(model.meshes.at(0).texCoords.at(0), glm::vec2(0.5f, 0.75f));
  EXPECT_TRUE(model.materials.at(0).baseColorMap);
}

TEST_F(Ply, AnImageThatIsFoundTakesThePlaceOfColors) {
  addRow("a.png", {{1, 2, 3}});
  const std::string rest = "\nformat ascii 1.0\nelement vertex 1\n" + kXyz +
                           "property float s\nproperty float t\nproperty uchar red\nproperty uchar green\n"
                           "property uchar blue\nend_header\n0 0 0 0 0 9 9 9\n";
  EXPECT_TRUE(load("a.ply", "ply\ncomment TextureFile a.png" + rest).meshes.at(0).colors.empty());
  EXPECT_EQ(load("a.ply", "ply\ncomment TextureFile gone.png" + rest).meshes.at(0).colors.size(), 1u);
}

TEST_F(Ply, WhatIsLeftOutGivesAWarning) {
  load("a.ply", withSquare("", "\r\n"));
  load("a.ply", makeBinary(false) + "\n");
  EXPECT_TRUE(warnings.empty());
  load("a.ply", withSquare("", "3 0 1 2\n"));
  load("a.ply", withSquare("element face 1\nproperty list uchar int corners\n", "3 0 1 2\n"));
  ASSERT_EQ(warnings.size(), 2u);
  EXPECT_NE(warnings[0].find("more data than its header declares"), std::string::npos);
  EXPECT_NE(warnings[1].find("its faces have no list"), std::string::npos);
}

TEST_F(Ply, DamageIsRefused) {
  const std::string face = "element face 1\n" + kIndices;
  for (const std::string& file : {withSquare(face, "3 0 1 2"), makeBinary(true)}) {
    for (std::size_t length = 0; length < file.size(); ++length) {
      EXPECT_TRUE(isRefused("a.ply", file.substr(0, length), "")) << length;
    }
  }
  EXPECT_TRUE(isRefused("a.ply", withSquare(face, "3 0 1 4\n"), "line 14: face 0: there is no vertex 4 among the 4"));
  EXPECT_TRUE(isRefused("a.ply", withSquare(face, "3 0 1 2 3\n"), "more numbers than the header declares"));
  EXPECT_TRUE(isRefused("a.ply", withSquare(face, "-3 0 1 2\n"), "a list cannot have -3 items"));
  EXPECT_TRUE(isRefused("a.ply", withSquare("element face 4000000000\n" + kIndices, ""), "cannot hold"));
  EXPECT_TRUE(isRefused("a.ply", withSquare("property half w\n", ""), "line 7: \"half\" is not a type"));
  std::string declarations;
  for (int i = 0; i < 100'000; ++i) declarations += "element a 0\n";
  EXPECT_TRUE(isRefused("a.ply", withSquare(declarations, ""), "limit of 100000"));
}

using OutsideModels = MeshFiles;

TEST_F(OutsideModels, TheValidOnesLoadAndTheOthersAreRefused) {
  namespace fs = std::filesystem;
  const fs::path root = MARSHLIGHT_ASSIMP_MODELS;
  if (!fs::exists(root)) GTEST_SKIP() << "needs Debian's package assimp-testmodels";
  const auto loadPath = [&](const fs::path& path) { return loadModelData(files, path.string(), jobs, logger); };
  // That one has lost the carriage return of each CRLF in its binary data.
  const std::string damaged = "pond.0.ply";
  int loaded = 0;
  for (const char* folder : {"OBJ", "STL", "PLY"}) {
    for (const fs::directory_entry& entry : fs::directory_iterator(root / folder)) {
      const fs::path& path = entry.path();
      if (path.extension() == ".mtl" || path.extension() == ".jpg" || path.filename() == damaged) continue;
      EXPECT_FALSE(loadPath(path).meshes.empty()) << path;
      ++loaded;
    }
  }
  EXPECT_GE(loaded, 38);
  EXPECT_TRUE(failsWith([&] { loadPath(root / "PLY" / damaged); }, {"cut short"}));
  EXPECT_TRUE(failsWith([&] { loadPath(root / "invalid/malformed.obj"); }, {"line 23: there is no vertex 12"}));
  EXPECT_TRUE(failsWith([&] { loadPath(root / "invalid/malformed2.obj"); }, {"line 23: a face needs 3 corners"}));
}

}  // namespace
}  // namespace marsh::test
