#include <algorithm>
#include <numbers>
#include <random>

#include "assets/load_context.h"
#include "assets/surfaces/normals.h"
#include "assets/surfaces/separate_maps.h"
#include "assets/surfaces/triangulation.h"
#include "meshes/mesh_files.h"

namespace marsh::test {
namespace {

Points triangulate(const Points& polygon) {
  Triangulator triangulator;
  Points corners;
  for (const std::uint32_t index : triangulator.triangulate(polygon)) corners.push_back(polygon.at(index));
  EXPECT_EQ(corners.size(), 3 * (polygon.size() - 2));
  return corners;
}

/// From every starting corner. Triangles that all face the front and add up to the area cover it exactly.
void expectArea(Points polygon, double area) {
  for (std::size_t turn = 0; turn < polygon.size(); ++turn) {
    std::ranges::rotate(polygon, polygon.begin() + 1);
    EXPECT_NEAR(measureFrontArea(triangulate(polygon)), area, 1e-6) << turn;
  }
}

TEST(Triangulation, CoversConcavePolygons) {
  expectArea({{0, 0, 0}, {2, 1, 0}, {4, 0, 0}, {2, 4, 0}}, 6.0);
  expectArea({{0, 0, 0}, {3, 0, 0}, {3, 3, 0}, {2, 3, 0}, {2, 1, 0}, {1, 1, 0}, {1, 3, 0}, {0, 3, 0}}, 7.0);
}

TEST(Triangulation, CoversABentPolygon) {
  expectArea({{0, 0, 0.2f}, {2, 0, 0}, {2, 1, -0.2f}, {1, 1, 0.1f}, {1, 2, 0}, {0, 2, -0.1f}}, 3.0);
}

TEST(Triangulation, CoversRepeatedAndCollinearCorners) {
  expectArea({{0, 0, 0}, {1, 0, 0}, {2, 0, 0}, {2, 0, 0}, {2, 2, 0}, {1, 1, 0}, {0, 2, 0}, {0, 1, 0}, {0, 0, 0}}, 3.0);
}

TEST(Triangulation, LeavesAHoleOpen) {
  expectArea(
      {{0, 0, 0}, {3, 0, 0}, {3, 3, 0}, {0, 3, 0}, {0, 0, 0}, {1, 1, 0}, {1, 2, 0}, {2, 2, 0}, {2, 1, 0}, {1, 1, 0}},
      8.0);
}

TEST(Triangulation, KeepsTheWindingInEveryPlane) {
  const Points flat = {{0, 0, 0}, {2, 0, 0}, {2, 1, 0}, {1, 1, 0}, {1, 2, 0}, {0, 2, 0}};
  for (int axis = 0; axis < 3; ++axis) {
    for (const float sign : {1.0f, -1.0f}) {
      Points polygon(flat.size(), glm::vec3(5.0f));
      for (std::size_t i = 0; i < flat.size(); ++i) {
        polygon[i][axis] = flat[i].x * sign;
        polygon[i][(axis + 1) % 3] = flat[i].y;
      }
      Points corners = triangulate(polygon);
      for (glm::vec3& corner : corners) corner = {corner[axis] * sign, corner[(axis + 1) % 3], 0.0f};
      EXPECT_EQ(measureFrontArea(corners), 3.0);
    }
  }
}

TEST(Triangulation, CoversRandomStars) {
  std::mt19937 random(1);
  for (const int count : {5, 6, 7, 12, 50, 128, 333, 20'000}) {
    Points polygon;
    for (int i = 0; i < count; ++i) {
      const double angle = 2.0 * std::numbers::pi * i / count;
      polygon.emplace_back(glm::dvec3(std::cos(angle), std::sin(angle), 0.0) * (1.0 + random() % 1000 / 100.0));
    }
    Points fan;
    for (int i = 0; i < count; ++i) fan.insert(fan.end(), {glm::vec3(0.0f), polygon[i], polygon[(i + 1) % count]});
    EXPECT_NEAR(measureFrontArea(triangulate(polygon)), measureFrontArea(fan), 1e-6) << count;
  }
}

TEST(Triangulation, CoversALongOutlineWithManyLevelEdgesAndAHole) {
  constexpr int kTeeth = 100;
  Points comb = {{0, 0, 0}, {2 * kTeeth, 0, 0}};
  for (int x = 2 * kTeeth; x > 0; x -= 2)
    comb.insert(comb.end(), {{x, 9, 0}, {x - 1, 9, 0}, {x - 1, 3, 0}, {x - 2, 3, 0}});
  Points holed = comb;
  holed.insert(holed.end(), {{0, 0, 0}, {1, 1, 0}, {1, 2, 0}, {2, 2, 0}, {2, 1, 0}, {1, 1, 0}});
  for (int quarter = 0; quarter < 4; ++quarter) {
    EXPECT_EQ(measureFrontArea(triangulate(comb)), 12.0 * kTeeth);
    EXPECT_EQ(measureFrontArea(triangulate(holed)), 12.0 * kTeeth - 1.0);
    for (Points* polygon : {&comb, &holed}) {
      for (glm::vec3& corner : *polygon) corner = {-corner.y, corner.x, 0.0f};
    }
  }
}

TEST(Triangulation, GivesTheRightCountForAnyCorners) {
  std::mt19937 random(2);
  for (int round = 0; round < 200; ++round) {
    Points polygon(3 + random() % 300);
    for (glm::vec3& corner : polygon) corner = {random() % 4, random() % (1 + round % 5), random() % (1 + round % 2)};
    if (round % 10 == 0) polygon[1].x = std::numeric_limits<float>::quiet_NaN();
    EXPECT_EQ(triangulate(polygon).size(), 3 * (polygon.size() - 2));
  }
}

TEST(Normals, DoNotDependOnHowAFaceIsCut) {
  // Three faces of a cube meet at the origin, and one of them is two triangles there.
  const Points positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {1, 1, 0}};
  const std::vector<std::uint32_t> indices = {0, 1, 4, 0, 4, 2, 0, 2, 3, 0, 3, 1};
  const Points normals = computeSmoothNormals(positions, indices);
  EXPECT_TRUE(isNear(normals[0], glm::vec3(std::numbers::inv_sqrt3_v<float>)));
  EXPECT_TRUE(isNear(normals[4], {0, 0, 1}));
}

TEST(Normals, AreRepaired) {
  MeshData mesh{.positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}},
                .normals = {{0, 3, 0}, {0, 0, 0}, {std::numeric_limits<float>::infinity(), 0, 0}},
                .indices = {0, 1, 2}};
  repairNormals(mesh);
  EXPECT_EQ(mesh.normals, (Points{{0, 1, 0}, {0, 0, 1}, {0, 0, 1}}));
  mesh.normals.assign(3, glm::vec3(0.0f));
  repairNormals(mesh);
  EXPECT_TRUE(mesh.normals.empty());
}

