#include "scene/collision/escape.h"

namespace marsh::collision {
namespace {

constexpr double kEndless = std::numeric_limits<double>::infinity();
constexpr std::array<glm::dvec3, 6> kAxes = {{{0, 1, 0}, {1, 0, 0}, {-1, 0, 0}, {0, 0, 1}, {0, 0, -1}, {0, -1, 0}}};
/// The most solids in a row that are crossed on the way out.
constexpr int kMaxSolids = 8;
constexpr int kMaxPushes = 32;

/// How far the surface is along each of kAxes, if all of them lead to back faces of one mesh.
std::optional<std::array<double, 6>> findExits(Surroundings& surroundings, const glm::dvec3& point) {
  std::array<double, 6> exits{};
  std::optional<Impact> first;
  for (std::size_t axis = 0; axis < kAxes.size(); ++axis) {
    const std::optional<Impact> exit = surroundings.cast(point, kAxes[axis], kEndless, first ? &*first : nullptr);
    if (!exit || !exit->fromBehind) return std::nullopt;
    exits[axis] = exit->distance;
    first = exit;
  }
  return exits;
}

bool crossesFront(Surroundings& surroundings, const glm::dvec3& from, const glm::dvec3& way) {
  const std::optional<Impact> impact = surroundings.cast(from, glm::normalize(way), glm::length(way));
  return impact && !impact->fromBehind;
}

/// Pushes it from the deepest triangle, over and over. That fails where it is squeezed from opposite sides.
std::optional<glm::dvec3> pushOut(Surroundings& surroundings, glm::dvec3 center) {
  const glm::dvec3& radii = surroundings.getRadii();
  for (int push = 0;; ++push) {
    const std::optional<Impact> deepest = surroundings.findDeepest(center);
    if (!deepest) return center;
    if (push == kMaxPushes) return deepest->distance > 0.999 ? std::optional(center) : std::nullopt;
    // Well behind a single-sided face, such as a floor, it belongs in front.
    const bool comesThrough = deepest->fromBehind && deepest->distance < 0.5;
    const glm::dvec3 way =
        glm::normalize(deepest->normal * radii) * radii * ((comesThrough ? -1.0 : 1.0) - deepest->distance);
    if (crossesFront(surroundings, center, way)) return std::nullopt;
    center += way;
  }
}

/// Tries the 26 directions of a cube's faces, edges and corners, at up to three radii.
std::optional<glm::dvec3> findRoomNearby(Surroundings& surroundings, const glm::dvec3& center) {
  for (int halfRadii = 1; halfRadii <= 6; ++halfRadii) {
    for (int cell = 0; cell < 27; ++cell) {
      const glm::dvec3 direction(glm::ivec3(cell % 3 - 1, 1 - cell / 9, cell / 3 % 3 - 1));
      if (direction == glm::dvec3(0.0)) continue;
      const glm::dvec3 way = glm::normalize(direction) * surroundings.getRadii() * (halfRadii / 2.0);
      if (!crossesFront(surroundings, center, way) && !surroundings.findDeepest(center + way)) return center + way;
    }
  }
  return std::nullopt;
}

}  // namespace

glm::dvec3 leaveSolids(Surroundings& surroundings, const glm::dvec3& center, const glm::dvec3& up) {
  if (!findExits(surroundings, center)) return center;
  glm::dvec3 best = center;
  double shortest = kEndless;
  for (std::size_t axis = 0; axis < kAxes.size(); ++axis) {
    if (glm::dot(kAxes[axis], up) < -0.5) continue;
    // Just outside, since more could be through the next wall.
    const double margin = glm::length(kAxes[axis] * surroundings.getRadii()) * 0.01;
    double distance = 0.0;
    for (int solid = 0; solid <= kMaxSolids && distance < shortest; ++solid) {
      const glm::dvec3 place = center + kAxes[axis] * distance;
      if (const auto exits = findExits(surroundings, place)) {
        distance += (*exits)[axis] + margin;
      } else {
        best = place;
        shortest = distance;
      }
    }
  }
  return best;
}

glm::dvec3 leaveTriangles(Surroundings& surroundings, const glm::dvec3& center) {
  if (const std::optional<glm::dvec3> pushed = pushOut(surroundings, center)) return *pushed;
  return findRoomNearby(surroundings, center).value_or(center);
}

}  // namespace marsh::collision
