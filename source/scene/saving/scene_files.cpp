// SceneManager: whole scenes, to and from files.
#include <marshlight/assets/scene_settings.h>
#include <marshlight/assets/special_node.h>
#include <marshlight/core/logger.h>
#include <marshlight/io/file_system.h>
#include <marshlight/video/video_driver.h>

#include <algorithm>
#include <new>
#include <tuple>

#include "assets/glb_writer/glb_writer.h"
#include "core/fail.h"
#include "core/text.h"
#include "scene/saving/scene_saver.h"
#include "scene/scene_state.h"
#include "video/environment/environment_data.h"

namespace marsh {
namespace {

/// All but the environment's panorama and the camera.
SceneSettings readSettings(const SceneManager& scene, std::optional<float> environmentIntensity) {
  return {.ambientLight = scene.getAmbientLight(),
          .environmentIntensity = environmentIntensity,
          .fog = scene.getFog(),
          .exposure = scene.getExposure(),
          .toneMapping = scene.getToneMapping(),
          .environmentRotation = scene.getEnvironmentRotation(),
          .isEnvironmentVisible = scene.isEnvironmentVisible(),
          .clipPlanes = {scene.getClipPlanes().begin(), scene.getClipPlanes().end()}};
}

/// The same ones. Throws `Error` at the first that is out of range.
void applySettings(SceneManager& scene, const SceneSettings& settings) {
  scene.setAmbientLight(settings.ambientLight);
  scene.setEnvironmentIntensity(settings.environmentIntensity);
  scene.setFog(settings.fog);
  scene.setExposure(settings.exposure);
  scene.setToneMapping(settings.toneMapping);
  scene.setEnvironmentRotation(settings.environmentRotation);
  scene.setEnvironmentVisible(settings.isEnvironmentVisible);
  scene.setClipPlanes(settings.clipPlanes);
}

/// Throws `Error` if loading could not make nodes of `model`.
void checkMakesNodes(ModelData model) {
  for (ModelData::Node& node : model.nodes) {
    const auto* particles = node.special ? std::get_if<SpecialNode::ParticleSystem>(&node.special->data) : nullptr;
    if (particles == nullptr) continue;
    // Simulating them again can take a second, and refuses nothing.
    SpecialNode::ParticleSystem unstarted = *particles;
    unstarted.time = 0.0;
    node.special = std::make_shared<const SpecialNode>(SpecialNode{std::move(unstarted)});
  }
  std::ignore = ModelNode::create(std::move(model));
}

template <class Describe>
void saveGlb(std::string_view path, JobPool& jobs, Logger& logger, Node& top, bool isRoot,
             const Describe& addSettings) {
  std::set<std::string> warnings;
  std::vector<std::uint8_t> bytes;
  try {
    if (getFileExtension(path) != "glb") fail("its name must end in .glb");
    {
      SceneSaver saver(top, isRoot);
      addSettings(saver);
      warnings = saver.getWarnings();
      bytes = writeGlb(saver.getModel(), jobs, [&](const std::string& warning) { warnings.insert(warning); });
    }
    // The copy of the scene is freed by now, which makes room for the one that is loaded.
    checkLoadsAgain(bytes, jobs, checkMakesNodes);
  } catch (const Error& error) {
    fail("{}: cannot be saved: {}", path, error.what());
  } catch (const std::bad_alloc&) {
    fail("{}: there is not enough memory to save it", path);
  }
  writeFile(path, bytes);
  for (std::string warning : warnings) {
    // A name must not be able to steer a terminal or forge a line of the log.
    std::ranges::replace_if(warning, [](unsigned char letter) { return letter < 0x20 || letter == 0x7f; }, '?');
    logger.log(LogLevel::Warning, fmt::format("{}: {}", path, warning));
  }
}

}  // namespace

Ref<ModelNode> SceneManager::loadScene(std::string_view path) {
  const Ref<ModelNode> model = getAssets().loadModel(path);
  const SceneSettings* const settings = model->getSettings();
  if (settings == nullptr) return add(model);

  const SceneSettings before = readSettings(*this, state_->environmentIntensity);
  try {
    const std::vector<Ref<CameraNode>>& cameras = model->getCameras();
    if (settings->activeCamera >= cameras.size()) {
      fail("its active camera is {}, but it has only {}", *settings->activeCamera, cameras.size());
    }
    applySettings(*this, *settings);
    setEnvironment(settings->environment.pixels.empty() ? nullptr : Environment::create(settings->environment));
    if (settings->activeCamera) setActiveCamera(cameras[*settings->activeCamera]);
  } catch (const Error& error) {
    applySettings(*this, before);
    fail("{}: {}", path, error.what());
  }
  return add(model);
}

void SceneManager::saveScene(std::string_view path) {
  const Ref<CameraNode> camera = getActiveCamera();
  // An orbit camera settles its place and its lens only as it draws.
  if (const Size size = state_->driver.getScreenSize(); camera && !size.isEmpty()) prepareCamera(*camera, size);
  saveGlb(path, state_->jobs, state_->logger, *getRootNode(), true, [&](SceneSaver& saver) {
    const auto settings = std::make_shared<SceneSettings>(readSettings(*this, state_->environmentIntensity));
    if (camera) settings->activeCamera = saver.addActiveCamera(*camera);
    if (getEnvironment()) settings->environment = EnvironmentData::getPanorama(*getEnvironment());
    saver.getModel().settings = settings;
  });
}

void SceneManager::saveNode(const Ref<Node>& node, std::string_view path) {
  if (!node) fail("SceneManager::saveNode: the node is null");
  saveGlb(path, state_->jobs, state_->logger, *node, node == getRootNode(), [](SceneSaver& /*saver*/) {});
}

}  // namespace marsh
