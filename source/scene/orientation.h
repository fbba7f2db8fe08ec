#pragma once

#include <glm/geometric.hpp>
#include <glm/mat3x3.hpp>

#include <cmath>

namespace marsh {

/// The rotation whose +Z lies along `backward` and whose +Y leans towards `up`. Any input gives a rotation.
inline glm::dmat3 makeOrientation(const glm::dvec3& backward, const glm::dvec3& up) {
  const double length = glm::length(backward);
  const glm::dvec3 z = std::isnormal(length) ? backward / length : glm::dvec3(0.0, 0.0, 1.0);
  glm::dvec3 x = glm::cross(up, z);
  if (!(glm::length(x) > 1e-9 * glm::length(up))) {
    // Looking straight down, -Z is at the top of the picture, as it is just before.
    x = glm::cross(std::abs(z.y) > 0.9 ? glm::dvec3(0.0, 0.0, -z.y) : glm::dvec3(0.0, 1.0, 0.0), z);
  }
  x = glm::normalize(x);
  return {x, glm::cross(z, x), z};
}

/// The rotation in a transform that may scale, shear and mirror too.
inline glm::dmat3 getOrientation(const glm::mat4& transform) {
  return makeOrientation(glm::dvec3(transform[2]), glm::dvec3(transform[1]));
}

}  // namespace marsh
