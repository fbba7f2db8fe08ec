#pragma once

#include <glm/vec3.hpp>

#include "core/lanes.h"

namespace marsh {

inline Float4 toLanes(const glm::vec3& vector) {
  return Float4{vector.x, vector.y, vector.z, 0.0f};
}

}  // namespace marsh
