#pragma once

#include <marshlight/core/color.h>

#include <glm/common.hpp>

namespace marsh::imported {

/// Linear light, from a colour as a tool without colour management shows it. It is clamped to 0..1.
inline glm::vec4 fromDisplay(const glm::vec4& shown) {
  const glm::vec4 color = glm::clamp(shown, 0.0f, 1.0f);
  return {srgbToLinear(color.r), srgbToLinear(color.g), srgbToLinear(color.b), color.a};
}

}  // namespace marsh::imported
