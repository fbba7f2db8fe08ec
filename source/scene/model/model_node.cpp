#include <marshlight/scene/model_node.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "scene/checks.h"
#include "scene/model/clip_player.h"
#include "scene/model/light_scale.h"
#include "scene/model/model_tree.h"

namespace marsh {
namespace {

/// The most ends that one step reports, so that a callback that starts a clip of no length cannot hang it.
constexpr int kMaxEndsPerStep = 1000;

void checkIndex(const char* call, std::size_t index, std::size_t count) {
  if (index >= count) fail("ModelNode::{}: there is no animation {} among {}", call, index, count);
}

void checkFinite(const char* what, double value) {
  if (!std::isfinite(value)) fail("{} must be finite, not {}", what, value);
}

void startAutoplay(ModelNode& model, const std::vector<Clip>& clips) {
  const auto found = std::ranges::find_if(clips, &Clip::autoplay);
  if (found != clips.end()) model.playAnimation(static_cast<std::size_t>(found - clips.begin()), {.loop = false});
}

}  // namespace

struct ModelNode::State {
  State(std::shared_ptr<const Blueprint> shared, std::vector<Ref<Material>> ownMaterials, Node& model)
      : blueprint(std::move(shared)), materials(std::move(ownMaterials)), tree(*blueprint, materials, model) {}

