// Times the special nodes at 1280x720, for docs/nodes.md. An argument picks the workloads that start with it.
#include <marshlight/marshlight.h>
#include <marshlight/scene/billboard_node.h>
#include <marshlight/scene/debug_lines_node.h>
#include <marshlight/scene/particle_system_node.h>
#include <marshlight/scene/point_cloud_node.h>
#include <marshlight/scene/sky_node.h>
#include <marshlight/scene/terrain_node.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <cstdio>

namespace marsh {
namespace {

using Work = std::function<void()>;

double measureMilliseconds(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

Work setUpParticles(SceneManager& scene) {
  scene
      .add(ParticleSystemNode::create(
          {.emitter = {.rate = 50'000, .spread = 1, .speed = {2, 9}, .lifetime = {2, 2}, .size = {0.05f, 0.05f}},
           .affectors = {createGravityAffector({0, -5, 0}), createDragAffector(0.3f), createFadeAffector(0, 1)}}))
      ->advance(3.0);
  scene.addCamera({0, 2, 20}, {0, 0, 0});
  return [&scene] { scene.advance(1.0 / 60); };
}

Work setUpBillboards(SceneManager& scene) {
  ParticleRandom random(1);
  for (int index = 0; index < 10'000; ++index) {
    scene.add(BillboardNode::create({.size = {0.05f, 0.05f}}))->setPosition(random.nextDirection() * 6.0f);
  }
  scene.addCamera({0, 0, 20});
  return [] {};
}

Work setUpSky(SceneManager& scene) {
  const Image face({1024, 1024});
  scene.add(SkyNode::createBox({face, face, face, face, face, face}));
  scene.addCamera({3, 2, 3});
  return [] {};
}

Work setUpTerrain(SceneManager& scene) {
  constexpr int kSide = 4097;
  std::vector<float> wave(3 * kSide);
  for (std::size_t step = 0; step < wave.size(); ++step) {
    for (const float length : {3.0f, 9.0f, 25.0f, 70.0f, 200.0f}) {
      wave[step] += 0.08f * length * std::sin(static_cast<float>(step) / length);
    }
  }
  HeightMap map{{kSide, kSide}};
  for (int z = 0; z < kSide; ++z) {
    for (int x = 0; x < kSide; ++x) map.heights.push_back(wave[x] + wave[z] + 0.5f * wave[x + 2 * z]);
  }
  Ref<TerrainNode> terrain;
  const double creation = measureMilliseconds([&] { terrain = scene.add(TerrainNode::create(std::move(map))); });
  const double tiling = measureMilliseconds([&] { terrain->visitMeshes([](const MeshPlacement&) {}); });
  std::printf("  created in %.0f ms, and its full-detail triangles in %.0f ms\n", creation, tiling);
  const auto camera = scene.addCamera({0, 90, 2000}, {0, 0, 1000}, {.nearPlane = 1, .farPlane = 5000});
  return [camera] { camera->setPosition(camera->getPosition() + glm::vec3(0, 0, -2)); };
}

Work setUpPoints(SceneManager& scene, bool replaced) {
  ParticleRandom random(1);
  std::vector<glm::vec3> positions(1'000'000);
  for (glm::vec3& position : positions) position = random.nextDirection() * 6.0f;
  const std::vector<Color> colors(positions.size(), Color{200, 100, 50});
  const auto cloud = scene.add(PointCloudNode::create(positions, colors));
  scene.addCamera({0, 0, 20});
  return [=] {
    if (replaced) cloud->setPoints(positions, colors);
  };
}

Work setUpLines(SceneManager& scene) {
  const auto lines = scene.add(DebugLinesNode::create());
  scene.addCamera({0, 0, 20});
  return [lines, &scene] {
    scene.advance(1.0 / 60);
    ParticleRandom random(1);
    for (int box = 0; box < 10'000; ++box) {
      const glm::vec3 corner = random.nextDirection() * 6.0f;
      lines->addBox({corner, corner + 0.1f});
    }
  };
}

void run(const char* name, const std::function<Work(SceneManager&)>& setUp) {
  for (const DriverType type : {DriverType::Null, DriverType::Software}) {
    const Ref<Device> device = createDevice({.driver = type, .size = {1280, 720}, .headless = true});
    VideoDriver& driver = device->getVideoDriver();
    const Work change = setUp(device->getSceneManager());
    std::array<double, 31> times{};
    for (double& time : times) {
      time = measureMilliseconds([&] {
        change();
        driver.beginScene();
        device->getSceneManager().drawAll();
        driver.endScene();
        driver.finish();
      });
    }
    const double first = times[0];
    std::ranges::sort(times);
    std::printf("%-16s %-8s median %7.2f ms, least %7.2f, first %7.2f, %.0f triangles\n", name,
                std::string(toString(type)).c_str(), times[times.size() / 2], times[0], first,
                static_cast<double>(driver.getStatistics().triangles));
  }
}

}  // namespace
}  // namespace marsh

int main(int argc, char** argv) {
  using namespace marsh;
  const std::pair<const char*, std::function<Work(SceneManager&)>> workloads[] = {
      {"particles", setUpParticles},
      {"billboards", setUpBillboards},
      {"sky", setUpSky},
      {"terrain", setUpTerrain},
      {"points", [](SceneManager& scene) { return setUpPoints(scene, false); }},
      {"points-replaced", [](SceneManager& scene) { return setUpPoints(scene, true); }},
      {"lines", setUpLines}};
  for (const auto& [name, setUp] : workloads) {
    if (argc < 2 || std::string_view(name).starts_with(argv[1])) run(name, setUp);
  }
}
