// The built-in programs are the largest that there are, so they test the interpreter too.

#include <gtest/gtest.h>
#include <marshlight/core/logger.h>
#include <marshlight/video/video_driver.h>

#include <algorithm>
#include <chrono>
#include <iostream>

#include "core/job_pool.h"
#include "software/software_backend.h"
#include "support/images.h"
#include "video/shapes.h"

namespace marsh::test {
namespace {

/// A square of bumps, with two joints and a morph target.
MeshData makeSheet(int side) {
  MeshData data{.morphTargets = {{}}};
  for (int index = 0; index < side * side; ++index) {
    const int row = index / side;
    const glm::vec2 at = glm::vec2(index % side, row) / static_cast<float>(side - 1);
    const glm::vec2 wave(std::sin(9 * at.x), std::sin(7 * at.y));
    data.positions.emplace_back(2.0f * at - 1.0f, 0.1f * wave.x * wave.y);
    data.normals.push_back(glm::normalize(glm::vec3(wave, 2.0f)));
    data.texCoords.push_back(at);
    data.joints.emplace_back(0, 1, 0, 0);
    data.jointWeights.emplace_back(at.x, 1 - at.x, 0, 0);
    data.morphTargets[0].positions.emplace_back(0, 0, at.y * at.y);
    if (index % side == 0 || row == 0) continue;
    for (const int back : {0, 1, side + 1, 0, side + 1, side}) data.indices.push_back(index - back);
  }
  return data;
}

class Stage {
 public:
  Stage(SimdLevel level, SoftwareKernels kernels, Size size)
      : driver(createSoftwareBackend(nullptr, jobs_, level, kernels), size, jobs_, logger_) {
    const auto texture = Texture::create(makeImage(
        {64, 64}, [](int x, int y) { return Color::fromRgb(0x6060c0 ^ ((x * 1237 + y * y * 311) & 0x3f3f3f)); }));
    mapped->baseColorMap.texture = mapped->normalMap.texture = mapped->metallicRoughnessMap.texture = texture;
    materials_[1]->clearcoatNormalMap.texture = materials_[2]->detailMap.texture = texture;
    materials_[3]->baseColorMap = {.texture = texture, .transform = {.rotation = 1.0f}};
    for (int index = 0; index < 40; ++index) {
      lights.push_back({.type = LightType::Point,
                        .intensity = 0.3f,
                        .position = {std::sin(index), std::cos(3 * index), 0.4f},
                        .range = 0.7f});
    }
  }

  /// Every kind of shading, light and pose.
  void drawEverything() {
    const std::array planes = {glm::vec4(1, 1, 0, 2.5f)};
    driver.setView({.view = placed({0, 0, -2}),
                    .projection = perspectiveProjection(),
                    .lights = lights,
                    .showsEnvironment = true,
                    .fog = {.mode = FogMode::Exponential, .density = 0.1f},
                    .clipPlanes = planes});
    const std::array joints = {glm::mat4x3(1.0f), glm::mat4x3(placed({0.0f, 0.3f, 0.2f}))};
    const std::array weights = {0.5f};
    driver.drawMesh(*sheet, *plain, placed({0, 0, -0.5f}, {2, 2, 1}));
    for (std::uint32_t index = 0; index < materials_.size(); ++index) {
      driver.drawMesh(*sheet, *materials_[index],
                      placed({index % 2 - 0.5f, index < 2 ? 0.5f : -0.5f, 0}, glm::vec3(0.45f)),
                      {.pose = {joints, weights}, .id = index + 1});
    }
  }

  Image render(const std::function<void()>& draws) {
    driver.beginScene();
    draws();
    driver.endScene();
    return driver.readPixels();
  }

 private:
  JobPool jobs_{1};
  Logger logger_;

 public:
  VideoDriver driver;
  Ref<Mesh> sheet = Mesh::create(makeSheet(24));
  Ref<Material> plain = Material::create();
  Ref<Material> mapped = Material::create({.metallic = 1.0f, .doubleSided = true});
  std::vector<Light> lights = {
      {.direction = {1, -1, -2}, .shadow = {.enabled = true, .resolution = 128}},
      {.type = LightType::Spot, .position = {0, 0, 2}, .shadow = {.enabled = true, .resolution = 64}}};

 private:
  std::array<Ref<Material>, 4> materials_ = {
      mapped, Material::create({.alphaMode = AlphaMode::Mask, .clearcoat = 1.0f}),
      Material::create({.shading = Shading::BlinnPhong}),
      Material::create({.shading = Shading::Unlit, .baseColor = glm::vec4(0.7f), .alphaMode = AlphaMode::Blend})};
};

TEST(BuiltInPrograms, GiveTheSamePictureWhenInterpreted) {
  constexpr Size kSize{150, 100};
  Stage compiled(SimdLevel::Best, SoftwareKernels::CompiledIfPresent, kSize);
  const Image expected = compiled.render([&] { compiled.drawEverything(); });
  const SurfaceImages surfaces = compiled.driver.readSurfaces(kSize, [&] { compiled.drawEverything(); });
  ASSERT_GT(compiled.driver.getStatistics().drawCalls, 4u);
  ASSERT_GT(std::ranges::count(surfaces.ids, 2u), 100);

  for (const SimdLevel level : {SimdLevel::Baseline, SimdLevel::Best}) {
    Stage stage(level, SoftwareKernels::Interpreted, kSize);
    EXPECT_TRUE(isNear(stage.render([&] { stage.drawEverything(); }), expected, 0));
    const SurfaceImages actual = stage.driver.readSurfaces(kSize, [&] { stage.drawEverything(); });
    EXPECT_TRUE(actual.depth == surfaces.depth && actual.normals == surfaces.normals && actual.ids == surfaces.ids);
  }
}

struct Timing {
  double first = 0.0;
  double best = 1e9;
};

Timing timeFrames(Stage& stage, const std::function<void()>& draws) {
  Timing timing;
  for (int frame = 0; frame < 12; ++frame) {
    const auto start = std::chrono::steady_clock::now();
    stage.driver.beginScene();
    draws();
    stage.driver.endScene();
    const double milliseconds =
        std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
    if (frame == 0) timing.first = milliseconds;
    timing.best = std::min(timing.best, milliseconds);
  }
  return timing;
}

// Prints the figures of docs/glsl.md.
TEST(BuiltInPrograms, DISABLED_TimeTheInterpreter) {
  for (const SimdLevel level : {SimdLevel::Best, SimdLevel::Avx2, SimdLevel::Baseline}) {
    for (const std::string_view scene : {"plain", "mapped", "everything"}) {
      std::cout << toString(level) << ' ' << scene;
      for (const SoftwareKernels kernels : {SoftwareKernels::CompiledIfPresent, SoftwareKernels::Interpreted}) {
        Stage stage(level, kernels, {1280, 720});
        const std::array<Light, 4> lights{};
        const Timing timing = timeFrames(stage, [&] {
          if (scene == "everything") {
            stage.drawEverything();
            return;
          }
          stage.driver.setView({.projection = flatProjection(), .lights = lights});
          stage.driver.drawMesh(*stage.sheet, scene == "plain" ? *stage.plain : *stage.mapped);
        });
        std::cout << '\t' << timing.best << " ms (first " << timing.first << ')';
      }
      std::cout << '\n';
    }
  }
}

}  // namespace
}  // namespace marsh::test
