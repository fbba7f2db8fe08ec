#pragma once

#include "bench/scenes.h"

namespace marsh::bench {

/// Copies of one skinned, lit character that walk on the spot, each at its own moment of the cycle.
struct Crowd {
  struct Joint {
    /// An earlier joint, or -1.
    int parent = -1;
    /// At rest, in the mesh's space. No joint is turned then.
    glm::vec3 position{0.0f};
    /// kKeySteps + 1 keys, evenly spaced over the cycle.
    std::vector<glm::quat> rotations{};
  };

  static constexpr int kKeySteps = 16;
  /// The cycle takes a second.
  static constexpr float kSecondsPerFrame = 1.0f / 60.0f;

  [[nodiscard]] glm::vec3 offsetFromParent(const Joint& joint) const {
    return joint.parent < 0 ? joint.position : joint.position - joints[joint.parent].position;
  }
  /// Seconds, from 0 to 1.
  [[nodiscard]] float timeAt(std::size_t character, int frame) const;

  Objects characters{};
  std::vector<Joint> joints{};
  std::vector<float> phases{};
};

Crowd makeCrowd(const Settings& settings);

}  // namespace marsh::bench
