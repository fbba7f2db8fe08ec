#pragma once

#include "assets/irrlicht/scene_parts.h"

namespace marsh::irrlicht {

/// A way through space, as a cubic spline.
struct Path {
  struct Key {
    double time = 0.0;
    glm::vec3 velocityBefore{0.0f};
    glm::vec3 point{0.0f};
    glm::vec3 velocityAfter{0.0f};
  };

  /// Once round `center + first * cos(angle) + second * sin(angle)`, at `speed` radians in a second.
  static Path makeCircle(const glm::vec3& center, const glm::vec3& first, const glm::vec3& second, double speed);

  /// Of the first `width` coordinates.
  [[nodiscard]] ModelData::Channel toChannel(std::size_t node, ModelData::Channel::Property property, int width) const;

  /// There is at least one, and the first is at the time 0.
  std::vector<Key> keys{};
  bool loops = false;
};

/// What all the animators of a node do together.
struct Motion {
  /// Warns of the animators that are left out.
  Motion(const std::vector<Attributes>& animators, LoadContext& context);

  std::optional<Path> path;
  /// How fast each Euler angle grows, in degrees a second.
  glm::dvec3 spin{0.0};
};

/// Irrlicht's Euler angles in degrees, as a rotation in our space.
glm::quat toRotation(const glm::vec3& angles);

/// Adds `node` with these Euler angles and this motion. Returns the node for its contents and children, which is a
/// descendant if several angles change, since each has a period of its own.
std::size_t addMovingNode(SceneParts& parts, ModelData::Node node, const glm::vec3& angles, const Motion& motion);

/// Adds `node` so that it faces `target` from all along its path. Both vectors are in the scene's space.
std::size_t addWatchingNode(SceneParts& parts, ModelData::Node node, const glm::vec3& target, const glm::vec3& up,
                            const Motion& motion);

}  // namespace marsh::irrlicht
