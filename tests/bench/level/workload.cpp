#include <marshlight/core/logger.h>
#include <marshlight/factory/create_device.h>
#include <marshlight/io/file_system.h>
#include <marshlight/scene/scene_manager.h>
#include <marshlight/video/video_driver.h>

#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <cmath>

#include "assets/model_loader.h"
#include "bench/level/level.h"
#include "bench/peers.h"
#include "bench/workloads.h"
#include "core/job_pool.h"

namespace marsh::bench {
namespace {

class EngineLevel final : public LevelContender {
 public:
  EngineLevel(const Level& level, const Settings& settings)
      : LevelContender("Marshlight software", level),
        device_(createDevice({.driver = DriverType::Software,
                              .size = settings.size,
                              .headless = true,
                              .threads = settings.threads,
                              .simd = settings.simd})),
        camera_(device_->getSceneManager().addCamera()) {
    device_->getSceneManager().add(ModelNode::create(level.model));
    camera_->setLens(
        {.fieldOfView = level.lens.fieldOfView, .nearPlane = level.lens.nearPlane, .farPlane = level.lens.farPlane});
  }

 private:
  void draw(const glm::vec3& eye, const glm::vec3& target) override {
    VideoDriver& driver = device_->getVideoDriver();
    device_->run();
    camera_->setPosition(eye);
    camera_->lookAt(target);
    driver.beginScene(kBackground);
    device_->getSceneManager().drawAll();
    driver.endScene();
    driver.finish();
  }

  Image readPixels() override { return device_->getVideoDriver().readPixels(); }

  Ref<Device> device_;
  Ref<CameraNode> camera_;
};

ModelData loadOpenArenaLevel() {
  FileSystem files;
  for (const char* archive : {"pak1-maps.pk3", "pak4-textures.pk3"}) {
    const std::string path = std::string("/usr/share/games/openarena/baseoa/") + archive;
    if (!files.exists(path)) throw Skipped("needs openarena-081-maps and openarena-081-textures");
    files.mount(path);
  }
  JobPool jobs;
  Logger logger(LogLevel::Error);
  // Of OpenArena's larger levels, this one needs no shader script.
  return loadModelData(files, "maps/oa_rpg3dm2.bsp", jobs, logger);
}

/// The seed chooses the spawn points.
Level makeLevel(std::uint32_t seed) {
  Level level{loadOpenArenaLevel()};
  ModelData& model = level.model;
  level.lens = model.cameras.at(0);
  for (const ModelData::Node& node : model.nodes) {
    if (!node.camera) continue;
    const glm::vec3 way = node.rotation * glm::vec3(0, 0, -1);
    const std::size_t place = (*node.camera + seed - 1) % model.cameras.size();
    if (place < level.views.size()) level.views[place] = {node.position, std::atan2(way.x, way.z)};
  }
  ModelData::Node world = *std::ranges::find(model.nodes, "world", &ModelData::Node::name);
  std::erase_if(world.parts, [&](const ModelData::Part& part) {
    const ModelData::Material& material = model.materials[part.material];
    return !material.lightMap || material.properties.alphaMode != AlphaMode::Opaque;
  });
  model.nodes = {world};
  return level;
}

}  // namespace

glm::vec3 Level::View::getTarget(int frame) const {
  const float angle = yaw + swayAt(frame);
  return eye + glm::vec3(std::sin(angle), 0.0f, std::cos(angle));
}

void LevelContender::run(int frame) {
  frame_ = frame;
  for (const Level::View& view : views_) draw(view.eye, view.getTarget(frame));
}

Outcome LevelContender::readOutcome() {
  const Size size = readPixels().getSize();
  Image all({size.width, size.height * static_cast<int>(views_.size())});
  auto next = all.getPixels().begin();
  for (const Level::View& view : views_) {
    draw(view.eye, view.getTarget(frame_));
    const Image picture = readPixels();
    next = std::ranges::copy(picture.getPixels(), next).out;
  }
  return all;
}

Contenders prepareLevel(const Settings& settings) {
  if constexpr (kHasIrrlicht) {
    requireDisplay();
    const Level level = makeLevel(settings.seed);
    Contenders contenders;
    contenders.push_back(std::make_unique<EngineLevel>(level, settings));
    for (const IrrlichtNodes nodes : {IrrlichtNodes::Octree, IrrlichtNodes::StaticBuffers}) {
      contenders.push_back(createIrrlichtPeer(level, nodes, settings.size));
    }
    return contenders;
  }
  throw Skipped("built without Irrlicht");
}

}  // namespace marsh::bench
