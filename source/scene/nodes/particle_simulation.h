#pragma once

#include <marshlight/scene/particle_system_node.h>

#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

#include "scene/lanes.h"

namespace marsh {

/// What holds a set of particles, wherever they are drawn.
class ParticleExtent {
 public:
  void add(const Particle& particle) {
    const Float4 place = {particle.position.x, particle.position.y, particle.position.z, particle.size};
    least_ = minLanes(least_, place);
    most_ = maxLanes(most_, place);
    squaredSpeed_ = std::max(squaredSpeed_, glm::dot(particle.velocity, particle.velocity));
  }

  [[nodiscard]] Box getCenters() const { return {{least_[0], least_[1], least_[2]}, {most_[0], most_[1], most_[2]}}; }
  [[nodiscard]] float getLargestSize() const { return std::max({0.0f, most_[3], -least_[3]}); }
  [[nodiscard]] float getLargestSpeed() const { return std::sqrt(squaredSpeed_); }

 private:
  /// Of the positions, and in the last lane of the sizes.
  Float4 least_ = splat(std::numeric_limits<float>::infinity());
  Float4 most_ = -least_;
  float squaredSpeed_ = 0.0f;
};

/// The lives of particles, in steps of one length. A `place` takes the emitter's space to that of the particles.
class ParticleSimulation {
 public:
  explicit ParticleSimulation(ParticleSystemOptions options);

  /// Those that the simulation uses.
  [[nodiscard]] ParticleSystemOptions getOptions() const {
    return {.emitter = emitter_,
            .affectors = affectors_,
            .seed = seed_,
            .maxParticles = maxParticles_,
            .stepsPerSecond = stepsPerSecond_};
  }
  [[nodiscard]] const ParticleEmitter& getEmitter() const { return emitter_; }
  void setEmitter(ParticleEmitter emitter);
  [[nodiscard]] bool isEmitting() const { return emitting_; }
  void setEmitting(bool emitting);
  [[nodiscard]] const std::vector<ParticleAffector>& getAffectors() const { return affectors_; }
  void setAffectors(std::vector<ParticleAffector> affectors);

  void burst(std::size_t count, const glm::mat4x3& place);
  /// The emitter has travelled evenly to `place`.
  void advance(double seconds, const glm::mat4x3& place);
  void restart();

  [[nodiscard]] std::span<const Particle> getParticles() const { return particles_; }
  [[nodiscard]] const ParticleExtent& getExtent() const { return extent_; }
  [[nodiscard]] double getTime() const { return std::max(step_ + pendingSteps_, 0.0) * stepSeconds_; }
  /// The seconds since the last whole step.
  [[nodiscard]] float getLag() const { return static_cast<float>(std::max(pendingSteps_, 0.0) * stepSeconds_); }

 private:
  void checkIdle() const;
  /// How many particles the steady rate has asked for by the end of a step, with the share of the next.
  [[nodiscard]] double countDue(double step) const;
  void changeRate();
  void skip(double steps);
  void moveAll();
  void move(std::span<Particle> particles, float seconds) const;
  void emitSteadily(const glm::mat4x3& from, const glm::mat4x3& to);
  void emit(std::uint64_t number, const glm::mat4x3& place, float age);

  ParticleEmitter emitter_;
  glm::vec3 direction_{0.0f};
  std::vector<ParticleAffector> affectors_;
  std::uint64_t seed_;
  std::size_t maxParticles_;
  int stepsPerSecond_;
  double stepSeconds_;
  bool emitting_ = true;
  /// The user's shape or affectors may be running.
  bool busy_ = false;

  std::vector<Particle> particles_;
  ParticleExtent extent_;
  float longestLifetime_ = 0.0f;
  /// A whole number.
  double step_ = 0.0;
  double pendingSteps_ = 0.0;
  /// Births are counted from the last change of rate, and not summed step by step, so that a skip gives the same.
  double stepOfRateChange_ = 0.0;
  double dueAtRateChange_ = 0.0;
  std::uint64_t burstCount_ = 0;
  /// Where the emitter was at the last whole step.
  std::optional<glm::mat4x3> lastPlace_;
};

}  // namespace marsh
