#include <marshlight/scene/primitives.h>

#include <limits>
#include <numbers>

#include "drivers/canvas.h"
#include "support/allocations.h"
#include "support/expect_error.h"

namespace marsh::test {
namespace {

/// A ball with three joints and two morph targets.
MeshData makePosable(Dice& dice) {
  MeshData data = createSphereMesh({.segments = 12, .rings = 6})->getData();
  data.morphTargets.resize(2);
  for (const glm::vec3& position : data.positions) {
    data.joints.emplace_back(0, 1, 2, 900);
    data.jointWeights.emplace_back(position.y + 0.5f, 0.5f - position.y, position.x + 0.5f, 0.0f);
    data.morphTargets[0].normals.push_back(dice.inCube(-0.1f, 0.1f));
    data.morphTargets[0].positions.emplace_back(position.y, 0, 0);
    data.morphTargets[1].positions.emplace_back(0, position.x * position.x, 0);
  }
  return data;
}

using ChangingMeshes = Canvas;
MARSHLIGHT_ON_EVERY_DRIVER(ChangingMeshes);

TEST_P(ChangingMeshes, AreDrawnWhereTheCpuPosesThemAndInOneCall) {
  Dice dice(3);
  const auto mesh = Mesh::create(makePosable(dice));
  const auto material = unlit();
  const auto drawAll = [&](bool onCpu) {
    Dice poses(4);
    for (const glm::vec3 corner : {glm::vec3(-0.5f, -0.5f, 0), glm::vec3(0.5f, -0.5f, 0), glm::vec3(0, 0.5f, 0)}) {
      std::array<glm::mat4x3, 3> joints{};
      for (glm::mat4x3& joint : joints) joint = placed(poses.inCube(-0.3f, 0.3f), poses.inCube(0.5f, 1.2f));
      const std::array weights = {poses.between(-1, 1), poses.between(-1, 1)};
      const Pose pose{joints, weights};
      MeshData posed{.indices = mesh->getData().indices};
      mesh->computePositions(pose, posed.positions);
      const Box loose = mesh->getBounds(pose);
      const auto baked = Mesh::create(posed);
      EXPECT_EQ(glm::min(baked->getBounds().min + 1e-6f, loose.min), loose.min);
      EXPECT_EQ(glm::max(baked->getBounds().max - 1e-6f, loose.max), loose.max);
      driver.drawMesh(onCpu ? *baked : *mesh, *material, placed(corner, glm::vec3(0.8f)), {onCpu ? Pose() : pose});
    }
  };
  const Image expected = render([&] { drawAll(true); });
  EXPECT_GT(countPixels(expected, kWhite), 500);
  EXPECT_EQ(render([&] { drawAll(false); }), expected);
  EXPECT_EQ(driver.getStatistics().drawCalls, 1u);
}

TEST_P(ChangingMeshes, TurnTheirNormalsWithTheirPose) {
  const Light light{.intensity = std::numbers::pi_v<float>};
  view.lights = {&light, 1};
  MeshData data = squareData();
  data.joints.resize(4);
  data.jointWeights.resize(4, {3, 0, 0, 0});
  data.morphTargets = {{.normals = std::vector(4, glm::vec3(0, 1.5f, 0))}};
  const std::array<glm::mat4x3, 1> joints = {{{{0.5f, 0, -0.8660254f}, {0, 1, 0}, {0.8660254f, 0, 0.5f}, {0, 0, 0}}}};
  const std::array weights = {0.5f};
  const Image picture = render([&] {
    driver.drawMesh(*Mesh::create(data), *Material::create({.shading = Shading::Lambert}), placed({}),
                    {{joints, weights}});
  });
  // The morph leaves 0.8 of the normal along Z, and the joint turns that by 60 degrees.
  EXPECT_TRUE(
      isNear(picture, expect([](int x, int) { return x >= 16 && x < 48 ? encode(glm::dvec3(0.4)) : kBlack; }), 1));
}

TEST_P(ChangingMeshes, TakeAColourForEachInstance) {
  const std::array<glm::mat4x3, 2> places = {placed({-1, 0, -1}), placed({1, 0, 0}, {-1, 1, 1})};
  const std::array<glm::vec4, 2> colors = {{{1, 0, 0, 1}, {0, 1, 0, 1}}};
  const auto square = Mesh::create(squareData());
  const Image picture = render([&] {
    driver.drawMesh(*square, *unlit(), placed({0, 1.5f, 1}));
    driver.drawMeshInstances(*square, *unlit(), places, {.colors = colors});
    EXPECT_TRUE(failsWith([&] { driver.drawMesh(*square, *unlit(), placed({}), {.colors = colors}); }, {"2 colours"}));
  });
  EXPECT_EQ(picture, expect([](int x, int y) { return y < 16 ? kWhite : std::array{kRed, kGreen}[x / 32]; }));
}

TEST_P(ChangingMeshes, AreDrawnAsTheyWereAtEachCall) {
  const auto mesh = Mesh::create(squareData());
  Dice dice(5);
  for (int frame = 0; frame < 4; ++frame) {
    Image expected = filled(kBlack);
    const Image picture = render([&] {
      for (int row = 0; row < 3; ++row) {
        MeshData data{.topology = Topology::Points};
        const int count = 1 + static_cast<int>(dice.between(0, 63));
        for (int x = 0; x < count; ++x) {
          data.positions.emplace_back(centerOf(x, row), 0.0f);
          if (frame % 2 == 1) data.colors.emplace_back(1, 0, 0, 1);
          expected.setPixel(x, row, frame % 2 == 1 ? kRed : kWhite);
        }
        mesh->update(data);
        driver.drawMesh(*mesh, *unlit());
      }
    });
    EXPECT_EQ(picture, expected) << frame;
  }
}

TEST(MeshUpdates, ThatAreRefusedChangeNothing) {
  Dice dice(1);
  const MeshData good = makePosable(dice);
  const auto mesh = Mesh::create(good);
  const auto isRefused = [&](const std::function<void(MeshData&)>& damage, std::string_view word) {
    MeshData bad = good;
    damage(bad);
    return failsWith([&] { mesh->update(bad); }, {"Mesh::update", word});
  };
  EXPECT_TRUE(isRefused([](MeshData& bad) { bad.jointWeights.clear(); }, "jointWeights"));
  EXPECT_TRUE(isRefused([](MeshData& bad) { bad.jointWeights[2].y = -1.0f; }, "vertex 2"));
  EXPECT_TRUE(isRefused([](MeshData& bad) { bad.morphTargets[1].positions.pop_back(); }, "morph target"));
  EXPECT_TRUE(isRefused(
      [](MeshData& bad) { bad.morphTargets[0].normals[0].x = std::numeric_limits<float>::infinity(); }, "finite"));
  EXPECT_TRUE(isRefused([](MeshData& bad) { bad.customAttributes.resize(4); }, "custom"));
  EXPECT_EQ(mesh->getRevision(), 0u);
  EXPECT_EQ(mesh->getData().positions, good.positions);
  const std::array<glm::mat4x3, 2> tooFew{};
  EXPECT_TRUE(failsWith([&] { static_cast<void>(mesh->getBounds({tooFew})); }, {"2 joints", "3"}));
}

// Mesa specialises these shaders again in later frames, and its allocations cannot be told from ours.
using SteadyChanges = Canvas;
INSTANTIATE_TEST_SUITE_P(, SteadyChanges, testing::Values(DriverType::Null, DriverType::Software), nameDriver);

TEST_P(SteadyChanges, AllocateNothingWithShadowsAndClusters) {
  Dice dice(2);
  std::vector<Light> lights(20, {.type = LightType::Point, .range = 0.3f});
  for (Light& light : lights) light.position = dice.inCube(-1, 1);
  lights[0] = {.shadow = {.enabled = true, .resolution = 64}};
  view.lights = lights;
  const MeshData square = squareData();
  const auto changing = Mesh::create(square);
  const auto posable = Mesh::create(makePosable(dice));
  const std::array<glm::mat4x3, 3> joints = {placed({}), placed({}), placed({})};
  const auto material = Material::create({.shading = Shading::Lambert});
  const auto countAllocations = [&](int frames) {
    const std::size_t before = getAllocationCount();
    for (int frame = 0; frame < frames; ++frame) {
      driver.beginScene();
      driver.setView(view);
      for (const float z : {-1.0f, -2.0f}) {
        changing->update(square);
        driver.drawMesh(*changing, *material, placed({0, 0, z}));
      }
      driver.drawMesh(*posable, *material, placed({}), {{joints}});
      driver.endScene();
      driver.finish();
    }
    return getAllocationCount() - before;
  };
  EXPECT_GT(countAllocations(4), 0u);
  EXPECT_EQ(countAllocations(6), 0u);
}

}  // namespace
}  // namespace marsh::test
