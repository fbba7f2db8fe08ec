#include "video/environment/studio.h"

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

#include <array>
#include <cmath>

namespace marsh {
namespace {

/// A glowing rectangle with round corners, one unit from the centre of the room and facing it.
class SoftBox {
 public:
  /// Angles are in degrees. The azimuth turns from +Z towards +X.
  SoftBox(float azimuth, float elevation, glm::vec2 size, float radiance)
      : halfSize_(size / 2.0f), radiance_(radiance) {
    const glm::vec2 angles = glm::radians(glm::vec2(azimuth, elevation));
    const glm::vec2 sine = glm::sin(angles);
    const glm::vec2 cosine = glm::cos(angles);
    axis_ = {sine.x * cosine.y, sine.y, cosine.x * cosine.y};
    across_ = {cosine.x, 0.0f, -sine.x};
    up_ = glm::cross(axis_, across_);
  }

  [[nodiscard]] float getRadiance(const glm::vec3& direction) const {
    // The rim is a few texels wide, so that a mirror shows no steps along it.
    constexpr float kRim = 0.09f;
    constexpr float kCorner = 0.08f;
    const float along = glm::dot(direction, axis_);
    if (along < 0.1f) return 0.0f;
    const glm::vec2 point = glm::vec2(glm::dot(direction, across_), glm::dot(direction, up_)) / along;
    const float outside = glm::length(glm::max(glm::abs(point) - (halfSize_ - kCorner), 0.0f)) - kCorner;
    const float inside = 1.0f - glm::smoothstep(-kRim, kRim, outside);
    return radiance_ * inside * inside;
  }

 private:
  glm::vec3 axis_{};
  glm::vec3 across_{};
  glm::vec3 up_{};
  glm::vec2 halfSize_;
  float radiance_;
};

/// A lit floor that darkens into the distance, and walls that darken upwards. The step gives metal a horizon.
float roomRadiance(float height) {
  const float floor = glm::mix(0.08f, 0.32f, glm::smoothstep(0.0f, 0.8f, -height));
  const float walls = glm::mix(0.52f, 0.34f, glm::smoothstep(0.0f, 0.9f, height));
  return glm::mix(floor, walls, glm::smoothstep(-0.1f, 0.03f, height));
}

}  // namespace

glm::vec3 studioRadiance(const glm::vec3& direction) {
  static const std::array kBoxes = {
      SoftBox(-26.0f, 38.0f, {0.75f, 0.6f}, 4.7f),   // Key.
      SoftBox(62.0f, 20.0f, {0.55f, 0.75f}, 1.6f),   // Fill.
      SoftBox(160.0f, 36.0f, {0.8f, 0.45f}, 5.1f),   // Rim.
      SoftBox(-118.0f, 18.0f, {0.28f, 0.9f}, 2.2f),  // A strip behind the key's side.
  };
  float radiance = roomRadiance(direction.y);
  for (const SoftBox& box : kBoxes) radiance += box.getRadiance(direction);
  return glm::vec3(radiance);
}

}  // namespace marsh
