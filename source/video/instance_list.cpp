#include "video/instance_list.h"

#include <algorithm>
#include <cmath>

#include "core/lanes.h"

namespace marsh {
namespace {

struct Measures {
  Float4 depths;
  /// -1 or 0.
  Int4 mirrored;
};

/// Every element takes part in a depth, so one that is not finite shows there.
Measures measure(const std::array<const glm::mat4x3*, kLanes>& transforms, const InstanceList::Ordering& ordering) {
  const auto loadFrom = [&](std::size_t first) {
    const auto from = [&](int lane) { return loadLanes(reinterpret_cast<const float*>(transforms[lane]) + first); };
    return transposeLanes(from(0), from(1), from(2), from(3));
  };
  const auto [xx, xy, xz, yx] = loadFrom(0);
  const auto [yy, yz, zx, zy] = loadFrom(4);
  const auto [zz, x, y, z] = loadFrom(8);
  const auto& [center, origin, axis] = ordering;
  return {(xx * center.x + yx * center.y + zx * center.z + (x - origin.x)) * axis.x +
              (xy * center.x + yy * center.y + zy * center.z + (y - origin.y)) * axis.y +
              (xz * center.x + yz * center.y + zz * center.z + (z - origin.z)) * axis.z,
          xx * (yy * zz - zy * yz) + xy * (yz * zx - zz * yx) + xz * (yx * zy - zx * yy) < 0.0f};
}

}  // namespace

InstanceList::Counts InstanceList::add(const Instances& instances, bool hasExtras, std::uint32_t batch,
                                       Ordering ordering) {
  const std::size_t count = instances.transforms.size();
  glm::mat4x3* const transforms = transforms_.reserve(count);
  float* const depths = depths_.reserve(count + kLanes);
  std::uint32_t* const groups = groups_.reserve(count + kLanes);
  if (hasExtras) extras_.append(transforms_.size() - extras_.size());
  InstanceExtra* const extras = hasExtras ? extras_.reserve(count) : nullptr;

  std::ranges::copy(instances.transforms, transforms);
  for (std::size_t index = 0; hasExtras && index < count; ++index) {
    extras[index] = {instances.colors.empty() ? glm::vec4(1.0f) : instances.colors[index], instances.numbers};
  }
  Int4 unusual{};
  for (std::size_t first = 0; first < count; first += kLanes) {
    const auto at = [&](std::size_t lane) { return &instances.transforms[std::min(first + lane, count - 1)]; };
    const Measures measures = measure({at(0), at(1), at(2), at(3)}, ordering);
    const Int4 ownGroups = static_cast<std::int32_t>(2 * batch) - measures.mirrored;
    std::memcpy(depths + first, &measures.depths, sizeof measures.depths);
    std::memcpy(groups + first, &ownGroups, sizeof ownGroups);
    unusual |= measures.mirrored | (measures.depths * 0.0f != 0.0f);
  }

  Counts counts{static_cast<std::uint32_t>(count), 0};
  if (toBits(unusual) != 0) {
    counts = {};
    for (std::size_t index = 0; index < count; ++index) {
      if (!std::isfinite(depths[index])) continue;
      const std::uint32_t place = counts.plain + counts.mirrored;
      transforms[place] = transforms[index];
      depths[place] = depths[index];
      groups[place] = groups[index];
      if (hasExtras) extras[place] = extras[index];
      ++(groups[place] % 2 == 0 ? counts.plain : counts.mirrored);
    }
  }
  const std::size_t kept = std::size_t{counts.plain} + counts.mirrored;
  transforms_.commit(kept);
  depths_.commit(kept);
  groups_.commit(kept);
  if (hasExtras) extras_.commit(kept);
  return counts;
}

void InstanceList::clear() {
  transforms_.clear();
  depths_.clear();
  groups_.clear();
  extras_.clear();
}

}  // namespace marsh
