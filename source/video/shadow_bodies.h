#pragma once

#include <marshlight/core/geometry.h>

#include <glm/mat3x3.hpp>

#include <optional>
#include <span>
#include <vector>

namespace marsh {

struct ShadowRole {
  bool casts = false;
  bool receives = false;
  /// It looks like a source of light, such as a bulb or a sky, and so lets out a light that is inside it.
  bool glows = false;
};

/// The turned box of one instance, relative to the camera.
struct Body {
  /// Half its extent along `direction`.
  [[nodiscard]] float getReach(const glm::vec3& direction) const;
  [[nodiscard]] bool contains(const glm::vec3& point) const;

  glm::vec3 center;
  glm::mat3 halfAxes;
  ShadowRole role;
};

/// All that casts or receives shadows in one view.
class ShadowBodies {
 public:
  /// Returns false for an instance that is not finite, which is left out.
  bool add(const Box& bounds, const glm::mat4x3& transform, const glm::vec3& camera, ShadowRole role);
  void clear();
  [[nodiscard]] std::span<const Body> get() const { return bodies_; }

  /// The largest body with no thickness, which is mostly the floor. Every shadow involves some other body.
  [[nodiscard]] const Body* getLargestFlat() const { return flat_ ? &bodies_[*flat_] : nullptr; }
  /// That body, if no other receiver lies behind it as seen from a light: a direction towards it with w = 0, or its
  /// position with w = 1.
  [[nodiscard]] const Body* findIdleCaster(const glm::vec4& light) const;

 private:
  std::vector<Body> bodies_;
  std::optional<std::size_t> flat_;
  /// Its normal, times a quarter of its area.
  glm::vec3 flatArea_{0.0f};
};

}  // namespace marsh
