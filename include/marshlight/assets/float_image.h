#pragma once

#include <marshlight/core/geometry.h>

#include <vector>

namespace marsh {

/// Linear light of any brightness, row by row from the top left.
struct FloatImage {
  Size size{};
  std::vector<glm::vec3> pixels{};
};

}  // namespace marsh
