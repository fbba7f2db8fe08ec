#pragma once

#include <glm/vec2.hpp>

#include <cstdint>
#include <span>
#include <vector>

namespace marsh {

/// Positive if `point` is to the left of the line.
inline double sideOf(const glm::dvec2& from, const glm::dvec2& to, const glm::dvec2& point) {
  return (to.x - from.x) * (point.y - from.y) - (to.y - from.y) * (point.x - from.x);
}

/// Fills `triangles` for a counter-clockwise polygon in n log n time. They may be slivers. It may fail, and leave
/// `triangles` empty, for an outline that touches or crosses itself.
bool triangulateBySweep(std::span<const glm::dvec2> points, std::vector<std::uint32_t>& triangles);

}  // namespace marsh
