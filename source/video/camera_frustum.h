#pragma once

#include <array>

#include "shaders/interface.h"
#include "video/shadow_bodies.h"

namespace marsh {

/// What a view sees, relative to its camera.
class CameraFrustum {
 public:
  /// The corners of the part of a body's box that is inside the frustum, which here has no far end.
  struct Part {
    /// Each plane adds a corner to each face at most.
    static constexpr std::size_t kMostOfFace = 9;

    std::array<glm::vec3, 6 * kMostOfFace + 4> corners{};
    std::size_t count = 0;
    bool enclosesCamera = false;
  };

  explicit CameraFrustum(const shaders::ViewUniforms& camera);

  [[nodiscard]] glm::vec3 getForward() const { return forward_; }
  /// Of the near and far planes. The second may be infinite.
  [[nodiscard]] glm::dvec2 getDepths() const { return depths_; }
  /// A box around what lies between two depths, after a rotation.
  [[nodiscard]] Box getSlice(double from, double to, const glm::dmat3& rotation) const;
  /// Whether a body reaches so far past a side that its own box says little about what is seen of it.
  [[nodiscard]] bool isFarExceededBy(const Body& body) const;
  [[nodiscard]] Part clip(const Body& body) const;

 private:
  glm::dvec3 forward_;
  glm::dvec2 depths_;
  /// The four sides, and then the near plane.
  std::array<glm::dvec4, 5> planes_{};
  /// Each edge is at `origin + step * depth`.
  std::array<glm::dvec3, 4> origins_{};
  std::array<glm::dvec3, 4> steps_{};
};

}  // namespace marsh
