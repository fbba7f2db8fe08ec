#pragma once

#include <marshlight/core/geometry.h>

#include <cmath>

namespace marsh {

template <glm::length_t Length, class T>
bool isFinite(const glm::vec<Length, T>& vector) {
  bool finite = true;
  for (glm::length_t index = 0; index < Length; ++index) finite &= std::isfinite(vector[index]);
  return finite;
}

inline bool isFinite(const glm::mat4& matrix) {
  return isFinite(matrix[0]) && isFinite(matrix[1]) && isFinite(matrix[2]) && isFinite(matrix[3]);
}

}  // namespace marsh