class MergedMaps : public MeshFiles {
 protected:
  ModelData::Map addMap(std::initializer_list<Color> pixels, bool isColumn = false) {
    const int count = static_cast<int>(pixels.size());
    Image image(isColumn ? Size{1, count} : Size{count, 1});
    std::ranges::copy(pixels, image.getPixels().begin());
    model.textures.push_back({"map", std::move(image)});
    return {.texture = model.textures.size() - 1};
  }

  const ModelData::Material& merge(const std::vector<SeparateMaps>& maps) {
    const ModelFormat format{.extensions = {"maps"}, .load = [&](ModelFile& file) {
                               mergeSeparateMaps(model, maps, static_cast<LoadContext&>(file));
                               return ModelData();
                             }};
    options.userFormats = {&format, 1};
    load("a.maps", "-");
    return model.materials.at(0);
  }

  std::vector<Color> pixelsOf(const std::optional<ModelData::Map>& map) {
    const auto pixels = model.textures.at(map.value().texture).image.getPixels();
    return {pixels.begin(), pixels.end()};
  }

  static constexpr Color kBlack{0, 0, 0};
  static constexpr Color kWhite{255, 255, 255};
  ModelData model{.materials = {{}}};
};

TEST_F(MergedMaps, OpacityBecomesAlphaInAnImageThatMaterialsShare) {
  model.materials.assign(2, {.baseColorMap = addMap({{10, 20, 30}})});
  const SeparateMaps maps{.opacity = addMap({kBlack, kWhite})};
  const ModelData::Material& material = merge({maps, maps});
  EXPECT_EQ(pixelsOf(material.baseColorMap), (std::vector<Color>{{10, 20, 30, 0}, {10, 20, 30, 255}}));
  EXPECT_EQ(material.properties.alphaMode, AlphaMode::Mask);
  EXPECT_EQ(model.textures.size(), 1u);
}

