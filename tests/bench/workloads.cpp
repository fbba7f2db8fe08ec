#include "bench/workloads.h"

#include <marshlight/scene/primitives.h>

#include <array>
#include <cstdlib>
#include <filesystem>

#include "bench/engine_contender.h"
#include "bench/peers.h"

namespace marsh::bench {
namespace {

Contenders onDrivers(std::initializer_list<DriverType> drivers, const Settings& settings, const SceneBuilder& build) {
  Contenders contenders;
  for (const DriverType driver : drivers) contenders.push_back(createEngineContender(driver, settings, build));
  return contenders;
}

template <class Scene>
SceneBuilder builderOf(const Scene& scene) {
  return [&scene](Device& device) { return buildScene(device, scene); };
}

template <class Scene>
Contenders withIrrlicht(Contenders&& contenders, const Scene& scene, const Settings& settings) {
  if constexpr (kHasIrrlicht) {
    contenders.push_back(createIrrlichtPeer(scene, settings.size));
    return std::move(contenders);
  }
  throw Skipped("built without Irrlicht");
}

Contenders againstPlainGl(const Objects& objects, const Settings& settings) {
  Contenders contenders = onDrivers({DriverType::Software, DriverType::OpenGL}, settings, builderOf(objects));
  contenders.push_back(createPlainGlPeer(objects, settings.size));
  return contenders;
}

Objects scatterCubes(const Settings& settings) {
  return scatter(createCubeMesh()->getData(), 10000, 4, 2.5f, settings);
}

Contenders spheres(const Settings& settings) {
  // 20,000 triangles each.
  const Ref<Mesh> mesh = createSphereMesh({.segments = 100, .rings = 101});
  return againstPlainGl(scatter(mesh->getData(), 50, 1, 1.05f, settings), settings);
}

Contenders cubes(const Settings& settings) {
  return againstPlainGl(scatterCubes(settings), settings);
}

template <bool Shadows>
Contenders pbr(const Settings& settings) {
  if (!std::filesystem::exists(settings.model)) throw Skipped(settings.model + " is absent; choose one with --model");
  return onDrivers({DriverType::Software, DriverType::OpenGL}, settings,
                   [&](Device& device) { return buildModelScene(device, settings.model, Shadows); });
}

template <Objects::Look Look>
Contenders layers(const Settings& settings) {
  return againstPlainGl(stackLayers(Look, settings), settings);
}

Contenders crowd(const Settings& settings) {
  requireDisplay();
  const Crowd scene = makeCrowd(settings);
  return withIrrlicht(onDrivers({DriverType::Software, DriverType::OpenGL}, settings, builderOf(scene)), scene,
                      settings);
}

Contenders pick(const Settings& settings) {
  const Terrain terrain = makeTerrain(settings);
  Contenders contenders;
  contenders.push_back(createEnginePicker(terrain));
  return withIrrlicht(std::move(contenders), terrain, settings);
}

Contenders glSubmit(const Settings& settings) {
  requireDisplay();
  const Objects objects = scatterCubes(settings);
  return withIrrlicht(onDrivers({DriverType::OpenGL}, settings, builderOf(objects)), objects, settings);
}

template <int PercentInView, bool Moves>
Contenders graph(const Settings& settings) {
  if constexpr (kHasOsg) {
    const Graph scene = makeGraph(PercentInView / 100.0f, Moves, settings);
    Contenders contenders = withIrrlicht(onDrivers({DriverType::Null}, settings, builderOf(scene)), scene, settings);
    contenders.push_back(createOsgPeer(scene, settings.size));
    return contenders;
  }
  throw Skipped("built without OpenSceneGraph");
}

}  // namespace

void requireDisplay() {
  if (std::getenv("DISPLAY") == nullptr) throw Skipped("Irrlicht's OpenGL needs an X display");
}

std::span<const Workload> getWorkloads() {
  static constexpr auto kWorkloads = std::to_array<Workload>({
      {"spheres", spheres},
      {"cubes", cubes},
      {"pbr", pbr<false>},
      {"pbr-shadows", pbr<true>},
      {"overdraw", layers<Objects::Look::Unlit>},
      {"blend", layers<Objects::Look::Blended>},
      {"level", prepareLevel},
      {"crowd", crowd},
      {"pick", pick},
      {"gl-submit", glSubmit},
      {"graph-static", graph<100, false>},
      {"graph-moving", graph<100, true>},
      {"graph-culled", graph<10, false>},
      {"load-obj", prepareObjLoading},
      {"thumbnail", prepareThumbnails},
  });
  return kWorkloads;
}

}  // namespace marsh::bench
