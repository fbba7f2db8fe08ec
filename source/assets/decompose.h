#pragma once

#include <glm/ext/quaternion_float.hpp>
#include <glm/mat3x3.hpp>

#include <optional>

namespace marsh {

/// A linear transform as `rotation * scale * innerRotation`.
struct Decomposition {
  glm::quat rotation{1.0f, 0.0f, 0.0f, 0.0f};
  /// One part is negative for a mirror.
  glm::vec3 scale{1.0f};
  /// Only a shear needs it.
  std::optional<glm::quat> innerRotation{};

  [[nodiscard]] glm::mat3 toMatrix() const;
};

/// Works for any finite matrix, also one that mirrors, flattens or shears.
Decomposition decompose(const glm::dmat3& matrix);

}  // namespace marsh