  std::shared_ptr<const Blueprint> blueprint;
  std::vector<Ref<Material>> materials;
  ModelTree tree;
  ClipPlayer player{blueprint->clips, tree};
  float lightScale = 1.0f;
};

ModelNode::ModelNode() = default;
ModelNode::~ModelNode() = default;

Ref<ModelNode> ModelNode::create(ModelData data) {
  return instantiate(std::make_shared<const Blueprint>(std::move(data)));
}

Ref<ModelNode> ModelNode::instantiate(const std::shared_ptr<const Blueprint>& blueprint) {
  Ref<ModelNode> model = new ModelNode;
  model->state_ = std::make_unique<State>(blueprint, blueprint->makeMaterials(), *model);
  // A whole scene has chosen its own level of light.
  if (!model->getLights().empty() && !blueprint->settings && !blueprint->isSaved) {
    model->setLightScale(chooseLightScale(model->getLights(), model->getBounds()));
  }
  startAutoplay(*model, blueprint->clips.clips);
  return model;
}

Ref<ModelNode> ModelNode::instantiate(const std::shared_ptr<const Blueprint>& blueprint, const std::string& path) try {
  Ref<ModelNode> model = instantiate(blueprint);
  model->setName(path);
  return model;
} catch (const Error& error) {
  fail("{}: {}", path, error.what());
}

Ref<ModelNode> ModelNode::clone() const {
  Ref<ModelNode> model = new ModelNode;
  model->state_ = std::make_unique<State>(state_->blueprint, state_->materials, *model);
  model->setName(getName());
  model->setPosition(getPosition());
  model->setRotation(getRotation());
  model->setScale(getScale());
  model->setLightScale(getLightScale());
  startAutoplay(*model, state_->blueprint->clips.clips);
  return model;
}

const std::vector<Ref<CameraNode>>& ModelNode::getCameras() const {
  return state_->tree.getCameras();
}

const std::vector<ModelAnimation>& ModelNode::getAnimations() const {
  return state_->blueprint->animations;
}

const std::vector<Ref<Material>>& ModelNode::getMaterials() const {
  return state_->materials;
}

const std::vector<ModelTexture>& ModelNode::getTextures() const {
  return state_->blueprint->textures;
}

const std::vector<std::string>& ModelNode::getReferencedFiles() const {
  return state_->blueprint->referencedFiles;
}

const SceneSettings* ModelNode::getSettings() const {
  return state_->blueprint->settings.get();
}

const ModelTree& ModelNode::getTree() const {
  return state_->tree;
}

const Blueprint& ModelNode::getBlueprint() const {
  return *state_->blueprint;
}

const std::vector<Ref<AnimatedMeshNode>>& ModelNode::getAnimatedMeshes() const {
  return state_->tree.getAnimatedMeshes();
}

const std::vector<Ref<LightNode>>& ModelNode::getLights() const {
  return state_->tree.getLights();
}

void ModelNode::setLightScale(float scale) {
  checkNotNegative("ModelNode::setLightScale: the scale", scale);
  state_->lightScale = scale;
  state_->tree.scaleLights(scale);
}

float ModelNode::getLightScale() const {
  return state_->lightScale;
}

std::optional<std::size_t> ModelNode::findAnimation(std::string_view name) const {
  const auto found = std::ranges::find(getAnimations(), name, &ModelAnimation::name);
  if (found == getAnimations().end()) return {};
  return static_cast<std::size_t>(found - getAnimations().begin());
}

void ModelNode::playAnimation(std::size_t index, PlayOptions options) {
  checkIndex("playAnimation", index, getAnimations().size());
  checkFinite("ModelNode::playAnimation: the speed", options.speed);
  checkFinite("ModelNode::playAnimation: the start time", options.startTime.value_or(0.0));
  checkNotNegative("ModelNode::playAnimation: the fade", options.fade);
  scheduleUpdate();
  state_->player.play(index, std::move(options));
}

void ModelNode::playAnimation(std::string_view name, PlayOptions options) {
  const std::optional<std::size_t> index = findAnimation(name);
  if (!index) {
    std::string names;
    for (const ModelAnimation& each : getAnimations()) names += (names.empty() ? "\"" : ", \"") + each.name + '"';
    fail(R"(ModelNode::playAnimation: there is no animation "{}"; the model has {})", name,
         names.empty() ? "none" : names);
  }
  playAnimation(*index, std::move(options));
}

void ModelNode::stopAnimation() {
  state_->player.stop();
}

void ModelNode::fadeOutAnimation(float seconds) {
  checkNotNegative("ModelNode::fadeOutAnimation: the time", seconds);
  scheduleUpdate();
  state_->player.play({}, {.fade = seconds});
}

std::optional<std::size_t> ModelNode::getPlayingAnimation() const {
  return state_->player.getPlaying();
}

double ModelNode::getAnimationTime() const {
  return state_->player.getTime();
}

void ModelNode::setAnimationSpeed(float speed) {
  checkFinite("ModelNode::setAnimationSpeed: the speed", speed);
  state_->player.setSpeed(speed);
}

float ModelNode::getAnimationSpeed() const {
  return state_->player.getSpeed();
}

void ModelNode::showRestPose() {
  state_->tree.showRestPose();
  state_->player.reset();
}

void ModelNode::showAnimationAt(std::size_t index, double seconds) {
  checkIndex("showAnimationAt", index, getAnimations().size());
  if (std::isnan(seconds)) fail("ModelNode::showAnimationAt: the time is not a number");
  showRestPose();
  state_->player.play(index, {.loop = false, .startTime = seconds});
  stopAnimation();
}

// NOLINTNEXTLINE(readability-make-member-function-const): it changes the model's nodes.
void ModelNode::setMorphWeight(std::string_view target, float weight) {
  bool isFound = false;
  for (const Ref<AnimatedMeshNode>& mesh : getAnimatedMeshes()) {
    if (const std::optional<std::size_t> index = mesh->findMorphTarget(target)) {
      mesh->setMorphWeight(*index, weight);
      isFound = true;
    }
  }
  if (!isFound) fail(R"(ModelNode::setMorphWeight: there is no morph target "{}")", target);
}

// The step is cut at each end, so that a callback sees the same moment at any frame rate.
void ModelNode::update(float seconds) {
  ClipPlayer& player = state_->player;
  double remaining = seconds;
  for (int ends = 0; ends <= kMaxEndsPerStep && player.isActive(); ++ends) {
    if (const ClipPlayer::Callback onEnd = player.advance(remaining, ends < kMaxEndsPerStep)) (*onEnd)();
    if (remaining <= 0.0 || !getSceneContents()) break;
  }
  scheduleUpdate(player.isActive());
}

}  // namespace marsh
