#include "assets/decompose.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <glm/gtc/quaternion.hpp>

namespace marsh {
namespace {

/// Axes whose cosine is below this are square, as far as the rounded numbers of a text file can tell.
constexpr double kShearCosine = 2e-4;
constexpr double kSquareCosine = 1e-12;
constexpr int kMaxSweeps = 16;

bool areSquare(const glm::dvec3& a, const glm::dvec3& b, double cosine) {
  return std::abs(glm::dot(a, b)) <= cosine * glm::length(a) * glm::length(b);
}

bool hasSquareAxes(const glm::dmat3& axes, double cosine) {
  return areSquare(axes[0], axes[1], cosine) && areSquare(axes[1], axes[2], cosine) &&
         areSquare(axes[2], axes[0], cosine);
}

/// Multiplies `axes` by the rotation that makes its columns square, and returns it (a one-sided Jacobi SVD).
glm::dmat3 removeShear(glm::dmat3& axes) {
  glm::dmat3 total(1.0);
  for (int step = 0; step < 3 * kMaxSweeps && !hasSquareAxes(axes, kSquareCosine); ++step) {
    const int p = step % 3;
    const int q = (step + 1) % 3;
    if (areSquare(axes[p], axes[q], kSquareCosine)) continue;
    const double lengthGap = glm::dot(axes[p], axes[p]) - glm::dot(axes[q], axes[q]);
    const double angle = 0.5 * std::atan(2.0 * glm::dot(axes[p], axes[q]) / lengthGap);
    glm::dmat3 turn(1.0);
    turn[p][p] = turn[q][q] = std::cos(angle);
    turn[p][q] = std::sin(angle);
    turn[q][p] = -turn[p][q];
    axes *= turn;
    total *= turn;
  }
  return total;
}

/// The direction of the part of `vector` that is square to the unit vector `axis`, or any such direction.
glm::dvec3 directionAcross(const glm::dvec3& axis, const glm::dvec3& vector) {
  const glm::dvec3 across = vector - axis * glm::dot(axis, vector);
  if (glm::length(across) > 0.5 * glm::length(vector)) return glm::normalize(across);
  return directionAcross(axis, std::abs(axis.x) < 0.7 ? glm::dvec3(1, 0, 0) : glm::dvec3(0, 1, 0));
}

/// The rotation whose axes lie along the square columns of `axes`, any of which may be zero.
glm::dmat3 findRotation(const glm::dmat3& axes) {
  std::array order = {0, 1, 2};
  std::ranges::stable_sort(order, std::greater(), [&](int axis) { return glm::length(axes[axis]); });
  const auto [longest, middle, shortest] = order;
  glm::dmat3 rotation(1.0);
  if (glm::length(axes[longest]) == 0.0) return rotation;
  rotation[longest] = glm::normalize(axes[longest]);
  rotation[middle] = directionAcross(rotation[longest], axes[middle]);
  rotation[shortest] = glm::cross(rotation[(shortest + 1) % 3], rotation[(shortest + 2) % 3]);
  return rotation;
}

}  // namespace

glm::mat3 Decomposition::toMatrix() const {
  glm::mat3 axes = glm::mat3_cast(rotation);
  for (int axis = 0; axis < 3; ++axis) axes[axis] *= scale[axis];
  return innerRotation ? axes * glm::mat3_cast(*innerRotation) : axes;
}

Decomposition decompose(const glm::dmat3& matrix) {
  Decomposition result;
  glm::dmat3 axes = matrix;
  if (!hasSquareAxes(axes, kShearCosine)) result.innerRotation = glm::quat_cast(glm::transpose(removeShear(axes)));
  glm::dmat3 unmirrored = axes;
  if (glm::determinant(axes) < 0.0) unmirrored[0] = -axes[0];
  const glm::dmat3 rotation = findRotation(unmirrored);
  result.rotation = glm::quat_cast(rotation);
  for (int axis = 0; axis < 3; ++axis) result.scale[axis] = static_cast<float>(glm::dot(rotation[axis], axes[axis]));
  return result;
}

}  // namespace marsh
