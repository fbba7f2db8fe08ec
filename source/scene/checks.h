#pragma once

#include <glm/vec3.hpp>

#include <limits>

#include "core/fail.h"
#include "core/finite.h"

namespace marsh {

/// `what` names the call and the argument.
inline void checkFinite(const char* what, const glm::vec3& vector) {
  if (!isFinite(vector)) [[unlikely]] {
    fail("{} must be finite, not ({}, {}, {})", what, float{vector.x}, float{vector.y}, float{vector.z});
  }
}

inline void checkNotNegative(const char* what, float value) {
  if (!(value >= 0.0f && value <= std::numeric_limits<float>::max())) {
    fail("{} must be finite and not negative, not {}", what, value);
  }
}

inline void checkNotNegative(const char* what, const glm::vec3& vector) {
  for (int axis = 0; axis < 3; ++axis) checkNotNegative(what, vector[axis]);
}

inline void checkPositive(const char* what, float value) {
  if (!(value > 0.0f && value <= std::numeric_limits<float>::max())) {
    fail("{} must be finite and above 0, not {}", what, value);
  }
}

}  // namespace marsh
