#include "video/shadow_bodies.h"

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include <algorithm>

#include "core/finite.h"

namespace marsh {

float Body::getReach(const glm::vec3& direction) const {
  const glm::vec3 reaches = glm::abs(direction * halfAxes);
  return reaches.x + reaches.y + reaches.z;
}

bool Body::contains(const glm::vec3& point) const {
  const glm::dvec3 inside = glm::abs(glm::inverse(glm::dmat3(halfAxes)) * glm::dvec3(point - center));
  return inside.x <= 1.0 && inside.y <= 1.0 && inside.z <= 1.0;
}

bool ShadowBodies::add(const Box& bounds, const glm::mat4x3& transform, const glm::vec3& camera, ShadowRole role) {
  const glm::vec3 half = bounds.getSize() * 0.5f;
  const Body body{glm::mat3(transform) * bounds.getCenter() + (transform[3] - camera),
                  {transform[0] * half.x, transform[1] * half.y, transform[2] * half.z},
                  role};
  if (!isFinite(body.center + body.halfAxes[0] + body.halfAxes[1] + body.halfAxes[2])) return false;
  bodies_.push_back(body);
  for (int axis = 0; axis < 3; ++axis) {
    if (half[axis] != 0.0f) continue;
    const glm::vec3 area = glm::cross(body.halfAxes[(axis + 1) % 3], body.halfAxes[(axis + 2) % 3]);
    if (glm::dot(area, area) > glm::dot(flatArea_, flatArea_)) {
      flat_ = bodies_.size() - 1;
      flatArea_ = area;
    }
  }
  return true;
}

void ShadowBodies::clear() {
  bodies_.clear();
  flat_.reset();
  flatArea_ = {};
}

const Body* ShadowBodies::findIdleCaster(const glm::vec4& light) const {
  const Body* const flat = getLargestFlat();
  if (!flat) return nullptr;
  glm::vec3 normal = glm::normalize(flatArea_);
  if (glm::dot(normal, glm::vec3(light) - flat->center * light.w) < 0.0f) normal = -normal;
  const bool shadesNothing = std::ranges::all_of(bodies_, [&](const Body& body) {
    // What rests on the floor may reach through it by rounding.
    return &body == flat || !body.role.receives ||
           glm::dot(normal, body.center - flat->center) >= body.getReach(normal) * 0.999f;
  });
  return shadesNothing ? flat : nullptr;
}

}  // namespace marsh
