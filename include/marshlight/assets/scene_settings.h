#pragma once

#include <marshlight/assets/float_image.h>
#include <marshlight/assets/fog.h>
#include <marshlight/core/geometry.h>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

namespace marsh {

enum class ToneMapping : std::uint8_t;

/// What a file says about the scene as a whole. `SceneManager::loadScene` applies it, and `addModel` does not.
/// The members without a comment are as for the `SceneManager`'s setters of their names.
struct SceneSettings {
  glm::vec3 ambientLight{0.0f};
  std::optional<float> environmentIntensity{};
  Fog fog{};
  /// An index into the model's cameras.
  std::optional<std::size_t> activeCamera{};
  float exposure = 1.0f;
  ToneMapping toneMapping{};
  /// The panorama of an `Environment`, or empty for the built-in studio.
  FloatImage environment{};
  float environmentRotation = 0.0f;
  bool isEnvironmentVisible = false;
  std::vector<glm::vec4> clipPlanes{};
};

}  // namespace marsh
