#pragma once

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include <algorithm>
#include <cstdint>
#include <optional>

namespace marsh::collision {

/// A triangle of a mesh along the world's axes, measured from the origin of the probe that found it.
struct Triangle {
  glm::dvec3 a{0.0};
  glm::dvec3 b{0.0};
  glm::dvec3 c{0.0};
  std::uint32_t number = 0;
  /// -1 where a mirroring transform has made its front clockwise.
  double winding = 1.0;

  /// Out of its front, and as long as twice its area.
  [[nodiscard]] glm::dvec3 getNormal() const { return glm::cross(b - a, c - a) * winding; }
};

struct Crossing {
  double distance = 0.0;
  /// The shares of the corners b and c.
  glm::dvec2 shares{0.0};
  bool backFace = false;

  [[nodiscard]] glm::vec3 getBarycentrics() const {
    const glm::dvec3 all = glm::max(glm::dvec3(1.0 - shares.x - shares.y, shares), 0.0);
    return all / (all.x + all.y + all.z);
  }
};

/// Where the line from the origin along a unit direction crosses a triangle, in front of the origin or behind it.
[[gnu::always_inline]] inline std::optional<Crossing> findCrossing(const Triangle& triangle,
                                                                   const glm::dvec3& direction) {
  // Far above the rounding of doubles, so that neighbours overlap, and too small to see.
  constexpr double kOverlap = 1e-6;
  const glm::dvec3 toB = triangle.b - triangle.a;
  const glm::dvec3 toC = triangle.c - triangle.a;
  const glm::dvec3 acrossC = glm::cross(direction, toC);
  const glm::dvec3 acrossB = glm::cross(toB, triangle.a);
  const double facing = glm::dot(toB, acrossC);
  const glm::dvec2 shares = glm::dvec2(-glm::dot(triangle.a, acrossC), glm::dot(direction, acrossB)) / facing;
  if (!(std::min({shares.x, shares.y, 1.0 - shares.x - shares.y}) >= -kOverlap)) return std::nullopt;
  // Seen edge on, the shares are only rounding.
  if (facing * facing <= 1e-24 * glm::dot(toB, toB) * glm::dot(toC, toC)) return std::nullopt;
  return Crossing{glm::dot(toC, acrossB) / facing, shares, facing * triangle.winding < 0.0};
}

}  // namespace marsh::collision
