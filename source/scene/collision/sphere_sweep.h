#pragma once

#include "scene/collision/triangle.h"

// A sphere of radius 1 at the origin, against one triangle from either side.

namespace marsh::collision {

/// How deep a sphere may graze a triangle without being stopped. It lets a sphere slide over the seams of a floor.
inline constexpr double kGraze = 1e-5;

glm::dvec3 findNearestPoint(const Triangle& triangle, const glm::dvec3& point = glm::dvec3(0.0));

/// How far the sphere goes along a unit direction until it touches the triangle, if that is within `limit`. A sphere
/// that already overlaps it is stopped only from going deeper.
std::optional<double> sweepSphere(const Triangle& triangle, const glm::dvec3& direction, double limit);

}  // namespace marsh::collision
