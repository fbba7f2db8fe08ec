#pragma once

#include <marshlight/assets/node_options.h>
#include <marshlight/video/mesh.h>

#include <cstdint>
#include <functional>
#include <numbers>
#include <span>
#include <vector>

// What a `ParticleSystemNode` is put together from. Each function here throws `Error` for a value that is not finite,
// and for a length, time or strength that is negative.

namespace marsh {

struct Particle {
  glm::vec3 position{0.0f};
  /// The side of its square.
  float size = 0.1f;
  glm::vec3 velocity{0.0f};
  /// Radians counter-clockwise on the screen.
  float roll = 0.0f;
  /// Multiplies the material's base colour, in linear light.
  glm::vec4 color{1.0f};
  /// Its colour and size at birth, which the system fills in.
  glm::vec4 startColor{1.0f};
  float startSize = 0.1f;
  /// Radians of roll in a second.
  float spin = 0.0f;
  /// Seconds. A particle ends when its age reaches its lifetime, or its position is not finite.
  float age = 0.0f;
  float lifetime = 1.0f;
};

/// Random numbers for one particle. They follow from the system's seed and the particle's number alone.
class ParticleRandom {
 public:
  explicit ParticleRandom(std::uint64_t seed, std::uint64_t number = 0);

  /// From 0 up to, but never, 1.
  float next();
  float between(ValueRange range) { return range.min + (range.max - range.min) * next(); }
  /// A unit vector at most `spread` radians from `axis`, which is a unit vector too.
  glm::vec3 nextDirection(const glm::vec3& axis = {0.0f, 1.0f, 0.0f}, float spread = std::numbers::pi_v<float>);

 private:
  std::uint64_t state_;
};

// Shapes are centred on the origin around the Y axis, and are filled evenly. `outwardSpeed` adds to a particle's
// velocity, away from the centre, the axis or the surface; it may be negative.

EmitterShape emitFromBox(const glm::vec3& size);
/// Between the two radii: equal ones give the surface alone.
EmitterShape emitFromSphere(ValueRange radius, float outwardSpeed = 0.0f);
/// A ring in the XZ plane, or from a radius of 0 a disc.
EmitterShape emitFromRing(ValueRange radius, float outwardSpeed = 0.0f);
EmitterShape emitFromCylinder(ValueRange radius, float height, float outwardSpeed = 0.0f);
/// From the triangles by their area, or from the vertices if they have none. It follows `Mesh::update`. Throws `Error`
/// if `mesh` is null.
EmitterShape emitFromMesh(Ref<Mesh> mesh, float outwardSpeed = 0.0f);

/// Changes some of a system's particles over a step of `seconds`, which their ages already include. The system itself
/// moves and rolls them. Vectors are in the space that the particles live in. It may not change its own system.
using ParticleAffector = std::function<void(std::span<Particle> particles, float seconds)>;

ParticleAffector createGravityAffector(const glm::vec3& acceleration = {0.0f, -9.81f, 0.0f});
/// The difference between a particle's velocity and `wind` shrinks as exp(-strength * seconds).
ParticleAffector createDragAffector(float strength, const glm::vec3& wind = glm::vec3(0.0f));
/// Pulls towards `point`, equally at any distance. A negative `acceleration` pushes away.
ParticleAffector createAttractionAffector(const glm::vec3& point, float acceleration);
/// Swirls particles and their velocities around `pivot`, counter-clockwise about `angularVelocity`, whose length is
/// radians in a second.
ParticleAffector createRotationAffector(const glm::vec3& angularVelocity, const glm::vec3& pivot = glm::vec3(0.0f));
/// Sets the colour to the start colour times `colors`, which are spread evenly from birth to death. There must be one.
ParticleAffector createColorAffector(std::vector<glm::vec4> colors);
/// Likewise for the size.
ParticleAffector createSizeAffector(std::vector<float> factors);
/// Sets alpha alone: it rises from 0 over the first `fadeIn` seconds, and falls to 0 over the last `fadeOut`.
ParticleAffector createFadeAffector(float fadeIn, float fadeOut);

}  // namespace marsh
