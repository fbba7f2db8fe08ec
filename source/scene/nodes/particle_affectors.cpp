#include <marshlight/scene/particles.h>

#include <glm/gtc/quaternion.hpp>

#include <algorithm>

#include "scene/nodes/described_particles.h"
#include "scene/nodes/node_checks.h"

namespace marsh {
namespace {

using AffectorKind = SpecialNode::Affector::Kind;

/// Values that are spread evenly over a particle's life.
template <class Value>
class LifeCurve {
 public:
  /// There is at least one value.
  explicit LifeCurve(std::vector<Value> values)
      : last_(static_cast<float>(values.size() - 1)), values_(std::move(values)) {
    // Every place then has a value after it.
    values_.push_back(values_.back());
  }

  [[nodiscard]] Value at(const Particle& particle) const {
    const float share = particle.age / particle.lifetime;
    const float place = (share > 0.0f ? std::min(share, 1.0f) : 0.0f) * last_;
    const int before = static_cast<int>(place);
    return values_[before] + (values_[before + 1] - values_[before]) * (place - static_cast<float>(before));
  }

 private:
  float last_;
  std::vector<Value> values_;
};

void checkCurveLength(const char* call, std::size_t length) {
  constexpr std::size_t kLongest = 1'000'000;
  if (length < 1 || length > kLongest) fail("{}: there must be from 1 to {} values, not {}", call, kLongest, length);
}

}  // namespace

ParticleAffector createGravityAffector(const glm::vec3& acceleration) {
  checkFinite("createGravityAffector: the acceleration", acceleration);
  auto affect = [=](std::span<Particle> particles, float seconds) {
    const glm::vec3 gain = acceleration * seconds;
    for (Particle& particle : particles) particle.velocity += gain;
  };
  return DescribedAffector{{.kind = AffectorKind::Gravity, .vector = acceleration}, affect};
}

ParticleAffector createDragAffector(float strength, const glm::vec3& wind) {
  checkNotNegative("createDragAffector: the strength", strength);
  checkFinite("createDragAffector: the wind", wind);
  auto affect = [=](std::span<Particle> particles, float seconds) {
    const float kept = std::exp(-strength * seconds);
    const glm::vec3 gain = wind * (1.0f - kept);
    for (Particle& particle : particles) particle.velocity = particle.velocity * kept + gain;
  };
  return DescribedAffector{{.kind = AffectorKind::Drag, .vector = wind, .strength = strength}, affect};
}

ParticleAffector createAttractionAffector(const glm::vec3& point, float acceleration) {
  checkFinite("createAttractionAffector: the point", point);
  checkFiniteNumber("createAttractionAffector: the acceleration", acceleration);
  auto affect = [=](std::span<Particle> particles, float seconds) {
    for (Particle& particle : particles) {
      const glm::vec3 way = point - particle.position;
      particle.velocity += way * (acceleration * seconds / std::max(glm::length(way), 1e-12f));
    }
  };
  return DescribedAffector{{.kind = AffectorKind::Attraction, .point = point, .strength = acceleration}, affect};
}

ParticleAffector createRotationAffector(const glm::vec3& angularVelocity, const glm::vec3& pivot) {
  checkFinite("createRotationAffector: the angular velocity", angularVelocity);
  checkFinite("createRotationAffector: the pivot", pivot);
  const float speed = glm::length(angularVelocity);
  const glm::vec3 axis = speed > 0.0f ? angularVelocity / speed : glm::vec3(0.0f);
  auto affect = [=](std::span<Particle> particles, float seconds) {
    const glm::mat3 turn = glm::mat3_cast(glm::angleAxis(speed * seconds, axis));
    for (Particle& particle : particles) {
      particle.position = pivot + turn * (particle.position - pivot);
      particle.velocity = turn * particle.velocity;
    }
  };
  return DescribedAffector{{.kind = AffectorKind::Rotation, .vector = angularVelocity, .point = pivot}, affect};
}

ParticleAffector createColorAffector(std::vector<glm::vec4> colors) {
  checkCurveLength("createColorAffector", colors.size());
  for (const glm::vec4& color : colors) checkFiniteColor("createColorAffector: each colour", color);
  auto affect = [curve = LifeCurve(colors)](std::span<Particle> particles, float /*seconds*/) {
    for (Particle& particle : particles) particle.color = particle.startColor * curve.at(particle);
  };
  return DescribedAffector{{.kind = AffectorKind::Color, .colors = std::move(colors)}, std::move(affect)};
}

ParticleAffector createSizeAffector(std::vector<float> factors) {
  checkCurveLength("createSizeAffector", factors.size());
  for (const float factor : factors) checkNotNegative("createSizeAffector: each factor", factor);
  auto affect = [curve = LifeCurve(factors)](std::span<Particle> particles, float /*seconds*/) {
    for (Particle& particle : particles) particle.size = particle.startSize * curve.at(particle);
  };
  return DescribedAffector{{.kind = AffectorKind::Size, .factors = std::move(factors)}, std::move(affect)};
}

ParticleAffector createFadeAffector(float fadeIn, float fadeOut) {
  for (const float time : {fadeIn, fadeOut}) checkNotNegative("createFadeAffector: each time", time);
  auto affect = [=](std::span<Particle> particles, float /*seconds*/) {
    const auto ramp = [](float time, float length) { return time < length ? time / length : 1.0f; };
    for (Particle& particle : particles) {
      const float timeLeft = std::max(particle.lifetime - particle.age, 0.0f);
      particle.color.a = particle.startColor.a * std::min(ramp(particle.age, fadeIn), ramp(timeLeft, fadeOut));
    }
  };
  return DescribedAffector{{.kind = AffectorKind::Fade, .fadeIn = fadeIn, .fadeOut = fadeOut}, affect};
}

}  // namespace marsh
