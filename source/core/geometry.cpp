#include <marshlight/core/geometry.h>

#include <glm/common.hpp>

namespace marsh {

void Box::add(const glm::vec3& point) {
  min = glm::min(min, point);
  max = glm::max(max, point);
}

void Box::add(const Box& other) {
  if (other.isEmpty()) return;
  add(other.min);
  add(other.max);
}

Box Box::transformed(const glm::mat4x3& transform) const {
  if (isEmpty()) return {};
  Box result{transform[3], transform[3]};
  for (int axis = 0; axis < 3; ++axis) {
    const glm::vec3 low = transform[axis] * min[axis];
    const glm::vec3 high = transform[axis] * max[axis];
    result.min += glm::min(low, high);
    result.max += glm::max(low, high);
  }
  return result;
}

}  // namespace marsh
