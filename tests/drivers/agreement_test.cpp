#include <marshlight/core/error.h>
#include <marshlight/scene/scene_manager.h>

#include <glm/gtc/matrix_transform.hpp>

#include <filesystem>

#include "drivers/canvas.h"

namespace marsh::test {
namespace {

/// Smooth colours with hard-edged tiles, some of them transparent.
Ref<Texture> makeTiles(Size size) {
  return Texture::create(makeImage(size, [&](int x, int y) {
    const bool isDark = (x / 16 + y / 16) % 2 == 0;
    return Color{static_cast<std::uint8_t>(x * 255 / size.width), static_cast<std::uint8_t>(isDark ? 60 : 220),
                 static_cast<std::uint8_t>(y * 255 / size.height), static_cast<std::uint8_t>(isDark ? 40 : 255)};
  }));
}

Ref<Texture> makeBumps() {
  return Texture::create(makeImage({128, 128}, [](int x, int y) {
    const auto wave = [](int along) { return static_cast<std::uint8_t>(128 + 60 * std::sin(along * 0.392699)); };
    return Color{wave(x), wave(y), 230};
  }));
}

void scatter(VideoDriver& driver, int count, float size, const std::function<void(Material&, Dice&, int)>& dress) {
  const std::array meshes = {createSphereMesh(), createCubeMesh(), createTorusMesh(), createConeMesh()};
  Dice dice(7);
  for (int index = 0; index < count; ++index) {
    const auto material = Material::create({.baseColor = {dice.inCube(0.2f, 1), 1}});
    dress(*material, dice, index);
    const glm::mat4 place = placed(dice.inCube(-2, 2), glm::vec3(index % 7 == 0 ? -size : size));
    driver.drawMesh(*meshes[index % 4], *material, place * dice.rotation());
  }
}

void drawMaterials(VideoDriver& driver) {
  scatter(driver, 40, 1.0f, [](Material& material, Dice& dice, int index) {
    material.metallic = static_cast<float>(index % 3) / 2;
    material.roughness = dice.between(0, 1);
  });
}

void drawMaps(VideoDriver& driver) {
  const auto tiles = makeTiles({100, 72});
  const auto bumps = makeBumps();
  scatter(driver, 16, 1.6f, [&](Material& material, Dice&, int index) {
    material.metallic = material.roughness = 1.0f;
    material.baseColorMap.texture = material.metallicRoughnessMap.texture = material.emissiveMap.texture = tiles;
    material.occlusionMap.texture = index % 2 == 0 ? tiles : bumps;
    material.normalMap.texture = bumps;
    material.emissive = glm::vec3(index % 3 == 0 ? 0.3f : 0.0f);
  });
}

void drawTransparency(VideoDriver& driver) {
  const auto tiles = makeTiles({64, 64});
  scatter(driver, 30, 1.3f, [&](Material& material, Dice&, int index) {
    material.alphaMode = static_cast<AlphaMode>(index % 3);
    material.shading = static_cast<Shading>(index / 3 % 3);
    material.doubleSided = index % 5 < 3;
    material.baseColorMap.texture = tiles;
  });
}

void drawCrowdOnAFloor(VideoDriver& driver) {
  const auto floor = Material::create({.shading = Shading::Lambert});
  floor->baseColorMap.texture = makeTiles({256, 256});
  driver.drawMesh(*createPlaneMesh({.size = glm::vec2(150), .repeat = glm::vec2(30)}), *floor, placed({0, -1, 0}));
  scatter(driver, 600, 0.12f, [](Material& material, Dice&, int) { material.shading = Shading::Lambert; });
}

void drawPointsAndLines(VideoDriver& driver) {
  MeshData data = createTorusMesh({.radius = 2, .tubeRadius = 0.8f, .segments = 24, .rings = 10})->getData();
  for (const Topology topology : {Topology::Lines, Topology::Points}) {
    data.topology = topology;
    driver.drawMesh(*Mesh::create(data), *Material::create({.baseColor = {0.3f, 0.2f, 0.1f, 1}, .pointSize = 3}),
                    placed({0, topology == Topology::Lines ? 1 : -1, 0}));
  }
}

struct Scene {
  const char* name;
  void (*draw)(VideoDriver&) = nullptr;
  bool hasLights = false;
  /// A sample to draw instead.
  const char* model = nullptr;
};

void PrintTo(const Scene& scene, std::ostream* stream) {
  *stream << scene.name;
}

class Agreement : public testing::TestWithParam<Scene> {
 public:
  void SetUp() override {
    if (GetParam().model && !std::filesystem::exists(getModelPath())) GTEST_SKIP() << getModelPath() << " is absent";
  }

