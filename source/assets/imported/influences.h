#pragma once

#include <marshlight/assets/mesh_data.h>

namespace marsh::imported {

/// The most joints that `MeshData::joints` can count.
inline constexpr std::size_t kMaxJoints = 65536;

/// The four strongest of the joints that move one vertex.
struct Influences {
  /// A weight that is not above 0 is ignored.
  void add(std::size_t joint, float weight) {
    int weakest = 0;
    for (int slot = 1; slot < 4; ++slot) weakest = weights[slot] < weights[weakest] ? slot : weakest;
    if (!(weight > weights[weakest])) return;
    joints[weakest] = static_cast<std::uint16_t>(joint);
    weights[weakest] = weight;
  }

  [[nodiscard]] bool isEmpty() const { return weights.x == 0.0f; }

  /// They add up to 1. A vertex that nobody painted follows `joints.x`.
  [[nodiscard]] glm::vec4 getShares() const {
    if (isEmpty()) return {1.0f, 0.0f, 0.0f, 0.0f};
    return glm::dvec4(weights) / (double{weights.x} + weights.y + weights.z + weights.w);
  }

  glm::u16vec4 joints{0};
  glm::vec4 weights{0.0f};
};

}  // namespace marsh::imported
