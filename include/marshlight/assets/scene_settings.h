#pragma once

#include <marshlight/assets/fog.h>
#include <marshlight/core/geometry.h>

#include <cstddef>
#include <optional>

namespace marsh {

/// What a file says about the scene as a whole. `SceneManager::loadScene` applies it, and `addModel` does not.
struct SceneSettings {
  glm::vec3 ambientLight{0.0f};
  /// As for `SceneManager::setEnvironmentIntensity`.
  std::optional<float> environmentIntensity{};
  Fog fog{};
  /// An index into the model's cameras.
  std::optional<std::size_t> activeCamera{};
};

}  // namespace marsh
