#pragma once

#include <marshlight/core/geometry.h>

#include <algorithm>
#include <cmath>

namespace marsh {

/// The point of the octahedron |x| + |y| + |z| = 1 for a point of the square from -1 to 1.
inline glm::vec3 toOctahedron(glm::vec2 square) {
  // Past an edge of the square, the map continues mirrored about the middle of that edge.
  if (std::abs(square.x) > 1.0f) square = {std::copysign(2.0f, square.x) - square.x, -square.y};
  if (std::abs(square.y) > 1.0f) square = {-square.x, std::copysign(2.0f, square.y) - square.y};
  const float height = 1.0f - std::abs(square.x) - std::abs(square.y);
  const float fold = std::max(-height, 0.0f);
  return {square.x - std::copysign(fold, square.x), height, square.y - std::copysign(fold, square.y)};
}

}  // namespace marsh
