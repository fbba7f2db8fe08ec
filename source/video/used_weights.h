#pragma once

#include <marshlight/assets/mesh_data.h>

#include <algorithm>
#include <array>
#include <cstring>

namespace marsh {

/// Calls `visit(target, weight)` in order, for the first `targetCount` morph weights of a pose that are not 0. A mesh
/// with a target for each frame has hundreds, and uses two.
template <class Visit>
void forEachUsedWeight(const Pose& pose, std::size_t targetCount, const Visit& visit) {
  static constexpr std::array<float, 32> kUnused{};
  const std::span<const float> weights = pose.morphWeights.first(std::min(targetCount, pose.morphWeights.size()));
  for (std::size_t first = 0; first < weights.size(); first += kUnused.size()) {
    const std::size_t end = std::min(first + kUnused.size(), weights.size());
    if (std::memcmp(&weights[first], kUnused.data(), (end - first) * sizeof(float)) == 0) continue;
    for (std::size_t target = first; target < end; ++target) {
      if (weights[target] != 0.0f) visit(target, weights[target]);
    }
  }
}

}  // namespace marsh
