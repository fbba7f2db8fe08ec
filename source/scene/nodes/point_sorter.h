#pragma once

#include <marshlight/core/color.h>
#include <marshlight/core/geometry.h>

#include <cstdint>
#include <span>
#include <vector>

namespace marsh {

struct CloudPoint {
  glm::vec3 position;
  Color color;
};

/// Orders points along a Z curve in linear time, so that those in a run lie close together.
class PointSorter {
 public:
  /// Leaves out the points that are not finite. `colors` may be empty. The result lasts until the next call.
  std::span<const CloudPoint> sort(std::span<const glm::vec3> positions, std::span<const Color> colors);

 private:
  std::vector<std::uint16_t> cells_;
  std::vector<std::uint32_t> nextInCell_;
  std::vector<CloudPoint> sorted_;
};

}  // namespace marsh
