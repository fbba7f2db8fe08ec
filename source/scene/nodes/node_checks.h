#pragma once

#include <marshlight/scene/particles.h>

#include "scene/checks.h"

namespace marsh {

/// `what` names the call and the argument.
inline void checkFiniteNumber(const char* what, float value) {
  if (!std::isfinite(value)) fail("{} must be finite, not {}", what, value);
}

inline void checkFiniteColor(const char* what, const glm::vec4& color) {
  for (int channel = 0; channel < 4; ++channel) checkFiniteNumber(what, color[channel]);
}

inline void checkRange(const char* what, ValueRange range) {
  if (!std::isfinite(range.max - range.min) || range.min > range.max) {
    fail("{} must be a finite range from low to high, not {} to {}", what, range.min, range.max);
  }
}

inline void checkNotNegativeRange(const char* what, ValueRange range) {
  checkRange(what, range);
  checkNotNegative(what, range.min);
}

}  // namespace marsh
