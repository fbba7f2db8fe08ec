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
  /// Sets bit N of `bits`, which start clear, for each box N that touches the frustum. An empty box does not.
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
