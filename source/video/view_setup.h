#pragma once

#include <marshlight/video/view.h>

#include <cstdint>

#include "shaders/interface.h"

namespace marsh {

constexpr std::uint32_t featureIf(bool present, int bit) {
  return static_cast<std::uint32_t>(present) << bit;
}

/// A View in the form that draws need.
struct ViewSetup {
  shaders::ViewUniforms uniforms{};
  /// The feature bits that the view gives to lit materials.
  std::uint32_t features = 0;
  /// Whether the view shows the world as a mirror does.
  bool mirrored = false;
  /// Points away from the camera. Draws are sorted along it.
  glm::vec3 depthAxis{0.0f};
  /// Whether the view has more lights than the shaders take.
  bool droppedLights = false;
};

/// Throws Error if the camera or the light is not usable.
ViewSetup setUpView(const View& view);

}  // namespace marsh
