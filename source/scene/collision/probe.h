#pragma once

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <optional>

#include "scene/frustum.h"

namespace marsh::collision {

/// A box that moves along a line. With no reach it is a ray, and with no length a region.
struct Probe {
  glm::dvec3 origin{0.0};
  glm::dvec3 direction{0.0, 1.0, 0.0};
  /// In multiples of `direction`. A search shortens it on finding something, to skip what lies beyond.
  double length = 0.0;
  /// Half the sides of the box.
  glm::dvec3 reach{0.0};
};

inline double getLargest(const glm::dvec3& vector) {
  return std::max({std::abs(vector.x), std::abs(vector.y), std::abs(vector.z)});
}

/// Tests a probe against four boxes at once, in float. It allows for rounding, so it never misses a box.
class BoxProbe {
 public:
  /// The test begins `start` along the probe. Its allowance grows with the coordinates there.
  explicit BoxProbe(const Probe& probe, double start = 0.0) : start_(start), scale_(getLargest(probe.direction)) {
    const glm::dvec3 origin = probe.origin + probe.direction * start;
    const glm::dvec3 reach = probe.reach * (1.0 + kRounding) + (getLargest(origin) * kRounding + 1e-15);
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; ++axis) {
      const double sign = std::copysign(1.0, probe.direction[axis]);
      const double inverse = sign * scale_ / std::max(std::abs(probe.direction[axis]), scale_ * 1e-30);
      entries_[axis].set(sign > 0.0 ? axis : axis + 3, origin[axis] + sign * reach[axis], inverse * (1.0 - kRounding));
      exits_[axis].set(sign > 0.0 ? axis + 3 : axis, origin[axis] - sign * reach[axis], inverse * (1.0 + kRounding));
    }
  }

  /// A probe's length in the units of `test`.
  [[nodiscard]] float toLimit(double length) const { return static_cast<float>((length - start_) * scale_); }

  /// A bit for each box that the probe enters within `limit`. Sets `entry` to where it does.
  unsigned test(const BoxQuad& boxes, float limit, Float4& entry) const {
    const auto cross = [&](const Side& side) { return (boxes.sides[side.index] - side.origin) * side.inverse; };
    entry = maxLanes(maxLanes(cross(entries_[0]), cross(entries_[1])), maxLanes(cross(entries_[2]), splat(0.0f)));
    return toBits(entry <=
                  minLanes(minLanes(cross(exits_[0]), cross(exits_[1])), minLanes(cross(exits_[2]), splat(limit))));
  }

  /// Calls `visit(lane)` for each box that the probe enters within `length`.
  template <class Visit>
  void forEachTouched(const BoxQuad& boxes, double length, const Visit& visit) const {
    Float4 entry;
    for (unsigned lanes = test(boxes, toLimit(length), entry); lanes != 0; lanes &= lanes - 1) {
      visit(static_cast<std::uint32_t>(std::countr_zero(lanes)));
    }
  }

  /// Where the probe enters a box, in the units of `test`, if it does within `length`.
  [[nodiscard]] std::optional<double> findEntry(const Box& box, double length) const {
    const BoxQuad boxes{
        {splat(box.min.x), splat(box.min.y), splat(box.min.z), splat(box.max.x), splat(box.max.y), splat(box.max.z)}};
    Float4 entry;
    if (test(boxes, toLimit(length), entry) == 0) return std::nullopt;
    return double{entry[0]};
  }
  [[nodiscard]] bool touches(const Box& box, double length) const { return findEntry(box, length).has_value(); }

 private:
  /// Sixteen times a float's relative error.
  static constexpr double kRounding = 0x1p-20;

  struct Side {
    Float4 origin;
    Float4 inverse;
    /// Among a BoxQuad's sides.
    std::size_t index;

    void set(int side, double from, double perUnit) {
      origin = splat(static_cast<float>(from));
      inverse = splat(static_cast<float>(perUnit));
      index = static_cast<std::size_t>(side);
    }
  };

  std::array<Side, 3> entries_;
  std::array<Side, 3> exits_;
  double start_;
  double scale_;
};

}  // namespace marsh::collision
