#pragma once

#include <marshlight/core/geometry.h>

#include <glm/geometric.hpp>

#include <cmath>

namespace marsh {

template <glm::length_t Length, class T>
bool isFinite(const glm::vec<Length, T>& vector) {
  // Zero times a value is zero, unless the value is infinite or NaN.
  return glm::dot(vector, glm::vec<Length, T>(0)) == 0;
}

inline bool isFinite(const glm::mat4& matrix) {
  return isFinite(matrix[0]) && isFinite(matrix[1]) && isFinite(matrix[2]) && isFinite(matrix[3]);
}

}  // namespace marsh
