#pragma once

#include <marshlight/core/geometry.h>
#include <marshlight/video/view.h>

#include <array>
#include <cstdint>
#include <optional>
#include <span>

#include "scene/lanes.h"

namespace marsh {

/// Four boxes, one in each lane: the three minima, then the three maxima. They start empty.
struct BoxQuad {
  static constexpr float kInfinity = std::numeric_limits<float>::infinity();

  std::array<Float4, 6> sides = {splat(kInfinity),  splat(kInfinity),  splat(kInfinity),
                                 splat(-kInfinity), splat(-kInfinity), splat(-kInfinity)};

  [[nodiscard]] Box get(std::size_t lane) const {
    return {{sides[0][lane], sides[1][lane], sides[2][lane]}, {sides[3][lane], sides[4][lane], sides[5][lane]}};
  }
  void set(std::size_t lane, const Box& box) {
    for (int axis = 0; axis < 3; ++axis) {
      sides[axis][lane] = box.min[axis];
      sides[axis + 3][lane] = box.max[axis];
    }
  }
  /// Grows each box to hold the one in the same lane of `other`.
  void add(const BoxQuad& other) {
#pragma GCC unroll 3
    for (std::size_t axis = 0; axis < 3; ++axis) {
      sides[axis] = minLanes(sides[axis], other.sides[axis]);
      sides[axis + 3] = maxLanes(sides[axis + 3], other.sides[axis + 3]);
    }
  }
  [[nodiscard]] Box getUnion() const {
    const auto [a, b, c, d] = transposeLanes(sides[0], sides[1], sides[2], sides[2]);
    const auto [e, f, g, h] = transposeLanes(sides[3], sides[4], sides[5], sides[5]);
    const Float4 low = minLanes(minLanes(a, b), minLanes(c, d));
    const Float4 high = maxLanes(maxLanes(e, f), maxLanes(g, h));
    return {{low[0], low[1], low[2]}, {high[0], high[1], high[2]}};
  }
};

/// What a camera sees. Its tests may keep something that is outside, near an edge, and never drop what is inside.
class Frustum {
 public:
  enum class Overlap : std::uint8_t { None, Part, Whole };

  /// Holds everything.
  Frustum() = default;
  Frustum(const glm::mat4& view, const glm::mat4& projection);

  [[nodiscard]] Overlap classify(const Box& box) const;
  [[nodiscard]] bool touches(const Box& box) const { return classify(box) != Overlap::None; }
  [[nodiscard]] bool touchesSphere(const glm::vec3& center, float radius) const;
  /// Bit N is set if box N touches the frustum. An empty box does not.
  [[nodiscard]] unsigned test(const BoxQuad& boxes) const {
    Int4 inside{-1, -1, -1, -1};
#pragma GCC unroll 6
    for (const auto& [normal, offset] : planes_) {
      // The corner that is furthest inside. For an empty box the sum is -infinity or NaN, and fails.
      const auto along = [&](int axis, float share) { return boxes.sides[share > 0.0f ? axis + 3 : axis] * share; };
      inside &= along(0, normal.x) + along(1, normal.y) + along(2, normal.z) >= -offset;
    }
    return toBits(inside);
  }
  /// The same for many boxes, into `bits`, which start clear.
  void test(std::span<const BoxQuad> boxes, std::span<std::uint64_t> bits) const;
  /// Holds all that can cast a shadow into this frustum. Nothing if no light has shadows.
  [[nodiscard]] std::optional<Frustum> findCasters(std::span<const Light> lights) const;

 private:
  /// A point is inside where `dot(normal, point) + offset >= 0`.
  struct Plane {
    glm::vec3 normal;
    float offset;
  };

  std::array<Plane, 6> planes_{};
};

/// What matters to one view.
struct ViewVolume {
  explicit ViewVolume(const View& view);

  glm::vec3 cameraPosition;
  Frustum frustum;
  std::optional<Frustum> casters;
};

}  // namespace marsh
