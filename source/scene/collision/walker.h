#pragma once

#include <array>
#include <span>

#include "scene/collision/surroundings.h"

namespace marsh::collision {

/// Throws Error if a value is outside its range.
void checkCollider(const char* call, const Collider& collider);

/// Moves one ellipsoid through its surroundings.
class Walker {
 public:
  /// `down` may have any length. With none the ellipsoid flies.
  Walker(Surroundings& surroundings, const Collider& collider, const glm::dvec3& center, const glm::dvec3& down);

  /// Follows ground that has moved by `motion`, and may now be inside it.
  void ride(const Node& ground, const glm::dvec3& motion);
  /// Gets out of the triangles that cut it. With `mayBeBuried`, out of a solid that is all around it too.
  void escape(bool mayBeBuried);
  /// Goes by `motion`, evenly over `seconds`. Meanwhile it rises at `speed`, which `gravity` lessens. Returns the
  /// speed.
  double move(const glm::dvec3& motion, double speed = 0.0, double gravity = 0.0, double seconds = 0.0);

  [[nodiscard]] const glm::dvec3& getCenter() const { return place_.center; }
  [[nodiscard]] const std::optional<Impact>& getGround() const { return place_.ground; }
  /// The first impact with each node that was in the way, up to a limit.
  [[nodiscard]] std::span<const Impact> getObstacles() const { return {obstacles_.data(), place_.obstacleCount}; }

 private:
  enum class Slide : std::uint8_t {
    Freely,
    /// Level, but for climbing ground. All that is steeper acts as an upright wall.
    Across,
    /// Until it stands on something.
    Down,
  };

  /// All that a trial changes.
  struct Place {
    glm::dvec3 center{0.0};
    std::optional<Impact> ground{};
    std::size_t obstacleCount = 0;
  };

  /// Returns whether an obstacle was in the way.
  bool slide(const glm::dvec3& wanted, Slide how, const Node* except = nullptr);
  void noteObstacle(const Impact& impact);
  [[nodiscard]] bool canStandOn(const Impact& impact);
  /// Lands on ground within `distance` below, or else stays where it is and returns false.
  bool land(double distance);
  /// Returns whether something overhead stopped it.
  bool walk(const glm::dvec3& motion);
  bool stepUp(const Place& start, const glm::dvec3& across);
  bool stepDown(const Place& start, const glm::dvec3& across);
  [[nodiscard]] glm::dvec3 flatten(const glm::dvec3& vector) const { return vector - up_ * glm::dot(vector, up_); }

  Surroundings& surroundings_;
  bool flies_;
  glm::dvec3 up_;
  /// From the centre to the lowest point.
  double halfHeight_;
  /// Heights that differ by less count as equal.
  double tolerance_;
  double stepHeight_;
  double slopeCosine_;
  double slopeTangent_;
  Place place_;
  std::array<Impact, 16> obstacles_;
};

}  // namespace marsh::collision
