#include "scene/nodes/particle_simulation.h"

#include <algorithm>
#include <numbers>

#include "core/scope_exit.h"
#include "scene/nodes/node_checks.h"
#include "scene/nodes/sprites.h"

namespace marsh {
namespace {

/// This many particles stay in the first-level cache while each affector runs over them.
constexpr std::size_t kBlockLength = 256;
constexpr int kMaxStepsPerSecond = 10'000;
constexpr double kLongestSimulatedSeconds = 600.0;
constexpr float kMaxRate = 1e9f;
/// Frame times are rounded, so a step that is all but complete counts.
constexpr double kStepTolerance = 1e-3;

void check(const ParticleEmitter& emitter) {
  if (!(emitter.rate >= 0.0f && emitter.rate <= kMaxRate)) {
    fail("ParticleEmitter: the rate must be from 0 to {}, not {}", kMaxRate, emitter.rate);
  }
  checkPositive("ParticleEmitter: the length of the direction", glm::length(emitter.direction));
  if (!(emitter.spread >= 0.0f && emitter.spread <= std::numbers::pi_v<float>)) {
    fail("ParticleEmitter: the spread must be from 0 to pi radians, not {}", emitter.spread);
  }
  checkRange("ParticleEmitter: the speed", emitter.speed);
  checkNotNegativeRange("ParticleEmitter: the lifetime", emitter.lifetime);
  checkNotNegativeRange("ParticleEmitter: the size", emitter.size);
  checkRange("ParticleEmitter: the roll", emitter.roll);
  checkRange("ParticleEmitter: the spin", emitter.spin);
  checkFiniteColor("ParticleEmitter: the colour", emitter.color);
  checkFiniteColor("ParticleEmitter: the second colour", emitter.secondColor.value_or(emitter.color));
}

bool isAlive(const Particle& particle) {
  return particle.age < particle.lifetime && isFinite(particle.position);
}

/// Exactly `from` if both are the same.
glm::mat4x3 blend(const glm::mat4x3& from, const glm::mat4x3& to, double share) {
  return from + (to - from) * static_cast<float>(share);
}

}  // namespace

ParticleSimulation::ParticleSimulation(ParticleSystemOptions options)
    : seed_(options.seed),
      maxParticles_(options.maxParticles),
      stepsPerSecond_(options.stepsPerSecond),
      stepSeconds_(1.0 / std::max(options.stepsPerSecond, 1)) {
  if (stepsPerSecond_ < 1 || stepsPerSecond_ > kMaxStepsPerSecond) {
    fail("ParticleSystemNode: the steps in a second must be from 1 to {}, not {}", kMaxStepsPerSecond, stepsPerSecond_);
  }
  if (maxParticles_ > kMaxParticles) {
    fail("ParticleSystemNode: maxParticles must be at most {}, not {}", kMaxParticles, maxParticles_);
  }
  setEmitter(std::move(options.emitter));
  setAffectors(std::move(options.affectors));
}

void ParticleSimulation::checkIdle() const {
  if (busy_) fail("ParticleSystemNode: a shape or an affector may not change its own system");
}

void ParticleSimulation::setEmitter(ParticleEmitter emitter) {
  checkIdle();
  check(emitter);
  if (emitter.rate != emitter_.rate) changeRate();
  emitter_ = std::move(emitter);
  direction_ = glm::normalize(emitter_.direction);
}

void ParticleSimulation::setEmitting(bool emitting) {
  checkIdle();
  if (emitting == emitting_) return;
  changeRate();
  emitting_ = emitting;
  // It starts where it is, with no trail from where it was.
  lastPlace_.reset();
}

void ParticleSimulation::setAffectors(std::vector<ParticleAffector> affectors) {
  checkIdle();
  if (std::ranges::any_of(affectors, std::logical_not{})) fail("ParticleSystemNode: an affector is empty");
  affectors_ = std::move(affectors);
}

void ParticleSimulation::restart() {
  checkIdle();
  particles_.clear();
  extent_ = {};
  longestLifetime_ = 0.0f;
  step_ = pendingSteps_ = stepOfRateChange_ = dueAtRateChange_ = 0.0;
  burstCount_ = 0;
  lastPlace_.reset();
}

double ParticleSimulation::countDue(double step) const {
  return dueAtRateChange_ + (emitting_ ? (step - stepOfRateChange_) * emitter_.rate / stepsPerSecond_ : 0.0);
}

void ParticleSimulation::changeRate() {
  dueAtRateChange_ = countDue(step_);
  stepOfRateChange_ = step_;
}

void ParticleSimulation::burst(std::size_t count, const glm::mat4x3& place) {
  checkIdle();
  busy_ = true;
  const ScopeExit done([this] { busy_ = false; });
  // These count down from the top, so that they leave the steady particles as they are.
  for (count = std::min(count, maxParticles_ - particles_.size()); count > 0; --count)
    emit(~burstCount_++, place, 0.0f);
}

void ParticleSimulation::advance(double seconds, const glm::mat4x3& place) {
  checkIdle();
  busy_ = true;
  const ScopeExit done([this] { busy_ = false; });
  const glm::mat4x3 start = lastPlace_.value_or(place);
  const double total = pendingSteps_ + seconds * stepsPerSecond_;
  const double steps = std::floor(total + kStepTolerance);
  pendingSteps_ = total - steps;
  lastPlace_ = start;

  // What is born before the last lifetime is gone by the end.
  const double horizon = std::min<double>(std::max(emitter_.lifetime.max, longestLifetime_), kLongestSimulatedSeconds);
  const int simulated = static_cast<int>(std::min(steps, std::ceil(horizon * stepsPerSecond_) + 1.0));
  const double skipped = steps - simulated;
  if (skipped > 0.0) skip(skipped);
  const auto placeAt = [&](int step) { return blend(start, place, std::min((skipped + step) / total, 1.0)); };
  for (int step = 0; step < simulated; ++step) {
    moveAll();
    lastPlace_ = placeAt(step + 1);
    step_ += 1.0;
    emitSteadily(placeAt(step), *lastPlace_);
  }
}

void ParticleSimulation::skip(double steps) {
  for (Particle& particle : particles_) particle.age += static_cast<float>(steps * stepSeconds_);
  step_ += steps;
  // Beyond this, a double could no longer count single steps or births.
  if (std::max(step_, countDue(step_)) > 0x1p50) step_ = stepOfRateChange_ = dueAtRateChange_ = 0.0;
}

void ParticleSimulation::moveAll() {
  ParticleExtent extent;
  std::size_t kept = 0;
  std::size_t first = 0;
  // If an affector throws, the particles that it has not reached stay.
  const ScopeExit closeGap([&] {
    particles_.erase(particles_.begin() + static_cast<std::ptrdiff_t>(kept),
                     particles_.begin() + static_cast<std::ptrdiff_t>(first));
  });
  while (first < particles_.size()) {
    const auto block = std::span(particles_).subspan(first, std::min(kBlockLength, particles_.size() - first));
    move(block, static_cast<float>(stepSeconds_));
    for (const Particle& particle : block) {
      if (!isAlive(particle)) continue;
      extent.add(particle);
      particles_[kept++] = particle;
    }
    first += block.size();
  }
  extent_ = extent;
}

// Half the way before the forces and half after them: that is exact under gravity, and keeps orbits from growing.
void ParticleSimulation::move(std::span<Particle> particles, float seconds) const {
  const float half = seconds / 2.0f;
  for (Particle& particle : particles) {
    particle.position += particle.velocity * half;
    particle.age += seconds;
  }
  for (const ParticleAffector& affector : affectors_) affector(particles, seconds);
  for (Particle& particle : particles) {
    particle.position += particle.velocity * half;
    particle.roll += particle.spin * seconds;
  }
}

// Each particle is born at its own moment within the step, so that a stream shows no clumps.
void ParticleSimulation::emitSteadily(const glm::mat4x3& from, const glm::mat4x3& to) {
  const double before = countDue(step_ - 1.0);
  const double after = countDue(step_);
  const auto first = static_cast<std::uint64_t>(std::ceil(before));
  const std::uint64_t end =
      std::min<std::uint64_t>(static_cast<std::uint64_t>(std::ceil(after)), first + maxParticles_ - particles_.size());
  for (std::uint64_t number = first; number < end; ++number) {
    const double share = (static_cast<double>(number) - before) / (after - before);
    emit(number, blend(from, to, share), static_cast<float>((1.0 - share) * stepSeconds_));
  }
}

void ParticleSimulation::emit(std::uint64_t number, const glm::mat4x3& place, float age) {
  ParticleRandom random(seed_, number);
  Particle particle;
  const float speed = random.between(emitter_.speed);
  particle.velocity = random.nextDirection(direction_, emitter_.spread) * speed;
  particle.lifetime = random.between(emitter_.lifetime);
  particle.size = random.between(emitter_.size);
  particle.roll = random.between(emitter_.roll);
  particle.spin = random.between(emitter_.spin);
  particle.color = emitter_.color + (emitter_.secondColor.value_or(emitter_.color) - emitter_.color) * random.next();
  if (emitter_.shape) emitter_.shape(particle, random);

  particle.position = place * glm::vec4(particle.position, 1.0f);
  particle.velocity = place * glm::vec4(particle.velocity, 0.0f);
  particle.size *= getMeanScale(place);
  particle.startSize = particle.size;
  particle.startColor = particle.color;
  move({&particle, 1}, age);
  if (!isAlive(particle)) return;
  longestLifetime_ = std::max(longestLifetime_, particle.lifetime);
  extent_.add(particle);
  particles_.push_back(particle);
}

}  // namespace marsh
