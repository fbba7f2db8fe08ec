#include "stage.h"

#include <fmt/core.h>
#include <marshlight/marshlight.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numbers>

#include "showcase.h"
#include "terminal.h"

namespace marsh::cli {
namespace {

std::string listClips(const std::vector<ModelAnimation>& clips) {
  constexpr std::size_t kMostListed = 20;
  std::string list;
  for (std::size_t index = 0; index < std::min(clips.size(), kMostListed); ++index) {
    list += fmt::format("{}{} \"{}\"", index == 0 ? "" : ", ", index, clips[index].name);
  }
  return clips.size() > kMostListed ? list + " and more, which marshlight info lists" : list;
}

bool hasParticlesOrWater(const Node& top) {
  std::vector<const Node*> pending = {&top};
  while (!pending.empty()) {
    const Node* const node = pending.back();
    pending.pop_back();
    if (dynamic_cast<const ParticleSystemNode*>(node) || dynamic_cast<const WaterNode*>(node)) return true;
    for (const Ref<Node>& child : node->getChildren()) pending.push_back(child.get());
  }
  return false;
}

}  // namespace

CreationParameters getDeviceParameters(const Arguments& arguments, bool headless) {
  CreationParameters parameters = arguments.device;
  parameters.headless = headless;
  if (arguments.file) parameters.caption = toPrintable(*arguments.file) + " - Marshlight";
  parameters.logSink = [](LogLevel level, std::string_view message) {
    complain(fmt::format("{}: {}", level == LogLevel::Error ? "error" : "warning", message));
  };
  return parameters;
}

CreationParameters getParametersWithoutDriver(const Arguments& arguments) {
  CreationParameters parameters = getDeviceParameters(arguments, true);
  parameters.driver = DriverType::Null;
  return parameters;
}

Stage::Stage(const Arguments& arguments, const CreationParameters& parameters, Contents contents)
    : arguments_(arguments), device_(createDevice(parameters)), scene_(device_->getSceneManager()) {
  for (const std::string& path : arguments.mounts) device_->getFileSystem().mount(path);
  if (arguments.file) {
    model_ = scene_.loadScene(*arguments.file);
    hasMovingNodes_ = hasParticlesOrWater(*model_);
  } else {
    addShowcase(scene_);
  }
  isEmpty_ = scene_.getBounds().isEmpty();
  if (arguments.animates) clip_ = findClip();
  if (arguments.camera) useModelCamera(static_cast<std::size_t>(*arguments.camera));
  if (contents != Contents::ModelAlone) applySceneFlags();
  if (contents == Contents::ReadyToDraw) prepareToDraw();
  showClip(0.0);
}

double Stage::getClipDuration() const {
  return clip_ ? model_->getAnimations()[*clip_].duration : 0.0;
}

bool Stage::moves() const {
  return getClipDuration() > 0.0 || hasMovingNodes_ || (model_ && model_->getPlayingAnimation());
}

void Stage::showClip(double seconds) {
  if (!clip_) return;
  shownSeconds_ = seconds;
  const double time = arguments_.time + seconds;
  const double duration = getClipDuration();
  model_->showAnimationAt(*clip_, arguments_.loops && duration > 0.0 ? std::fmod(time, duration) : time);
}

void Stage::showFrame(int frame) {
  showClip(frame / arguments_.fps);
  if (!arguments_.turntable) return;
  const double turns = static_cast<double>(frame % *arguments_.turntable) / *arguments_.turntable;
  orbit_->setAngles(static_cast<float>(firstYaw_ + 2.0 * std::numbers::pi * turns), orbit_->getPitch());
}

void Stage::frameModel() {
  if (!orbit_) return;
  if (bounds_.isEmpty()) {
    orbit_->frameScene();
  } else if (const Size size = device_->getVideoDriver().getScreenSize(); !size.isEmpty()) {
    frameSubject(*orbit_, size, getSubject(), bounds_.getCenter(), arguments_.turntable.has_value());
    showClip(shownSeconds_);
  }
}

void Stage::drawFrame() {
  VideoDriver& driver = device_->getVideoDriver();
  driver.beginScene(arguments_.background.value_or(kDefaultBackground));
  scene_.drawAll();
  driver.endScene();
}

std::size_t Stage::findClip() const {
  const std::vector<ModelAnimation>& clips = model_->getAnimations();
  if (clips.empty()) throw Error(fmt::format("{} has no animations", *arguments_.file));
  if (!arguments_.animation) return 0;
  const std::string& word = *arguments_.animation;
  if (const auto named = model_->findAnimation(word)) return *named;
  std::size_t index = 0;
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), index);
  if (error == std::errc() && end == word.data() + word.size() && index < clips.size()) return index;
  throw Error(fmt::format("--animation {}: {} has only {}", word, *arguments_.file, listClips(clips)));
}

