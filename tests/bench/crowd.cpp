#include "bench/crowd.h"

#include <glm/common.hpp>
#include <glm/ext/quaternion_trigonometric.hpp>
#include <glm/geometric.hpp>

#include <array>
#include <cmath>
#include <numbers>

namespace marsh::bench {
namespace {

constexpr float kTurn = 2.0f * std::numbers::pi_v<float>;
constexpr int kLimbJoints = 4;
/// A limb has 200 triangles.
constexpr int kSides = 10;
constexpr int kRings = 10;

/// A rounded tube along a chain of joints.
struct Limb {
  glm::vec3 from, to;
  float radius;
  int parent;
  /// How far each joint swings, in radians.
  float swing;
};

/// The trunk, two legs and two arms.
constexpr std::array<Limb, 5> kLimbs = {{{{0.0f, -0.2f, 0.0f}, {0.0f, 0.9f, 0.0f}, 0.24f, -1, 0.08f},
                                         {{-0.1f, 0.05f, 0.0f}, {-0.18f, -0.9f, 0.0f}, 0.12f, 0, 0.3f},
                                         {{0.1f, 0.05f, 0.0f}, {0.18f, -0.9f, 0.0f}, 0.12f, 0, -0.3f},
                                         {{-0.15f, 0.55f, 0.0f}, {-0.55f, -0.15f, 0.0f}, 0.09f, 2, -0.35f},
                                         {{0.15f, 0.55f, 0.0f}, {0.55f, -0.15f, 0.0f}, 0.09f, 2, 0.35f}}};

void addJoints(const Limb& limb, std::vector<Crowd::Joint>& joints) {
  for (int link = 0; link < kLimbJoints; ++link) {
    Crowd::Joint joint{link == 0 ? limb.parent : static_cast<int>(joints.size()) - 1,
                       glm::mix(limb.from, limb.to, static_cast<float>(link) / kLimbJoints)};
    for (int key = 0; key <= Crowd::kKeySteps; ++key) {
      const float wave = std::sin(kTurn * static_cast<float>(key - link) / Crowd::kKeySteps);
      joint.rotations.push_back(glm::angleAxis(limb.swing * wave, glm::normalize(glm::vec3(1.0f, 0.2f, 0.4f))));
    }
    joints.push_back(std::move(joint));
  }
}

void addSkin(const Limb& limb, int firstJoint, MeshData& mesh) {
  const glm::vec3 axis = limb.to - limb.from;
  const glm::vec3 across = glm::normalize(glm::cross(axis, glm::vec3(0, 0, 1)));
  for (int ring = 0; ring <= kRings; ++ring) {
    const float latitude = kTurn / 2 * static_cast<float>(ring) / kRings;
    const float along = 0.5f - 0.5f * std::cos(latitude);
    const float link = glm::clamp(along * kLimbJoints - 0.5f, 0.0f, kLimbJoints - 1.001f);
    for (int side = 0; side <= kSides; ++side) {
      const float angle = kTurn * static_cast<float>(side) / kSides;
      const glm::vec3 outwards = (across * std::cos(angle) + glm::vec3(0, 0, std::sin(angle))) * std::sin(latitude);
      const auto vertex = static_cast<std::uint32_t>(mesh.positions.size());
      mesh.positions.push_back(limb.from + axis * along + outwards * limb.radius);
      mesh.normals.push_back(
          glm::normalize(outwards / limb.radius - axis * (2.0f * std::cos(latitude) / glm::dot(axis, axis))));
      mesh.texCoords.emplace_back(0.5f * static_cast<float>(side) / kSides, 0.5f * along);
      mesh.joints.emplace_back(firstJoint + static_cast<int>(link), firstJoint + static_cast<int>(link) + 1, 0, 0);
      mesh.jointWeights.emplace_back(1.0f - glm::fract(link), glm::fract(link), 0.0f, 0.0f);
      if (ring == kRings || side == kSides) continue;
      const std::uint32_t next = vertex + kSides + 1;
      mesh.indices.insert(mesh.indices.end(), {vertex, next, vertex + 1, vertex + 1, next, next + 1});
    }
  }
}

}  // namespace

float Crowd::timeAt(std::size_t character, int frame) const {
  return glm::fract(phases[character] + static_cast<float>(frame) * kSecondsPerFrame);
}

Crowd makeCrowd(const Settings& settings) {
  Crowd crowd;
  MeshData mesh;
  for (const Limb& limb : kLimbs) {
    addSkin(limb, static_cast<int>(crowd.joints.size()), mesh);
    addJoints(limb, crowd.joints);
  }
  crowd.characters = scatter(std::move(mesh), 200, 2, 1.8f, settings);
  std::mt19937 random(settings.seed);
  std::uniform_real_distribution<float> unit;
  for (Objects::Object& character : crowd.characters.objects) {
    character.rotation = glm::angleAxis(kTurn * unit(random), glm::vec3(0, 1, 0));
    crowd.phases.push_back(unit(random));
  }
  return crowd;
}

}  // namespace marsh::bench
