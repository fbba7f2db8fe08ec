#include "scene/collision/walker.h"

#include <numbers>

#include "core/finite.h"
#include "scene/collision/escape.h"
#include "scene/collision/planes.h"

namespace marsh::collision {
namespace {

/// A move goes in pieces of this share of the least radius, so its path does not depend on how time is cut into frames.
constexpr double kPiece = 0.25;
/// After this many, each piece is longer than the last, so that any move takes a bounded time.
constexpr int kEvenPieces = 1024;
constexpr double kPieceGrowth = 1.25;
/// In radii: a shorter motion is none.
constexpr double kStill = 1e-9;

}  // namespace

void checkCollider(const char* call, const Collider& collider) {
  const glm::vec3& radii = collider.radii;
  if (!isFinite(radii) || std::min({radii.x, radii.y, radii.z}) <= 0.0f) {
    fail("{}: the radii must be finite and above 0, not ({}, {}, {})", call, radii.x, radii.y, radii.z);
  }
  if (!std::isfinite(collider.stepHeight) || collider.stepHeight < 0.0f) {
    fail("{}: stepHeight must be finite and not negative, not {}", call, collider.stepHeight);
  }
  if (!(collider.maxSlope >= 0.0f && collider.maxSlope <= std::numbers::pi_v<float> / 2.0f)) {
    fail("{}: maxSlope must be from 0 to pi/2 radians, not {}", call, collider.maxSlope);
  }
}

Walker::Walker(Surroundings& surroundings, const Collider& collider, const glm::dvec3& center, const glm::dvec3& down)
    : surroundings_(surroundings),
      flies_(down == glm::dvec3(0.0)),
      up_(flies_ ? glm::dvec3(0.0, 1.0, 0.0) : -glm::normalize(down)),
      halfHeight_(glm::length(up_ * surroundings.getRadii())),
      tolerance_(halfHeight_ * 1e-3 + glm::dot(glm::abs(center), glm::abs(up_)) * 0x1p-23),
      stepHeight_(collider.stepHeight),
      // A floor is always ground, and a wall never.
      slopeCosine_(std::cos(std::clamp<double>(collider.maxSlope, 0.01, 1.55))),
      slopeTangent_(std::sqrt(1.0 - slopeCosine_ * slopeCosine_) / slopeCosine_),
      place_{center} {}

void Walker::ride(const Node& ground, const glm::dvec3& motion) {
  slide(motion, Slide::Freely, &ground);
}

void Walker::escape(bool mayBeBuried) {
  if (mayBeBuried) place_.center = leaveSolids(surroundings_, place_.center, up_);
  place_.center = leaveTriangles(surroundings_, place_.center);
}

double Walker::move(const glm::dvec3& motion, double speed, double gravity, double seconds) {
  if (!flies_ && speed <= 0.0 && land(tolerance_)) speed = 0.0;
  const glm::dvec3& radii = surroundings_.getRadii();
  const double mostTravel = glm::length(motion) + (std::abs(speed) + gravity * seconds) * seconds;
  double share = std::min({radii.x, radii.y, radii.z}) * kPiece / mostTravel;
  double left = 1.0;
  for (int piece = 0; left > 0.0; ++piece) {
    share = std::min(piece < kEvenPieces ? share : share * kPieceGrowth, left);
    left -= share;
    const double time = seconds * share;
    const glm::dvec3 wanted = motion * share + up_ * ((speed - gravity * time / 2.0) * time);
    const glm::dvec3 before = place_.center;
    speed -= gravity * time;
    if (flies_) {
      slide(wanted, Slide::Freely);
    } else if (walk(wanted)) {
      speed = std::min(speed, 0.0);
    }
    if (place_.ground) speed = 0.0;
    // At rest, the other pieces would fare no better.
    if ((flies_ || place_.ground) && glm::length((place_.center - before) / radii) < kStill) break;
  }
  return speed;
}

bool Walker::walk(const glm::dvec3& motion) {
  const Place start = place_;
  const glm::dvec3 across = flatten(motion);
  const double rise = glm::dot(motion, up_);
  const bool keepsFooting = start.ground && rise <= tolerance_;
  place_.ground.reset();
  const bool blocked = slide(across, Slide::Across);
  if (keepsFooting) {
    if (blocked && stepUp(start, across)) return false;
    if (place_.center == start.center) place_.ground = start.ground;
    if (place_.ground || stepDown(start, across)) return false;
  }
  const glm::dvec3 before = place_.center;
  const bool stopped = slide(up_ * rise, rise > 0.0 ? Slide::Freely : Slide::Down);
  return stopped && rise > 0.0 && glm::dot(place_.center - before, up_) < rise / 2.0;
}

// Tries the same way again by rising, crossing and landing, and keeps that if it gets further.
bool Walker::stepUp(const Place& start, const glm::dvec3& across) {
  if (stepHeight_ == 0.0) return false;
  const Place blocked = place_;
  place_.center = start.center;
  const glm::dvec3 lift = up_ * (stepHeight_ + tolerance_);
  const std::optional<Impact> ceiling = surroundings_.sweep(place_.center, lift);
  place_.center += lift * (ceiling ? ceiling->distance : 1.0);
  const bool stillBlocked = slide(across, Slide::Across);
  const auto getsFurther = [&] {
    return glm::dot(place_.center - blocked.center, across) > 1e-4 * glm::dot(across, across);
  };
  if (getsFurther() && land(glm::dot(place_.center - start.center, up_) + tolerance_) && getsFurther() &&
      glm::dot(place_.ground->point - start.ground->point, up_) <= stepHeight_ + tolerance_) {
    // A step that it has taken was no obstacle.
    place_.obstacleCount = stillBlocked ? blocked.obstacleCount : start.obstacleCount;
    return true;
  }
  place_ = blocked;
  return false;
}

bool Walker::stepDown(const Place& start, const glm::dvec3& across) {
  const Place aloft = place_;
  const double slope = glm::length(across) * slopeTangent_ + tolerance_;
  if (!land(std::max(glm::dot(place_.center - start.center, up_), 0.0) + slope + stepHeight_)) return false;
  // If it would slip back, it would climb and slip over and over.
  if (glm::dot(place_.center - start.center, across) < 0.0) {
    place_.center = start.center;
    place_.ground = start.ground;
  }
  // On an edge its lowest point is already below the ledge, so a step is measured between the points of contact.
  if (glm::dot(start.center - place_.center, up_) <= slope ||
      glm::dot(start.ground->point - place_.ground->point, up_) <= slope + stepHeight_) {
    return true;
  }
  place_ = aloft;
  return false;
}

bool Walker::land(double distance) {
  const Place before = place_;
  slide(up_ * -distance, Slide::Down);
  if (!place_.ground) place_.center = before.center;
  place_.obstacleCount = before.obstacleCount;
  return place_.ground.has_value();
}

// Its round underside meets a step at a steep angle, so that alone cannot tell a step from a slope.
bool Walker::canStandOn(const Impact& impact) {
  const double cosine = glm::dot(impact.normal, up_);
  if (cosine >= slopeCosine_) return true;
  const glm::dvec3 offset = impact.point - place_.center;
  const double headroom = stepHeight_ + tolerance_ - (glm::dot(offset, up_) + halfHeight_);
  if (cosine < 1e-4 || headroom < 0.0) return false;
  if (surroundings_.isOnLevelFace(impact.point, up_, slopeCosine_)) return true;
  // A rounded or thin step has no level edge, but it ends within the height of a step.
  const glm::dvec3 onwards = -glm::normalize(flatten(impact.normal));
  const double back = std::max(glm::dot(offset, onwards), 0.0);
  return stepHeight_ > 0.0 && !surroundings_.cast(impact.point + up_ * (headroom + tolerance_) - onwards * back,
                                                  onwards, back + (headroom + tolerance_) / slopeTangent_);
}

bool Walker::slide(const glm::dvec3& wanted, Slide how, const Node* except) {
  const glm::dvec3& radii = surroundings_.getRadii();
  Planes walls;
  Planes ramps;
  std::optional<Impact> impact;
  bool blocked = false;
  double left = 1.0;
  for (std::size_t turn = 0; turn < kMaxSlides; ++turn) {
    glm::dvec3 way = walls.clip(wanted);
    // Steep surfaces hold it up where they meet in a gentle groove or a pit.
    if (how == Slide::Down && impact && -glm::dot(way, up_) <= slopeTangent_ * glm::length(flatten(way)) * 0.999) {
      place_.ground = impact;
      break;
    }
    // Climbing keeps the speed and the heading over the ground.
    glm::dvec3 ramp = up_;
    for (const glm::dvec3& normal : ramps.getNormals()) {
      if (glm::dot(way, normal) >= 0.0) continue;
      way -= up_ * (glm::dot(way, normal) / glm::dot(up_, normal));
      ramp = normal;
    }
    const glm::dvec3 motion = way * left;
    const double length = glm::length(motion / radii);
    if (length < kStill) break;
    impact = surroundings_.sweep(place_.center, motion, except);
    place_.center += motion * (impact ? impact->distance : 1.0);
    if (!impact) break;
    if (how == Slide::Down && canStandOn(*impact)) {
      place_.ground = impact;
      break;
    }
    left *= 1.0 - impact->distance;
    if (length * impact->distance > 1e-6) {
      walls.clear();
      ramps.clear();
    }
    const double cosine = glm::dot(impact->normal, up_);
    if (how == Slide::Across && cosine >= slopeCosine_) {
      ramps.add(impact->normal);
      continue;
    }
    blocked = true;
    noteObstacle(*impact);
    // Under an overhang, the wall stands where that meets the ramp.
    const glm::dvec3 wall = how == Slide::Across
                                ? flatten(impact->normal - ramp * (std::min(cosine, 0.0) / glm::dot(ramp, up_)))
                                : impact->normal;
    if (glm::length(wall) < kStill) break;
    walls.add(glm::normalize(wall));
  }
  return blocked;
}

void Walker::noteObstacle(const Impact& impact) {
  const bool known = std::ranges::find(getObstacles(), impact.node, &Impact::node) != getObstacles().end();
  if (!known && place_.obstacleCount < obstacles_.size()) obstacles_[place_.obstacleCount++] = impact;
}

}  // namespace marsh::collision