Subject Stage::getSubject() const {
  const auto visitAt = [this](double seconds, const MeshVisitor& visit) {
    if (clip_) model_->showAnimationAt(*clip_, seconds);
    return visitAllMeshes(*scene_.getRootNode(), visit, floor_.get());
  };
  return {visitAt, getClipDuration()};
}

void Stage::useModelCamera(std::size_t index) {
  const auto& cameras = model_->getCameras();
  const auto refuse = [&](std::string_view why) {
    return Error(fmt::format("--camera {}: {} {}", index, *arguments_.file, why));
  };
  if (cameras.empty()) throw refuse("has no cameras");
  if (index >= cameras.size()) throw refuse(fmt::format("has only cameras 0 to {}", cameras.size() - 1));
  if (!cameras[index]->getParent()) throw refuse("does not place that camera in its scene");
  scene_.setActiveCamera(cameras[index]);
}

void Stage::applySceneFlags() {
  if (arguments_.toneMapping) scene_.setToneMapping(*arguments_.toneMapping);
  if (arguments_.exposure) scene_.setExposure(*arguments_.exposure);
  if (model_ && !arguments_.usesFileLights) {
    for (const Ref<LightNode>& light : model_->getLights()) light->removeFromParent();
    // A scene may have turned the studio off for them.
    if (scene_.getEnvironmentIntensity() == 0.0f) scene_.setEnvironmentIntensity({});
  }
  if (arguments_.environment) {
    scene_.setEnvironment(Environment::create(loadFloatImage(device_->getFileSystem(), *arguments_.environment)));
    scene_.setEnvironmentIntensity(1.0f);
  }
  if (arguments_.environmentRotation) scene_.setEnvironmentRotation(*arguments_.environmentRotation);
  if (arguments_.showsEnvironment) scene_.setEnvironmentVisible(*arguments_.showsEnvironment);

  // What is added comes after the model, whose ids so stay the same under any flags.
  if (clip_ || arguments_.turntable || arguments_.floor) bounds_ = findBounds(getSubject());
  if (arguments_.floor && !bounds_.isEmpty()) addFloor();
  if (arguments_.sun) addSun(*arguments_.sun);
}

void Stage::prepareToDraw() {
  device_->getVideoDriver().setMsaa(arguments_.samples);
  device_->getVideoDriver().setAnisotropy(arguments_.anisotropy);
  if (arguments_.camera) return;
  orbit_ = scene_.add(OrbitCamera::create());
  orbit_->setName("camera");
  firstYaw_ = orbit_->getYaw();
  scene_.setActiveCamera(orbit_);
  // Otherwise it frames the scene at its first draw.
  if (!bounds_.isEmpty()) frameModel();
}

void Stage::addSun(const glm::vec2& angles) {
  // The studio would go dark beside a light. Dimmed, it fills the shadows.
  constexpr float kStudioShare = 0.5f;
  if (!scene_.getEnvironment()) scene_.setEnvironmentIntensity(scene_.getEnvironmentIntensity() * kStudioShare);
  const glm::vec3 towardsSun(std::sin(angles.x) * std::cos(angles.y), std::sin(angles.y),
                             std::cos(angles.x) * std::cos(angles.y));
  scene_
      .addLight(
          {.color = {1.0f, 0.96f, 0.9f}, .intensity = 2.6f, .direction = -towardsSun, .shadow = {.enabled = true}})
      ->setName("sun");
}

void Stage::addFloor() {
  const glm::vec3 size = bounds_.getSize();
  // It reaches as far as the shadow of a sun that is 45 degrees high.
  const float radius = glm::length(glm::vec2(size.x, size.z)) * 0.6f + size.y;
  if (radius <= 0.0f) return;
  const float thickness = radius * 0.02f;
  const Ref<Material> material =
      Material::create({.baseColor = {0.42f, 0.42f, 0.42f, 1.0f}, .roughness = 0.9f, .castsShadows = false});
  floor_ = scene_.addCylinder({.radius = radius, .height = thickness, .segments = 128}, material);
  floor_->setName("floor");
  // A hair below the model, so that it does not fight with a flat underside.
  floor_->setPosition({bounds_.getCenter().x, bounds_.min.y - thickness * 0.52f, bounds_.getCenter().z});
}

}  // namespace marsh::cli
