#pragma once

#include <glm/matrix.hpp>

#include "scene/placement.h"

// Products of transforms, a column at a time. Loops over joints and instances spend most of their time here.

namespace marsh {

inline Float4 transformDirection(const WorldColumns& transform, const glm::vec3& direction) {
  return transform.x * direction.x + transform.y * direction.y + transform.z * direction.z;
}

/// The transform that applies `inner` and then `outer`.
inline WorldColumns combine(const WorldColumns& outer, const glm::mat4x3& inner) {
  return {transformDirection(outer, inner[0]), transformDirection(outer, inner[1]), transformDirection(outer, inner[2]),
          transformDirection(outer, inner[3]) + outer.origin};
}

inline glm::mat4x3 combine(const glm::mat4x3& outer, const glm::mat4x3& inner) {
  glm::mat4x3 result;
  combine(WorldColumns::load(outer), inner).store(result);
  return result;
}

/// From the space of `node` to that of `reference`, wherever they are. Not finite if `reference` is scaled flat.
inline glm::mat4x3 findRelativeTransform(const Node& node, const Node& reference) {
  const glm::mat4 from = node.getWorldTransform();
  const glm::mat4 to = reference.getWorldTransform();
  if (from == to) return glm::mat4x3(1.0f);
  return glm::mat4x3(glm::inverse(glm::dmat4(to)) * glm::dmat4(from));
}

}  // namespace marsh
