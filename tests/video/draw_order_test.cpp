#include <algorithm>
#include <limits>
#include <numeric>
#include <random>

#include "video/depth_sorter.h"
#include "video/recorder.h"

namespace marsh::test {
namespace {

using Positions = std::vector<std::vector<float>>;

class DrawOrder : public DriverTest {
 public:
  void drawAt(const Material& look, float z, float x = 0.0f) { driver.drawMesh(*mesh, look, placed({x, 0.0f, z})); }

  Ref<Material> red = Material::create({.baseColor = {1, 0, 0, 1}});
  Ref<Material> masked = Material::create({.alphaMode = AlphaMode::Mask});
  Ref<Material> glass = Material::create({.alphaMode = AlphaMode::Blend});
};

TEST_F(DrawOrder, JoinsEqualDrawsAndSortsFrontToBackBetweenAndInsideThem) {
  const auto pass = frame([&] {
    drawAt(*material, -9);
    drawAt(*red, -7);
    drawAt(*material, -3);
    drawAt(*red, -2);
    drawAt(*material, -5);
  });
  EXPECT_EQ(pass.getPositions(2), (Positions{{-2, -7}, {-3, -5, -9}}));
  EXPECT_EQ(pass.getMaterial(0).baseColor, red->baseColor);
  EXPECT_EQ(driver.getStatistics().drawCalls, 2u);
  EXPECT_EQ(driver.getStatistics().instances, 5u);
  EXPECT_EQ(driver.getStatistics().triangles, 10u);
}

TEST_F(DrawOrder, SortsByTheCentreOfTheMeshAsTheCameraSeesIt) {
  MeshData distant = squareData();
  for (glm::vec3& position : distant.positions) position.z = 50.0f;
  const auto offCentre = Mesh::create(distant);
  view.view = placed({}, {-1, 1, -1});
  for (const glm::mat4& projection : {perspectiveProjection(), flatProjection()}) {
    view.projection = projection;
    const auto pass = frame([&] {
      driver.drawMesh(*offCentre, *material, placed({0, 0, 1}));
      drawAt(*material, 9);
      drawAt(*material, 4);
    });
    EXPECT_EQ(pass.getPositions(2), (Positions{{4, 9}, {1}}));
  }
}

TEST_F(DrawOrder, JoinsMaterialsByTheirValuesAtTheCall) {
  const auto pass = frame([&] {
    drawAt(*red, -1);
    drawAt(*Material::create({.baseColor = {1, 0, 0, 1}}), -2);
    red->baseColor.g = 0.5f;
    drawAt(*red, -3);
    red->baseColorMap.texture = Texture::create(Image({1, 1}));
    drawAt(*red, -4);
    red->baseColorMap.sampler.wrapU = Wrap::Clamp;
    drawAt(*red, -5);
  });
  EXPECT_EQ(pass.getPositions(2), (Positions{{-1, -2}, {-3}, {-4}, {-5}}));
  EXPECT_EQ(pass.getMaterial(0).baseColor.g, 0.0f);
  EXPECT_EQ(pass.getMaterial(1).baseColor.g, 0.5f);
}

TEST_F(DrawOrder, SplitsMirroredInstancesFromTheRest) {
  const std::vector<glm::mat4x3> transforms = {placed({0, 0, -1}), placed({0, 0, -2}, {-1, 1, 1}),
                                               placed({0, 0, -3}, {-1, -1, 1}), placed({0, 0, -4}, {-2, -2, -2})};
  for (const bool mirroredView : {false, true}) {
    view.view[0][0] = mirroredView ? -1.0f : 1.0f;
    const auto pass = frame([&] { driver.drawMeshInstances(*mesh, *material, transforms); });
    ASSERT_EQ(pass.getPositions(2), (Positions{{-1, -3}, {-2, -4}}));
    EXPECT_EQ(pass.draws[0].pipeline.mirrored, mirroredView);
    EXPECT_NE(pass.draws[1].pipeline.mirrored, mirroredView);
  }
}

TEST_F(DrawOrder, RunsOpaqueThenMaskedThenBlendedFromBackToFront) {
  const auto tinted = Material::create({.baseColor = {1, 0, 0, 0.5f}, .alphaMode = AlphaMode::Blend});
  const auto pass = frame([&] {
    drawAt(*glass, -1);
    drawAt(*glass, -8);
    drawAt(*tinted, -4);
    drawAt(*masked, -2);
    drawAt(*glass, -6);
    drawAt(*material, -9);
  });
  ASSERT_EQ(pass.getPositions(2), (Positions{{-9}, {-2}, {-8, -6}, {-4}, {-1}}));
  for (std::size_t draw = 0; draw < pass.draws.size(); ++draw) {
    EXPECT_EQ(pass.draws[draw].pipeline.depthWrite, draw < 2);
    EXPECT_EQ(pass.draws[draw].pipeline.blend, draw < 2 ? BlendMode::Replace : BlendMode::PremultipliedOver);
  }
}

TEST_F(DrawOrder, KeepsTheOrderOfSubmissionAtEqualDepths) {
  std::vector<float> submitted(100);
  std::iota(submitted.begin(), submitted.end(), 0.0f);
  const auto pass = frame([&] {
    for (const float x : submitted) {
      drawAt(*glass, -3, x);
      drawAt(*material, -3, x);
    }
  });
  EXPECT_EQ(pass.getPositions(0), (Positions{submitted, submitted}));
}

TEST_F(DrawOrder, SortsEachViewByItselfInOnePass) {
  const auto pass = frame([&] {
    drawAt(*glass, -5);
    view.exposure = 2.0f;
    driver.setView(view);
    drawAt(*material, -1);
  });
  ASSERT_EQ(pass.getPositions(2), (Positions{{-5}, {-1}}));
  EXPECT_EQ(pass.getView(0).exposure, 1.0f);
  EXPECT_EQ(pass.getView(1).exposure, 2.0f);
}

TEST_F(DrawOrder, DrawsTheBackOfEachSolidDoubleSidedBlendedMeshBeforeItsFront) {
  glass->doubleSided = true;
  const auto drawTwo = [&] {
    drawAt(*glass, -2);
    drawAt(*glass, -4);
  };
  EXPECT_EQ(frame(drawTwo).getPositions(2), (Positions{{-4, -2}})) << "a flat mesh cannot cover itself";

  MeshData bent = squareData();
  bent.positions[1].z = 1.0f;
  mesh = Mesh::create(bent);
  const auto pass = frame(drawTwo);
  ASSERT_EQ(pass.getPositions(2), (Positions{{-4}, {-4}, {-2}, {-2}}));
  EXPECT_TRUE(pass.draws[0].pipeline.cullBackFaces && pass.draws[0].pipeline.mirrored);
  EXPECT_TRUE(pass.draws[1].pipeline.cullBackFaces && !pass.draws[1].pipeline.mirrored);
  EXPECT_EQ(driver.getStatistics().triangles, 4u);
}

TEST_F(DrawOrder, SkipsInstancesThatAreNotFinite) {
  std::vector<glm::mat4x3> transforms;
  for (const float bad : {std::numeric_limits<float>::quiet_NaN(), -std::numeric_limits<float>::infinity()}) {
    for (int element = 0; element < 12; ++element) transforms.emplace_back(1.0f)[element / 3][element % 3] = bad;
  }
  EXPECT_TRUE(frame([&] { driver.drawMeshInstances(*mesh, *glass, transforms); }).draws.empty());
  transforms.insert(transforms.begin() + 5, placed({0, 0, -7}));
  EXPECT_EQ(frame([&] { driver.drawMeshInstances(*mesh, *material, transforms); }).getPositions(2), (Positions{{-7}}));
  EXPECT_EQ(driver.getStatistics().instances, 1u);
}

TEST_F(DrawOrder, KeepsThousandsOfDistinctMaterialsApart) {
  const auto pass = frame([&] {
    for (int draw = 0; draw < 6000; ++draw) {
      material->baseColor.r = static_cast<float>(draw % 3000);
      drawAt(*material, static_cast<float>(-draw % 17), material->baseColor.r);
    }
  });
  ASSERT_EQ(pass.draws.size(), 3000u);
  const Positions positions = pass.getPositions(0);
  for (std::size_t draw = 0; draw < positions.size(); ++draw) {
    ASSERT_EQ(positions[draw], std::vector(2, pass.getMaterial(draw).baseColor.r));
  }
}

std::vector<float> randomDepths(unsigned seed) {
  std::mt19937 random(seed);
  std::vector<float> depths(5000);
  for (float& depth : depths) depth = std::uniform_real_distribution(-20.0f, 80.0f)(random);
  return depths;
}

TEST(DepthSorter, BackToFrontIsAnExactStableSort) {
  std::vector<float> depths = randomDepths(1);
  depths.insert(depths.end(), {-0.0f, 0.0f, -0.0f, depths[7], 3e38f, -3e38f, 1e-42f, -1e-42f});
  std::vector<std::uint32_t> expected(depths.size());
  std::iota(expected.begin(), expected.end(), 0u);
  std::ranges::stable_sort(expected, [&](auto a, auto b) { return depths[a] > depths[b]; });
  DepthSorter sorter;
  EXPECT_TRUE(std::ranges::equal(sorter.sortBackToFront(depths), expected));
}

TEST(DepthSorter, FrontToBackIsCloseEvenBesideADistantSky) {
  std::vector<float> depths = randomDepths(2);
  depths.push_back(1e6f);
  DepthSorter sorter;
  std::vector<int> visits(depths.size());
  float farthest = -20.0f;
  for (const std::uint32_t index : sorter.sortRoughlyFrontToBack(depths)) {
    ASSERT_GT(depths[index], farthest - 1.0f);
    farthest = std::max(farthest, depths[index]);
    ++visits.at(index);
  }
  EXPECT_EQ(visits, std::vector(depths.size(), 1));
  EXPECT_TRUE(
      std::ranges::equal(sorter.sortRoughlyFrontToBack(std::vector{3e38f, -3e38f, 0.0f}), std::vector{1u, 2u, 0u}));
}

}  // namespace
}  // namespace marsh::test
