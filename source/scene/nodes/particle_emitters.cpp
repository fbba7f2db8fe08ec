#include <marshlight/scene/particles.h>

#include <algorithm>
#include <array>
#include <numbers>

#include "scene/nodes/described_particles.h"
#include "scene/nodes/node_checks.h"

namespace marsh {
namespace {

using ShapeKind = SpecialNode::Shape::Kind;

constexpr std::uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;

/// The output function of SplitMix64.
std::uint64_t scramble(std::uint64_t bits) {
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  return bits ^ bits >> 31;
}

glm::vec2 nextOnCircle(ParticleRandom& random) {
  const float angle = random.next() * 2.0f * std::numbers::pi_v<float>;
  return {std::cos(angle), std::sin(angle)};
}

/// The inner radius as a share of the outer. Powers of the radii themselves could overflow.
float getHollowness(ValueRange radius) {
  return radius.max > 0.0f ? radius.min / radius.max : 0.0f;
}

EmitterShape emitFromTube(ValueRange radius, float height, float outwardSpeed) {
  const float hollow = getHollowness(radius);
  auto place = [=](Particle& particle, ParticleRandom& random) {
    const glm::vec2 turn = nextOnCircle(random);
    const glm::vec3 outward(turn.x, 0.0f, turn.y);
    particle.position = outward * (radius.max * std::sqrt(random.between({hollow * hollow, 1.0f})));
    particle.position.y = (random.next() - 0.5f) * height;
    particle.velocity += outward * outwardSpeed;
  };
  return DescribedShape{{.kind = ShapeKind::Cylinder, .radius = radius, .height = height, .outwardSpeed = outwardSpeed},
                        place};
}

class MeshShape {
 public:
  MeshShape(Ref<Mesh> mesh, float outwardSpeed) : mesh_(std::move(mesh)), outwardSpeed_(outwardSpeed) { measure(); }

  void operator()(Particle& particle, ParticleRandom& random) {
    if (revision_ != mesh_->getRevision()) measure();
    const MeshData& data = mesh_->getData();
    // One number has too few bits for a large mesh.
    const double coarse = random.next();
    const double share = coarse + random.next() * 0x1p-24;
    if (!areaUpTo_.empty() && areaUpTo_.back() > 0.0) {
      const auto after = std::ranges::upper_bound(areaUpTo_, share * areaUpTo_.back());
      const auto [corner, side, otherSide] = getTriangle(after - areaUpTo_.begin());
      const float out = std::sqrt(random.next());
      const float across = random.next();
      particle.position = corner + (side * (1.0f - across) + otherSide * across) * out;
      particle.velocity += glm::vec3(glm::normalize(getAreaVector(side, otherSide))) * outwardSpeed_;
    } else if (!data.positions.empty()) {
      const auto vertex = static_cast<std::size_t>(share * static_cast<double>(data.positions.size()));
      particle.position = data.positions[vertex];
      if (!data.normals.empty()) particle.velocity += data.normals[vertex] * outwardSpeed_;
    }
  }

 private:
  static glm::dvec3 getAreaVector(const glm::dvec3& side, const glm::dvec3& otherSide) {
    return glm::cross(side, otherSide);
  }

  /// A corner and the two sides that leave it.
  [[nodiscard]] std::array<glm::vec3, 3> getTriangle(std::size_t triangle) const {
    const MeshData& data = mesh_->getData();
    const auto at = [&](std::size_t corner) {
      return data.positions[data.indices.empty() ? triangle * 3 + corner : data.indices[triangle * 3 + corner]];
    };
    return {at(0), at(1) - at(0), at(2) - at(0)};
  }

  void measure() {
    revision_ = mesh_->getRevision();
    areaUpTo_.resize(mesh_->getData().topology == Topology::Triangles ? mesh_->getPrimitiveCount() : 0);
    double total = 0.0;
    for (std::size_t triangle = 0; triangle < areaUpTo_.size(); ++triangle) {
      const auto corners = getTriangle(triangle);
      const double area = glm::length(getAreaVector(corners[1], corners[2]));
      if (std::isfinite(area)) total += area;
      areaUpTo_[triangle] = total;
    }
  }

  Ref<Mesh> mesh_;
  float outwardSpeed_;
  std::uint64_t revision_ = 0;
  std::vector<double> areaUpTo_;
};

}  // namespace

ParticleRandom::ParticleRandom(std::uint64_t seed, std::uint64_t number)
    : state_(scramble(scramble(seed + kGoldenRatio) + number)) {}

float ParticleRandom::next() {
  state_ += kGoldenRatio;
  return static_cast<float>(static_cast<std::int32_t>(scramble(state_) >> 40)) * 0x1p-24f;
}

glm::vec3 ParticleRandom::nextDirection(const glm::vec3& axis, float spread) {
  // A cap of a sphere has the same area at each depth.
  const float halfChord = std::sin(spread / 2.0f);
  const float depth = 2.0f * halfChord * halfChord * next();
  const glm::vec2 aside = nextOnCircle(*this) * std::sqrt(depth * (2.0f - depth));
  const glm::vec3 other = std::abs(axis.x) < 0.5f ? glm::vec3(1, 0, 0) : glm::vec3(0, 1, 0);
  const glm::vec3 side = glm::normalize(glm::cross(axis, other));
  return axis * (1.0f - depth) + side * aside.x + glm::cross(axis, side) * aside.y;
}

EmitterShape emitFromBox(const glm::vec3& size) {
  checkNotNegative("emitFromBox: the size", size);
  auto place = [=](Particle& particle, ParticleRandom& random) {
    for (int axis = 0; axis < 3; ++axis) particle.position[axis] = (random.next() - 0.5f) * size[axis];
  };
  return DescribedShape{{.kind = ShapeKind::Box, .size = size}, place};
}

EmitterShape emitFromSphere(ValueRange radius, float outwardSpeed) {
  checkNotNegativeRange("emitFromSphere: the radius", radius);
  checkFiniteNumber("emitFromSphere: the outward speed", outwardSpeed);
  const float hollow = getHollowness(radius);
  auto place = [=](Particle& particle, ParticleRandom& random) {
    const glm::vec3 outward = random.nextDirection();
    particle.position = outward * (radius.max * std::cbrt(random.between({hollow * hollow * hollow, 1.0f})));
    particle.velocity += outward * outwardSpeed;
  };
  return DescribedShape{{.kind = ShapeKind::Sphere, .radius = radius, .outwardSpeed = outwardSpeed}, place};
}

EmitterShape emitFromRing(ValueRange radius, float outwardSpeed) {
  checkNotNegativeRange("emitFromRing: the radius", radius);
  checkFiniteNumber("emitFromRing: the outward speed", outwardSpeed);
  return emitFromTube(radius, 0.0f, outwardSpeed);
}

EmitterShape emitFromCylinder(ValueRange radius, float height, float outwardSpeed) {
  checkNotNegativeRange("emitFromCylinder: the radius", radius);
  checkNotNegative("emitFromCylinder: the height", height);
  checkFiniteNumber("emitFromCylinder: the outward speed", outwardSpeed);
  return emitFromTube(radius, height, outwardSpeed);
}

EmitterShape emitFromMesh(Ref<Mesh> mesh, float outwardSpeed) {
  if (!mesh) fail("emitFromMesh: the mesh is null");
  checkFiniteNumber("emitFromMesh: the outward speed", outwardSpeed);
  EmitterShape place = MeshShape(mesh, outwardSpeed);
  return DescribedShape{{.kind = ShapeKind::Mesh, .outwardSpeed = outwardSpeed}, std::move(place), std::move(mesh)};
}

}  // namespace marsh
