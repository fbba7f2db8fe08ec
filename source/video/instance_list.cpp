#include "video/instance_list.h"

#include <glm/geometric.hpp>

#include <cmath>

namespace marsh {

InstanceList::Counts InstanceList::add(const Instances& instances, bool hasExtras, std::uint32_t batch,
                                       const Ordering& ordering) {
  const std::size_t count = instances.transforms.size();
  glm::mat4x3* const transforms = transforms_.reserve(count);
  float* const depths = depths_.reserve(count);
  std::uint32_t* const groups = groups_.reserve(count);
  if (hasExtras) extras_.append(transforms_.size() - extras_.size());
  InstanceExtra* const extras = hasExtras ? extras_.reserve(count) : nullptr;

  const auto [center, origin, axis] = ordering;
  std::uint32_t kept = 0;
  std::uint32_t mirroredCount = 0;
  for (std::size_t index = 0; index < count; ++index) {
    const glm::mat4x3& transform = instances.transforms[index];
    // Every element takes part in the depth, so one that is not finite shows there.
    const float depth = glm::dot(
        axis, transform[0] * center.x + transform[1] * center.y + transform[2] * center.z + (transform[3] - origin));
    if (!std::isfinite(depth)) continue;
    const std::uint32_t mirrored = glm::dot(transform[0], glm::cross(transform[1], transform[2])) < 0.0f ? 1 : 0;
    transforms[kept] = transform;
    depths[kept] = depth;
    groups[kept] = 2 * batch + mirrored;
    if (extras)
      extras[kept] = {instances.colors.empty() ? glm::vec4(1.0f) : instances.colors[index], instances.numbers};
    mirroredCount += mirrored;
    ++kept;
  }

  transforms_.commit(kept);
  depths_.commit(kept);
  groups_.commit(kept);
  if (hasExtras) extras_.commit(kept);
  return {kept - mirroredCount, mirroredCount};
}

void InstanceList::clear() {
  transforms_.clear();
  depths_.clear();
  groups_.clear();
  extras_.clear();
}

}  // namespace marsh