  static std::string getModelPath() { return std::string(MARSHLIGHT_SAMPLES "/models/") + GetParam().model; }

  static Image render(Device& device) {
    const std::vector<Light> lights = {
        {.intensity = 2, .direction = {1, -2, -1}},
        {.type = LightType::Point, .color = {1, 0.4f, 0.2f}, .intensity = 9, .position = {2, 1, 3}, .range = 8},
        {.type = LightType::Spot, .color = {0.3f, 0.5f, 1}, .intensity = 40, .position = {-1, 0, 5}}};
    VideoDriver& driver = device.getVideoDriver();
    driver.resize({403, 397});
    driver.beginScene();
    if (GetParam().model) {
      device.getSceneManager().addModel(getModelPath());
      device.getSceneManager().drawAll();
    } else {
      driver.setView({.view = glm::lookAt(glm::vec3(1, 1.5f, 3.6f), glm::vec3(0.0f), glm::vec3(0, 1, 0)),
                      .projection = perspectiveProjection(),
                      .lights = std::span(lights).first(GetParam().hasLights ? 3 : 0),
                      .environmentIntensity = GetParam().hasLights ? 0.3f : 1.0f});
      GetParam().draw(driver);
    }
    driver.endScene();
    return driver.readPixels();
  }
};

TEST_P(Agreement, SoftwareMatchesOpenGL) {
  const Image software = render(*openDevice({.driver = DriverType::Software}));
  EXPECT_LT(countPixels(software, kDefaultBackground), 403 * 397 * 0.97);
  const double decibels = psnr(software, render(*openDevice({.driver = DriverType::OpenGL})));
  RecordProperty("psnr", std::to_string(decibels));
  EXPECT_GE(decibels, 38.0);
}

TEST_P(Agreement, SoftwareIsTheSameOnAnyThreadsAndInstructionSet) {
  const Image expected =
      render(*openDevice({.driver = DriverType::Software, .threads = 1, .simd = SimdLevel::Baseline}));
  for (const int threads : {2, 7}) {
    EXPECT_TRUE(isNear(render(*openDevice({.driver = DriverType::Software, .threads = threads})), expected, 0))
        << threads;
  }
  for (const SimdLevel simd : {SimdLevel::Avx2, SimdLevel::Avx512}) {
    Ref<Device> device;
    try {
      device = openDevice({.driver = DriverType::Software, .threads = 3, .simd = simd});
    } catch (const Error& error) {
      RecordProperty(std::string(toString(simd)), error.what());
      continue;
    }
    EXPECT_TRUE(isNear(render(*device), expected, 0)) << toString(simd);
  }
}

INSTANTIATE_TEST_SUITE_P(, Agreement,
                         testing::Values(Scene{"studio", drawMaterials}, Scene{"lights", drawMaterials, true},
                                         Scene{"maps", drawMaps, true}, Scene{"transparency", drawTransparency, true},
                                         Scene{"crowd", drawCrowdOnAFloor, true},
                                         Scene{"pointsAndLines", drawPointsAndLines},
                                         Scene{.name = "helmet", .model = "FlightHelmet/FlightHelmet.gltf"},
                                         Scene{.name = "fox", .model = "Fox.glb"}),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace marsh::test
