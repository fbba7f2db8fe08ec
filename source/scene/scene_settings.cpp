// SceneManager: the light and the air that all its views share.
#include <algorithm>
#include <utility>

#include "scene/checks.h"
#include "scene/scene_state.h"
#include "video/view_checks.h"

namespace marsh {

void SceneManager::setEnvironment(Ref<Environment> environment) {
  state_->view.environment = std::move(environment);
}

const Ref<Environment>& SceneManager::getEnvironment() const {
  return state_->view.environment;
}

void SceneManager::setEnvironmentRotation(float angle) {
  if (!std::isfinite(angle)) fail("SceneManager::setEnvironmentRotation: the angle must be finite, not {}", angle);
  state_->view.environmentRotation = angle;
}

float SceneManager::getEnvironmentRotation() const {
  return state_->view.environmentRotation;
}

void SceneManager::setEnvironmentVisible(bool visible) {
  state_->view.showsEnvironment = visible;
}

bool SceneManager::isEnvironmentVisible() const {
  return state_->view.showsEnvironment;
}

void SceneManager::setEnvironmentIntensity(std::optional<float> intensity) {
  if (intensity) checkNotNegative("SceneManager::setEnvironmentIntensity: the intensity", *intensity);
  state_->environmentIntensity = intensity;
}

float SceneManager::getEnvironmentIntensity() const {
  if (state_->environmentIntensity) return *state_->environmentIntensity;
  const std::span<LightNode* const> lights = state_->contents.getLights();
  if (getEnvironment() || lights.empty()) return 1.0f;
  return std::ranges::all_of(lights, &LightNode::keepsStudio) ? 0.5f : 0.0f;
}

void SceneManager::setAmbientLight(const glm::vec3& light) {
  checkNotNegative("SceneManager::setAmbientLight: the light", light);
  state_->view.ambientLight = light;
}

glm::vec3 SceneManager::getAmbientLight() const {
  return state_->view.ambientLight;
}

void SceneManager::setExposure(float exposure) {
  checkNotNegative("SceneManager::setExposure: the exposure", exposure);
  state_->view.exposure = exposure;
}

float SceneManager::getExposure() const {
  return state_->view.exposure;
}

void SceneManager::setToneMapping(ToneMapping toneMapping) {
  state_->view.toneMapping = toneMapping;
}

ToneMapping SceneManager::getToneMapping() const {
  return state_->view.toneMapping;
}

void SceneManager::setFog(const Fog& fog) {
  checkFog("SceneManager::setFog", fog);
  state_->view.fog = fog;
}

const Fog& SceneManager::getFog() const {
  return state_->view.fog;
}

void SceneManager::setClipPlanes(std::span<const glm::vec4> planes) {
  checkClipPlanes("SceneManager::setClipPlanes", planes);
  // A view that is being drawn points to this memory.
  state_->clipPlanes.reserve(kMaxClipPlanes);
  // They may be a part of the old ones.
  std::array<glm::vec4, kMaxClipPlanes> copy{};
  state_->clipPlanes.assign(copy.begin(), std::ranges::copy(planes, copy.begin()).out);
}

std::span<const glm::vec4> SceneManager::getClipPlanes() const {
  return state_->clipPlanes;
}

}  // namespace marsh
