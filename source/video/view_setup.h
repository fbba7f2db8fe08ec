#pragma once

#include <marshlight/video/view.h>

#include "shaders/interface.h"
#include "video/backend.h"

namespace marsh {

struct EnvironmentLighting;

constexpr Features featureIf(bool present, int bit) {
  return static_cast<Features>(present) << bit;
}

constexpr bool hasFeature(Features features, int bit) {
  return (features >> bit & 1) != 0;
}

/// A View in the form that draws need.
struct ViewSetup {
  shaders::ViewUniforms uniforms{};
  /// The feature bits that the view gives to lit materials.
  Features features = 0;
  bool hasFog = false;
  bool hasClipPlanes = false;
  /// Whether the view shows the world as a mirror does.
  bool mirrored = false;
  /// Points away from the camera. Draws are sorted along it.
  glm::vec3 depthAxis{0.0f};
  Ref<Environment> environment{};
};

/// All but the lights. Throws Error if a value is not usable.
ViewSetup setUpView(const View& view, const EnvironmentLighting& lighting);

}  // namespace marsh
