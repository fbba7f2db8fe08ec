#pragma once

#include <glm/geometric.hpp>

#include <algorithm>
#include <array>
#include <span>

namespace marsh::collision {

/// The most surfaces that turn one motion aside.
inline constexpr std::size_t kMaxSlides = 16;

/// The unit normals of the surfaces that something touches at once.
class Planes {
 public:
  void add(const glm::dvec3& normal) { normals_.at(count_++) = normal; }
  void clear() { count_ = 0; }
  [[nodiscard]] std::span<const glm::dvec3> getNormals() const { return {normals_.data(), count_}; }

  /// The motion nearest to `wanted` that goes into none of them. It never runs against `wanted`, so nothing jitters.
  [[nodiscard]] glm::dvec3 clip(const glm::dvec3& wanted) const {
    const double tolerance = 1e-12 * glm::length(wanted);
    glm::dvec3 best(0.0);
    const auto consider = [&](const glm::dvec3& motion) {
      const auto allows = [&](const glm::dvec3& normal) { return glm::dot(motion, normal) >= -tolerance; };
      if (glm::dot(motion, motion) > glm::dot(best, best) && std::ranges::all_of(getNormals(), allows)) best = motion;
    };
    consider(wanted);
    for (std::size_t first = 0; first < count_; ++first) {
      consider(wanted - normals_[first] * glm::dot(wanted, normals_[first]));
      for (std::size_t second = 0; second < first; ++second) {
        const glm::dvec3 crease = glm::cross(normals_[first], normals_[second]);
        if (const double square = glm::dot(crease, crease); square > 0.0) {
          consider(crease * (glm::dot(wanted, crease) / square));
        }
      }
    }
    return glm::length(best) > 1e3 * tolerance ? best : glm::dvec3(0.0);
  }

 private:
  std::array<glm::dvec3, kMaxSlides> normals_;
  std::size_t count_ = 0;
};

}  // namespace marsh::collision