TEST_F(MergedMaps, OpacityKeepsItsOwnTransform) {
  model.materials[0].baseColorMap = addMap({kWhite});
  SeparateMaps maps{.opacity = addMap({kBlack, kWhite})};
  maps.opacity->transform.offset.x = 0.5f;
  EXPECT_EQ(pixelsOf(merge({maps}).baseColorMap), (std::vector<Color>{kWhite, {255, 255, 255, 0}}));
}

TEST_F(MergedMaps, AlphaCountsOnceIfTheBaseIsTheOpacityMap) {
  model.materials[0].baseColorMap = addMap({{1, 2, 3, 128}});
  const ModelData::Material& material = merge({{.opacity = model.materials[0].baseColorMap}});
  EXPECT_EQ(pixelsOf(material.baseColorMap)[0].a, 128);
  EXPECT_EQ(material.properties.alphaMode, AlphaMode::Blend);
}

TEST_F(MergedMaps, BaseAlphaCanBeIgnored) {
  model.materials.assign(2, {.baseColorMap = addMap({{1, 2, 3, 0}})});
  model.materials[1].properties.alphaMode = AlphaMode::Blend;
  EXPECT_EQ(merge({{.usesBaseAlpha = false}, {.usesBaseAlpha = false}}).properties.alphaMode, AlphaMode::Opaque);
  EXPECT_EQ(pixelsOf(model.materials[1].baseColorMap)[0], (Color{1, 2, 3, 255}));
}

TEST_F(MergedMaps, HeightsBecomeNormalsThatLeanDownhill) {
  model.materials.resize(3);
  const std::initializer_list<Color> ramp = {kBlack, {128, 128, 128}, kWhite};
  merge({{.bump = addMap(ramp), .bumpScale = 0.5f}, {.bump = addMap(ramp, true)}, {.bump = addMap({{140, 120, 250}})}});
  // A slope of 1 to the right, and then one down the image.
  EXPECT_EQ(pixelsOf(model.materials[0].normalMap)[1], (Color{37, 128, 218}));
  EXPECT_EQ(pixelsOf(model.materials[1].normalMap)[1], (Color{128, 218, 218}));
  EXPECT_EQ(pixelsOf(model.materials[2].normalMap)[0], (Color{140, 120, 250}));
  EXPECT_EQ(model.materials[0].properties.normalScale, 0.5f);
}

TEST_F(MergedMaps, RoughnessAndMetalShareAnImage) {
  model.materials.resize(2);
  const ModelData::Map map = addMap({{30, 60, 120}});
  merge({{.roughness = map, .metallic = map, .metallicChannel = SeparateMaps::Channel::Red}, {.metallic = map}});
  EXPECT_EQ(pixelsOf(model.materials[0].metallicRoughnessMap)[0], (Color{255, 70, 30}));
  EXPECT_EQ(pixelsOf(model.materials[1].metallicRoughnessMap)[0], (Color{255, 255, 70}));
}

}  // namespace
}  // namespace marsh::test
