#include "scene/collision/sphere_sweep.h"

#include <array>
#include <cmath>
#include <limits>
#include <utility>

namespace marsh::collision {
namespace {

constexpr double kNever = std::numeric_limits<double>::infinity();
/// Above the rounding of any distance here, and far below kGraze.
constexpr double kRounding = 1e-7;

double getSquare(const glm::dvec3& vector) {
  return glm::dot(vector, vector);
}

/// Each as its start and the way to its end.
std::array<std::pair<glm::dvec3, glm::dvec3>, 3> getEdges(const Triangle& triangle) {
  return {{{triangle.a, triangle.b - triangle.a},
           {triangle.b, triangle.c - triangle.b},
           {triangle.c, triangle.a - triangle.c}}};
}

/// Whether a point is straight above or below the triangle. Never, if that has no area.
bool isOver(const Triangle& triangle, const glm::dvec3& point) {
  const glm::dvec3 normal = triangle.getNormal() * triangle.winding;
  return std::ranges::all_of(getEdges(triangle), [&](const auto& edge) {
    return glm::dot(glm::cross(edge.second, point - edge.first), normal) > 0.0;
  });
}

/// When the origin, moving at `velocity`, comes within `radius` of `point` from outside.
double findApproach(const glm::dvec3& point, const glm::dvec3& velocity, double radius) {
  const double nearestTime = glm::dot(point, velocity) / getSquare(velocity);
  const double room = radius * radius - getSquare(point - velocity * nearestTime);
  if (!(room >= 0.0)) return kNever;
  const double time = nearestTime - std::sqrt(room / getSquare(velocity));
  if (!(time >= 0.0)) return kNever;
  return time;
}

/// For a sphere that starts clear of the triangle.
double findFirstTouch(const Triangle& triangle, const glm::dvec3& direction, double radius) {
  glm::dvec3 towards = glm::normalize(triangle.getNormal());
  if (glm::dot(towards, triangle.a) < 0.0) towards = -towards;
  if (const double gap = glm::dot(towards, triangle.a) - radius; gap >= 0.0) {
    const double closing = glm::dot(towards, direction);
    if (closing <= 0.0) return kNever;
    if (isOver(triangle, direction * (gap / closing))) return gap / closing;
  }
  double first = kNever;
  for (const auto& [start, way] : getEdges(triangle)) {
    first = std::min(first, findApproach(start, direction, radius));
    const glm::dvec3 perShare = way / getSquare(way);
    const double time =
        findApproach(start - way * glm::dot(start, perShare), direction - way * glm::dot(direction, perShare), radius);
    if (time >= first) continue;
    const double share = glm::dot(direction * time - start, perShare);
    if (share >= 0.0 && share <= 1.0) first = time;
  }
  return first;
}

}  // namespace

glm::dvec3 findNearestPoint(const Triangle& triangle, const glm::dvec3& point) {
  if (isOver(triangle, point)) {
    const glm::dvec3 normal = triangle.getNormal();
    return point + normal * (glm::dot(triangle.a - point, normal) / getSquare(normal));
  }
  glm::dvec3 nearest = triangle.a;
  for (const auto& [start, way] : getEdges(triangle)) {
    const glm::dvec3 onEdge = start + way * std::clamp(glm::dot(point - start, way) / getSquare(way), 0.0, 1.0);
    if (getSquare(onEdge - point) < getSquare(nearest - point)) nearest = onEdge;
  }
  return nearest;
}

std::optional<double> sweepSphere(const Triangle& triangle, const glm::dvec3& direction, double limit) {
  const glm::dvec3 nearest = findNearestPoint(triangle);
  const double distance = glm::length(nearest);
  // A triangle is convex, so it never comes closer to a sphere that starts by moving away or alongside.
  if (!(distance - 1.0 <= limit && glm::dot(nearest, direction) > 1e-9 * distance)) return std::nullopt;
  if (distance <= 1.0 - kGraze + kRounding) return 0.0;
  const double pastGrazing = findFirstTouch(triangle, direction, 1.0 - kGraze);
  if (pastGrazing == kNever) return std::nullopt;
  if (distance <= 1.0 + kRounding) return 0.0;
  const double touch = std::min(pastGrazing, findFirstTouch(triangle, direction, 1.0));
  return touch <= limit ? std::optional(touch) : std::nullopt;
}

}  // namespace marsh::collision
