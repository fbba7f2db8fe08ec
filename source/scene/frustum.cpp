#include "scene/frustum.h"

#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include <algorithm>
#include <cmath>

namespace marsh {

Frustum::Frustum(const glm::mat4& view, const glm::mat4& projection) {
  const glm::dmat4 rows = glm::transpose(glm::dmat4(projection) * glm::dmat4(view));
  const std::array<glm::dvec4, 6> planes = {rows[3] + rows[0], rows[3] - rows[0], rows[3] + rows[1],
                                            rows[3] - rows[1], rows[2],           rows[3] - rows[2]};
  // Far from the origin, rounding in the tests must not cull what is just inside.
  const double margin = 8.0 * std::numeric_limits<float>::epsilon() * glm::length(glm::dvec3(view[3]));
  std::ranges::transform(planes, planes_.begin(), [&](const glm::dvec4& plane) {
    const double length = glm::length(glm::dvec3(plane));
    // An infinite far plane has no normal.
    if (length == 0.0) return Plane{glm::vec3(0.0f), 0.0f};
    return Plane{glm::dvec3(plane) / length, static_cast<float>(plane.w / length + margin)};
  });
}

Frustum::Overlap Frustum::classify(const Box& box) const {
  if (box.isEmpty()) return Overlap::None;
  Overlap overlap = Overlap::Whole;
  for (const Plane& plane : planes_) {
    const glm::vec3 atMin = plane.normal * box.min;
    const glm::vec3 atMax = plane.normal * box.max;
    const glm::vec3 innermost = glm::max(atMin, atMax);
    const glm::vec3 outermost = glm::min(atMin, atMax);
    if (innermost.x + innermost.y + innermost.z < -plane.offset) return Overlap::None;
    if (outermost.x + outermost.y + outermost.z < -plane.offset) overlap = Overlap::Part;
  }
  return overlap;
}

bool Frustum::touchesSphere(const glm::vec3& center, float radius) const {
  return std::ranges::all_of(
      planes_, [&](const Plane& plane) { return glm::dot(plane.normal, center) + plane.offset >= -radius; });
}

std::optional<Frustum> Frustum::findCasters(std::span<const Light> lights) const {
  std::optional<Frustum> casters;
  for (const Light& light : lights) {
    if (!light.shadow.enabled) continue;
    if (!casters) casters = *this;
    // A shadow crosses a plane inwards only from a light that is outside it.
    const glm::vec4 source =
        light.type == LightType::Directional ? glm::vec4(-light.direction, 0.0f) : glm::vec4(light.position, 1.0f);
    for (Plane& plane : casters->planes_) {
      if (glm::dot(glm::vec4(plane.normal, plane.offset), source) < 0.0f) plane = {glm::vec3(0.0f), 0.0f};
    }
  }
  return casters;
}

ViewVolume::ViewVolume(const View& view)
    : cameraPosition(glm::inverse(glm::dmat4(view.view))[3]), frustum(view.view, view.projection) {}

void Frustum::test(std::span<const BoxQuad> boxes, std::span<std::uint64_t> bits) const {
  for (std::size_t quad = 0; quad < boxes.size(); ++quad) {
    bits[quad * kLanes / 64] |= std::uint64_t{test(boxes[quad])} << (quad * kLanes % 64);
  }
}

}  // namespace marsh
