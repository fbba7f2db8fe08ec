#include <fmt/core.h>

#include <clocale>
#include <cstdlib>

#include "meshes/mesh_files.h"
#include "support/build_folder.h"

namespace marsh::test {
namespace {

const std::string kSquare = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n";
const Points kLowerHalf = {{0, 0, 0}, {1, 0, 0}, {1, 1, 0}};

class Obj : public MeshFiles {
 protected:
  ModelData loadObj(std::string_view text) { return load("a.obj", text); }
  MeshData loadMesh(std::string_view text) { return loadObj(text).meshes.at(0); }

  /// Of a library that holds `header`, and one material with these statements.
  ModelData::Material loadMaterial(std::string_view statements, std::string_view header = "") {
    add("m.mtl", fmt::format("{}\nnewmtl m\n{}\n", header, statements));
    model = loadObj("mtllib m.mtl\nusemtl m\n" + kSquare + "f 1 2 3\n");
    return model.materials.at(0);
  }

  Color firstPixelOf(const std::optional<ModelData::Map>& map) {
    return model.textures.at(map.value().texture).image.getPixel(0, 0);
  }

  ModelData model;
};

TEST_F(Obj, ReadsEveryAttributeAndJoinsEqualCorners) {
  const MeshData mesh = loadMesh(kSquare + "vt 0.25 0.75\nvt 1\nvn 0 0 2\nf 1/1/1 2/2/1 3/1/1\nf 1/1/1 3/2/1 4/1/1");
  EXPECT_EQ(mesh.indices, (std::vector<std::uint32_t>{0, 1, 2, 0, 3, 4}));
  EXPECT_EQ(mesh.texCoords[0], glm::vec2(0.25f, 0.25f));
  EXPECT_EQ(mesh.texCoords[1], glm::vec2(1.0f, 1.0f));
  EXPECT_EQ(mesh.normals, Points(5, {0, 0, 1}));
  EXPECT_TRUE(warnings.empty());
}

TEST_F(Obj, NegativeIndicesCountBackFromTheirLine) {
  EXPECT_EQ(cornersOf(loadMesh("v 0 0 0\nv 1 0 0\nv 1 1 0\nf -3 -2 -1\nv 9 9 9\n")), kLowerHalf);
}

TEST_F(Obj, ReadsTextHoweverItWasSaved) {
  for (const char* text : {
           "\xef\xbb\xbfv 0 0 0\r\nv 1 0 0\r\n\r\nv 1 1 0\r\nf 1 2 3",
           "v 0 0 0\rv 1 0 0\rv 1 1 0\rf 1 2 3\r\x1a",
           "\tv\t0\t0  0 \n  v +1. .0 -0e3 1\nv 10E-1 1 1e-60#note\nf 1 2 3 # note\n",
           "# C:\\models\\\nv 0 \\\n0 0\nv 1 0\\ \r\n0\nv 1 1 0\nf 1\\\n2 \\\r3\n",
           "f 1/1/1 2/0/0 3//\nv 0 0 0\nv 1 0 0\nv 1 1 0\n",
       }) {
    EXPECT_EQ(cornersOf(loadMesh(text)), kLowerHalf) << text;
  }
  std::string wide = "\xff\xfe";
  for (const char letter : kSquare + "f 1 2 3\n") wide += {letter, '\0'};
  EXPECT_EQ(cornersOf(loadMesh(wide)), kLowerHalf);
  EXPECT_EQ(cornersOf(load("no_extension", kSquare + "f 1 2 3").meshes.at(0)), kLowerHalf);
  EXPECT_TRUE(warnings.empty());
}

#ifndef _WIN32
TEST_F(Obj, ADecimalCommaInTheLocaleChangesNothing) {
  setenv("LOCPATH", inBuildFolder("tests/assets").c_str(), 1);
  if (!std::setlocale(LC_NUMERIC, "comma")) GTEST_SKIP() << "needs Debian's package locales";
  EXPECT_EQ(loadMesh("v 0.5 1.25 -2.75\n").positions.at(0), glm::vec3(0.5f, 1.25f, -2.75f));
  EXPECT_EQ(loadMaterial("d 0.25").properties.baseColor.a, 0.25f);
  std::setlocale(LC_NUMERIC, "C");
}
#endif

TEST_F(Obj, ConcavePolygonsKeepTheirShape) {
  EXPECT_EQ(measureFrontArea(cornersOf(loadMesh("v 0 0 0\nv 2 1 0\nv 4 0 0\nv 2 4 0\nf 1 2 3 4"))), 6.0);
  EXPECT_EQ(
      measureFrontArea(cornersOf(loadMesh("v 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\nv 0 0 0\nv 2 0 0\nf 1 2 3 4 5 6"))),
      3.0);
}

TEST_F(Obj, SmoothingGroupsDecideMissingNormals) {
  const std::string roof = "v 0 0 0\nv 0 1 0\nv 1 0 -1\nv -1 0 -1\n";
  EXPECT_TRUE(loadMesh(roof + "f 1 3 2\nf 1 2 4").normals.empty());
  EXPECT_TRUE(loadMesh(roof + "s 1\ns off\nf 1 3 2\nf 1 2 4").normals.empty());
  EXPECT_TRUE(isNear(loadMesh(roof + "s 1\nf 1 3 2\ng other\nf 1 2 4").normals.at(0), {0, 0, 1}));
  EXPECT_TRUE(isNear(loadMesh(roof + "s 1\nf 1 3 2\ns 2\nf 1 2 4").normals.at(0), {0.7071f, 0, 0.7071f}));
}

TEST_F(Obj, FacesWithAndWithoutNormalsMayMix) {
  model = loadObj(kSquare + "vn 0 1 0\nvn -1.#IND00 nan 0\nvt 0 0\nf 1//1 2/1/1 3//2\nf 1//1 3 4/1\n");
  ASSERT_EQ(model.meshes.size(), 2u);
  EXPECT_EQ(model.meshes[0].normals, (Points{{0, 1, 0}, {0, 1, 0}, {0, 0, 1}}));
  EXPECT_TRUE(model.meshes[1].normals.empty());
}

TEST_F(Obj, ObjectsAndGroupsBecomeNodes) {
  model = loadObj(kSquare + "g empty\no Old  car\ng wheel #1\nf 1 2 3\ng door # left\nf 1 2 3\ng wheel #1\nf 1 3 4\n" +
                  "o Tree\nf 1 2 3\n");
  ASSERT_EQ(model.nodes.size(), 4u);
  EXPECT_EQ(model.nodes[0].name, "Old  car");
  EXPECT_EQ(model.nodes[1].name, "wheel #1");
  EXPECT_EQ(model.nodes[2].name, "door");
  EXPECT_EQ(model.nodes[2].parent, 0u);
  EXPECT_EQ(model.nodes[3].name, "Tree");
  EXPECT_FALSE(model.nodes[3].parent);
  EXPECT_EQ(model.meshes.at(model.nodes[1].parts.at(0).mesh).indices.size(), 6u);
}

TEST_F(Obj, ReadsLinesPointsAndClouds) {
  model = loadObj(kSquare + "l 1 2 3\nf 4 1\np 2 3\n");
  ASSERT_EQ(model.meshes.size(), 2u);
  EXPECT_EQ(model.meshes[0].topology, Topology::Lines);
  EXPECT_EQ(model.meshes[0].indices, (std::vector<std::uint32_t>{0, 1, 1, 2, 3, 0}));
  EXPECT_EQ(model.meshes[1].topology, Topology::Points);
  EXPECT_EQ(cornersOf(model.meshes[1]), (Points{{1, 0, 0}, {1, 1, 0}}));
  const MeshData cloud = loadMesh("vn 1 0 0\nv 1 2 3\nvn 0 1 0\nv 4 5 6\n");
  EXPECT_EQ(cloud.topology, Topology::Points);
  EXPECT_EQ(cloud.normals, (Points{{1, 0, 0}, {0, 1, 0}}));
}

TEST_F(Obj, VertexColorsAreSrgbInEitherRange) {
  model = loadObj("v 0 0 0 1 0.5 0\nv 1 0 0\n");
  EXPECT_TRUE(isNear(model.meshes.at(0).colors.at(0), {1, 0.214f, 0, 1}));
  EXPECT_EQ(model.meshes[0].colors.at(1), glm::vec4(1.0f));
  EXPECT_EQ(model.materials.at(0).properties.baseColor, glm::vec4(1.0f));
  EXPECT_TRUE(isNear(loadMesh("v 0 0 0 255 128 0\n").colors.at(0), {1, 0.2159f, 0, 1}));
}

TEST_F(Obj, StateAndLineNumbersCarryAcrossThreads) {
  constexpr int kCount = 12'000;
  std::string text = "o first\n";
  Points expected;
  for (int i = 0; i < kCount; ++i) {
    text += fmt::format("v {0} 0 0\r\nv {0} 1 \\\r\n0\r\nv {0} 0 1\r\nf -3 -2 \\\r\n{1}\r\n", i, 3 * i + 3);
    expected.insert(expected.end(), {{i, 0, 0}, {i, 1, 0}, {i, 0, 1}});
  }
  model = loadObj(text);
  ASSERT_EQ(model.meshes.size(), 1u);
  EXPECT_TRUE(cornersOf(model.meshes[0]) == expected);
  EXPECT_TRUE(isRefused("a.obj", text + "f 1 2 x\n" + text + "f 1 2 y\n", "line 72002: \"x\" is not a corner"));
}

TEST_F(Obj, ErrorsGiveTheLine) {
  EXPECT_TRUE(isRefused("a.obj", kSquare + "f 1 2 5\n", "line 5: there is no vertex 5 among the 4"));
  EXPECT_TRUE(isRefused("a.obj", kSquare + "f 0 1 2\n", "line 5: there is no vertex 0"));
  EXPECT_TRUE(isRefused("a.obj", kSquare + "f 1 2 -5\nv 0 0 0", "line 5: there is no vertex -5"));
  EXPECT_TRUE(isRefused("a.obj", kSquare + "vn 0 0 1\nf 1//1 2//2 3//1", "line 6: there is no normal 2"));
  EXPECT_TRUE(isRefused("a.obj", kSquare + "f 1 2 99999999999999999999999", "is not a corner"));
  EXPECT_TRUE(isRefused("a.obj", kSquare + "f 1 2", "line 5: a face needs 3 corners"));
  EXPECT_TRUE(isRefused("a.obj", "\r\n\rv 1 2\n", "line 3: it has too few numbers"));
  EXPECT_TRUE(isRefused("a.obj", kSquare + "v 0,5 1 2\nf 1 2 3 5", "line 5: \"0,5\" is not a finite number"));
  EXPECT_TRUE(isRefused("a.obj", "v 1 1e39 2\n", "line 1: \"1e39\" is not a finite number"));
  EXPECT_TRUE(isRefused("a.obj", kSquare + std::string(9, '\0') + "\nf 1 2 3", "line 5: it is not text"));
  EXPECT_TRUE(isRefused("a.obj", "<html>\n", "it has no vertices"));
  EXPECT_TRUE(failsWith([&] { loadMaterial("Kd 1 x 0"); }, {"a.obj", "m.mtl", "line 3: \"x\""}));
}

TEST_F(Obj, WhatIsLeftOutGivesAWarning) {
  loadObj(kSquare + "v nan 0 0\ncstype bezier\ndeg 3\nf 1 2 3 4\n");
  ASSERT_EQ(warnings.size(), 2u);
  EXPECT_EQ(warnings[0], "a.obj: line 5: \"nan\" is not a finite number, but nothing uses that vertex");
  EXPECT_EQ(warnings[1], "a.obj: line 6: the statement \"cstype\" is not read");
}

TEST_F(Obj, ACutFileIsRefusedOrHasWholeFaces) {
  const std::string text = kSquare + "vt 0 0\nvn 0 0 1\ns 1\nf 1/1/1 2/1/1 \\\n3/1/1 4/1/1\nl 1 2\n";
  int refused = 0;
  for (std::size_t length = 0; length < text.size(); ++length) {
    try {
      const MeshData mesh = loadMesh(text.substr(0, length));
      EXPECT_TRUE(mesh.topology != Topology::Triangles || measureFrontArea(cornersOf(mesh)) >= 0.5) << length;
    } catch (const Error&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 40);
}

TEST_F(Obj, AFileThatIsCutBeforeItsFacesGivesAWarning) {
  EXPECT_EQ(loadMesh(kSquare + "vt 0 0\nvt 1").topology, Topology::Points);
  ASSERT_EQ(warnings.size(), 1u);
  EXPECT_NE(warnings[0].find("may be cut short"), std::string::npos);
}

TEST_F(Obj, HasLimits) {
  std::string libraries;
  for (int i = 0; i <= 10'000; ++i) libraries += fmt::format("mtllib {}.mtl\n", i);
  EXPECT_TRUE(isRefused("a.obj", kSquare + libraries, "limit of 10000"));
  options.baseGeometryLimit = 1 << 16;
  std::string objects;
  for (int i = 0; i < 1000; ++i) objects += "o a\np 1\n";
  EXPECT_TRUE(isRefused("a.obj", kSquare + objects, "the limit for files of this size"));
}

TEST_F(Obj, FindsSeveralLibrariesAndTheirImages) {
  add("my first.mtl", "newmtl Red paint\nKd 1 0 0\nnewmtl unused\nmap_Kd absent.png\n");
  add("more/b.mtl", "newmtl Material #2\nmap_Kd a.png\n");
  addRow("more/a.png", {{1, 2, 3}});
  model =
      loadObj(kSquare + "usemtl Red paint\nf 1 2 3\nusemtl Material #2\nf 1 3 4\nmtllib my first.mtl more\\b.mtl\n");
  ASSERT_EQ(model.materials.size(), 2u);
  EXPECT_EQ(model.materials[0].name, "Red paint");
  EXPECT_EQ(firstPixelOf(model.materials[1].baseColorMap), (Color{1, 2, 3}));
  EXPECT_TRUE(warnings.empty());
}

TEST_F(Obj, TheFirstLibraryToDefineANameWinsWithAWarning) {
  add("b.mtl", "newmtl shared\nKd 1 0 0\nnewmtl own\nnewmtl own\n");
  add("c.mtl", "newmtl shared\nKd 0 1 0\n");
  loadObj(kSquare + "mtllib b.mtl c.mtl\nusemtl own\nf 1 2 3\n");
  EXPECT_TRUE(warnings.empty());
  model = loadObj(kSquare + "mtllib b.mtl c.mtl\nusemtl shared\nf 1 2 3\n");
  EXPECT_TRUE(isNear(model.materials.at(0).properties.baseColor, {1, 0, 0, 1}));
  ASSERT_EQ(warnings.size(), 1u);
  EXPECT_EQ(warnings[0], "a.obj: several libraries define the material \"shared\", and the first is used");
}

TEST_F(Obj, AMaterialStatementThatIsNotFiniteIsLeftOut) {
  const MaterialProperties clean = loadMaterial("Kd 1 0 0\nKs 1 1 1\nd 0.5").properties;
  const MaterialProperties mended =
      loadMaterial("Ns inf\nKa nan nan nan\nKd 1 0 0\nKs 1 1 1\nTf 1 -1.#IND00 1\nKe 1e39\nd 0.5").properties;
  EXPECT_EQ(mended.baseColor, clean.baseColor);
  EXPECT_EQ(mended.roughness, clean.roughness);
  EXPECT_EQ(mended.emissive, clean.emissive);
  ASSERT_EQ(warnings.size(), 1u);
  EXPECT_NE(warnings[0].find("\"m.mtl\": line 3: a statement with a number that is not finite"), std::string::npos);
}

TEST_F(Obj, AMissingLibraryGivesOneWarning) {
  const std::string text = kSquare + "mtllib old.mtl\nusemtl a\nf 1 2 3\nmtllib old.mtl\nusemtl b\nf 1 3 4\n";
  EXPECT_EQ(loadObj(text).materials.size(), 1u);
  ASSERT_EQ(warnings.size(), 1u);
  EXPECT_NE(warnings[0].find("\"old.mtl\" was not found"), std::string::npos);
  add("a.mtl", "newmtl b\n");
  EXPECT_EQ(loadObj(text).materials.at(0).name, "b");
}

TEST_F(Obj, ColorsAreLinearOnlyFromBlenderAndMaya) {
  EXPECT_TRUE(isNear(loadMaterial("Kd 0.5").properties.baseColor, {0.214f, 0.214f, 0.214f, 1}));
  EXPECT_EQ(loadMaterial("Kd 0.5 0.25 0", "# Blender 4.1 MTL File").properties.baseColor, glm::vec4(0.5, 0.25, 0, 1));
  add("m.mtl", "newmtl m\nillum 4\nKd 0.5 0.5 0.5\nTf 0.75 0.75 0.75\n");
  model = loadObj("# This file uses centimeters as units for non-parametric coordinates.\nmtllib m.mtl\nusemtl m\n" +
                  kSquare + "f 1 2 3\n");
  EXPECT_EQ(model.materials.at(0).properties.baseColor, glm::vec4(0.5, 0.5, 0.5, 0.75));
}

TEST_F(Obj, AMapTakesThePlaceOfItsColor) {
  addRow("a.png", {{9, 9, 9}});
  EXPECT_EQ(loadMaterial("Kd 0 0 0\nmap_Kd a.png").properties.baseColor, glm::vec4(1.0f));
  EXPECT_EQ(loadMaterial("map_Kd a.png\nKd 0.6 0.6 0.6").properties.baseColor, glm::vec4(1.0f));
  EXPECT_EQ(loadMaterial("Ke 0 0 0\nmap_Ke a.png").properties.emissive, glm::vec3(1.0f));
  const ModelData::Material lacking = loadMaterial("Kd 1 0 0\nmap_Kd gone.png\nmap_d gone.png");
  EXPECT_EQ(lacking.properties.baseColor, glm::vec4(1, 0, 0, 1));
  EXPECT_EQ(firstPixelOf(lacking.baseColorMap), (Color{255, 255, 255}));
  EXPECT_EQ(warnings.size(), 1u);
}

TEST_F(Obj, AnImageThatIsFoundTakesThePlaceOfVertexColors) {
  addRow("a.png", {{9, 9, 9}});
  add("m.mtl", "newmtl found\nmap_Kd a.png\nnewmtl gone\nmap_Kd gone.png\n");
  model = loadObj("mtllib m.mtl\nv 0 0 1 1 0 0\nvt 0 0\n" + kSquare +
                  "usemtl found\nf 1/1 2/1 3/1\nusemtl gone\nf 1/1 2/1 3/1\n");
  EXPECT_TRUE(model.meshes.at(0).colors.empty());
  EXPECT_TRUE(isNear(model.meshes.at(1).colors.at(0), {1, 0, 0, 1}));
}

TEST_F(Obj, ReadsOpacity) {
  EXPECT_EQ(loadMaterial("Tr 0.25").properties.baseColor.a, 0.75f);
  EXPECT_EQ(loadMaterial("d -halo 0.5").properties.alphaMode, AlphaMode::Blend);
  EXPECT_EQ(loadMaterial("d 1\nTr 0.5").properties.alphaMode, AlphaMode::Opaque);
  EXPECT_EQ(loadMaterial("Tr 1\nTf 0 0 0").properties.alphaMode, AlphaMode::Opaque);
  addRow("a.png", {{30, 60, 90, 128}});
  EXPECT_EQ(firstPixelOf(loadMaterial("map_d -imfchan g a.png").baseColorMap).a, 60);
  EXPECT_EQ(loadMaterial("map_Kd a.png").properties.alphaMode, AlphaMode::Blend);
  EXPECT_EQ(loadMaterial("map_Kd a.png", "# Blender").properties.alphaMode, AlphaMode::Opaque);
  EXPECT_EQ(loadMaterial("map_Kd a.png\nmap_d a.png", "# Blender").properties.alphaMode, AlphaMode::Blend);
}

TEST_F(Obj, ReadsTextureOptions) {
  addRow("2 old bricks.png", {{128, 128, 255}});
  const ModelData::Material material = loadMaterial(
      "map_Kd -blendu on -blendv off -cc on -boost 2 -mm 0 1 -t 0 0 0 -texres 512 -o 0.5 0.25 -s 2 3 1 -clamp on 2 old "
      "bricks.png\nmap_Bump -bm 0.5 \"2 old bricks.png\"");
  const ModelData::Map& map = material.baseColorMap.value();
  // The file's v of 0 becomes 0.25, which is 0.75 from the top.
  EXPECT_EQ(map.transform, (TextureTransform{.offset = {0.5f, 0.75f - 3.0f}, .scale = {2, 3}}));
  EXPECT_EQ(map.sampler.wrapV, Wrap::Clamp);
  EXPECT_EQ(material.normalMap.value().texture, map.texture);
  EXPECT_EQ(material.properties.normalScale, 0.5f);
  EXPECT_EQ(loadMaterial("bump 2 old bricks.png -bm 0.25").properties.normalScale, 0.25f);
  EXPECT_TRUE(loadMaterial("norm 2 old bricks.png").normalMap);
  EXPECT_TRUE(warnings.empty());
}

TEST_F(Obj, ReadsShineAndThePbrExtension) {
  EXPECT_NEAR(loadMaterial("Ks 1 1 1\nNs 30").properties.roughness, 0.5f, 1e-6f);
  EXPECT_EQ(loadMaterial("Ks 1 1 1\nNs 30\nillum 1").properties.roughness, 1.0f);
  EXPECT_EQ(loadMaterial("illum 0").properties.shading, Shading::Unlit);
  const MaterialProperties blender = loadMaterial("Ns 250\nKa 0.75 0.75 0.75\nillum 3", "# Blender").properties;
  EXPECT_EQ(blender.roughness, 0.5f);
  EXPECT_EQ(blender.metallic, 0.75f);
  const MaterialProperties pbr = loadMaterial("Pr 0.25\nPm 2\nPc 0.5\nPcr 0.125\nKe 4 0 0").properties;
  EXPECT_EQ(glm::vec4(pbr.roughness, pbr.metallic, pbr.clearcoat, pbr.clearcoatRoughness),
            glm::vec4(0.25, 1, 0.5, 0.125));
  EXPECT_TRUE(isNear(pbr.emissive, {4, 0, 0}));
  addRow("a.png", {{30, 60, 120}});
  EXPECT_EQ(firstPixelOf(loadMaterial("map_Pr a.png\nmap_Pm -imfchan b a.png").metallicRoughnessMap),
            (Color{255, 70, 120}));
}

}  // namespace
}  // namespace marsh::test
