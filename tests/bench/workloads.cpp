#include "bench/workloads.h"

#include <marshlight/scene/scene_manager.h>

#include <glm/geometric.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>
#include <numbers>
#include <random>

namespace marsh::bench {
namespace {

/// Radians.
float swayAt(int frame) {
  return 0.05f * std::sin(0.37f * static_cast<float>(frame));
}

/// Squares of random colours with fine grain, so that every mipmap level has detail.
Image makeTexture(std::mt19937& random) {
  constexpr int kSide = 256;
  constexpr int kSquare = 32;
  std::array<std::uint32_t, 64> squares{};
  for (std::uint32_t& square : squares) square = 0x505050 + (random() & 0x7f7f7f);
  Image image({kSide, kSide});
  for (int y = 0; y < kSide; ++y) {
    for (int x = 0; x < kSide; ++x) {
      image.setPixel(x, y, Color::fromRgb(squares[y / kSquare * 8 + x / kSquare] + 0x010101 * (random() % 32)));
    }
  }
  return image;
}

/// `count` copies of `mesh`, turned at random, each somewhere in its own cell of a wide grid with `layers` in depth.
LitObjects scatter(const Mesh& mesh, int count, int layers, float spacing, const Settings& settings) {
  std::mt19937 random(settings.seed);
  std::uniform_real_distribution<float> unit(-1.0f, 1.0f);
  count = std::max(1, static_cast<int>(count * settings.scale));
  const int rows = std::max(1, static_cast<int>(std::lround(std::sqrt(count / (1.9 * layers)))));
  const int columns = (count + rows * layers - 1) / (rows * layers);
  const glm::vec3 grid = glm::vec3(columns, rows, layers) * spacing;
  const float slack = (spacing - 1.0f) / 2.0f;

  LitObjects scene{.mesh = mesh.getData(), .texture = makeTexture(random), .objects = {}};
  for (int index = 0; index < count; ++index) {
    const glm::vec3 cell(index % columns, index / columns % rows, index / (columns * rows));
    const glm::vec3 jitter{unit(random), unit(random), unit(random)};
    const glm::quat rotation{unit(random), unit(random), unit(random), unit(random)};
    scene.objects.push_back({(cell + 0.5f) * spacing - grid / 2.0f + jitter * slack, glm::normalize(rotation)});
  }
  // Far enough for all of them to be in view.
  const float aspect = static_cast<float>(settings.size.width) / static_cast<float>(settings.size.height);
  scene.cameraDistance = (grid.z + std::max(grid.y, grid.x / aspect) / std::tan(LitObjects::kFieldOfView / 2)) / 2;
  return scene;
}

Contenders bothDrivers(const Settings& settings, const SceneBuilder& build) {
  Contenders contenders;
  for (const DriverType driver : {DriverType::Software, DriverType::OpenGL}) {
    contenders.push_back(createEngineContender(driver, settings, build));
  }
  return contenders;
}

Contenders contendersFor(const LitObjects& objects, const Settings& settings) {
  Contenders contenders = bothDrivers(settings, [&](SceneManager& scene) {
    const Ref<Mesh> mesh = Mesh::create(objects.mesh);
    const Ref<Material> material = Material::create({.shading = Shading::Lambert});
    material->baseColorMap.texture = Texture::create(objects.texture);
    for (const LitObjects::Object& object : objects.objects) {
      const Ref<MeshNode> node = scene.addMeshNode(mesh, material);
      node->setPosition(object.position);
      node->setRotation(object.rotation);
    }
    scene.addLight(
        {.intensity = LitObjects::kSunlight * std::numbers::pi_v<float>, .direction = -LitObjects::kTowardsSun});
    scene.setAmbientLight(glm::vec3(LitObjects::kAmbient));
    scene.setToneMapping(ToneMapping::None);
    const Ref<CameraNode> camera = scene.addCamera();
    camera->setLens({.fieldOfView = LitObjects::kFieldOfView,
                     .nearPlane = LitObjects::kNearPlane,
                     .farPlane = LitObjects::kFarPlane});
    return [camera, objects](int frame) {
      camera->setPosition(objects.cameraAt(frame));
      camera->lookAt(glm::vec3(0.0f));
    };
  });
  contenders.push_back(createPlainGlContender(objects, settings.size));
  return contenders;
}

Contenders spheres(const Settings& settings) {
  // 20,000 triangles each.
  const Ref<Mesh> mesh = createSphereMesh({.segments = 100, .rings = 101});
  return contendersFor(scatter(*mesh, 50, 1, 1.05f, settings), settings);
}

Contenders cubes(const Settings& settings) {
  return contendersFor(scatter(*createCubeMesh(), 10000, 4, 2.5f, settings), settings);
}

Contenders pbr(const Settings& settings) {
  if (!std::filesystem::exists(settings.model)) return {};
  return bothDrivers(settings, [&](SceneManager& scene) {
    scene.addModel(settings.model);
    const Box bounds = scene.computeTightBounds();
    const float distance = bounds.getSize().y / 2 / std::tan(Lens().fieldOfView / 2) + bounds.getSize().z / 4;
    const Ref<CameraNode> camera = scene.addCamera();
    camera->setLens({.nearPlane = distance / 10, .farPlane = distance * 10});
    return [=](int frame) {
      const float yaw = 0.5f + swayAt(frame);
      camera->setPosition(bounds.getCenter() + glm::vec3(std::sin(yaw), 0.0f, std::cos(yaw)) * distance);
      camera->lookAt(bounds.getCenter());
    };
  });
}

}  // namespace

glm::vec3 LitObjects::cameraAt(int frame) const {
  return glm::vec3(std::sin(swayAt(frame)), 0.0f, std::cos(swayAt(frame))) * cameraDistance;
}

std::span<const Workload> getWorkloads() {
  static constexpr std::array<Workload, 3> kWorkloads = {{{"spheres", spheres}, {"cubes", cubes}, {"pbr", pbr}}};
  return kWorkloads;
}

}  // namespace marsh::bench
