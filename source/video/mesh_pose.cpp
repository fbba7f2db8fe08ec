// Mesh: skins and morph targets on the CPU, as media/shaders/vertex.glsl applies them.
#include <marshlight/video/mesh.h>

#include <glm/common.hpp>

#include <algorithm>

#include "core/fail.h"
#include "video/used_weights.h"

namespace marsh {
namespace {

void normalizeShares(glm::u16vec4& joints, glm::vec4& weights) {
  const glm::dvec4 exact(weights);
  const double sum = exact.x + exact.y + exact.z + exact.w;
  weights = sum > 0.0 ? glm::vec4(exact / sum) : glm::vec4(1.0f, 0.0f, 0.0f, 0.0f);
  // Shaders read all four joints, so one without a share must exist too.
  for (int slot = 0; slot < 4; ++slot) {
    if (weights[slot] == 0.0f) joints[slot] = 0;
  }
}

}  // namespace

void Mesh::prepareToPose() {
  jointBounds_.clear();
  for (std::size_t vertex = 0; vertex < data_.joints.size(); ++vertex) {
    normalizeShares(data_.joints[vertex], data_.jointWeights[vertex]);
    for (int slot = 0; slot < 4; ++slot) {
      if (data_.jointWeights[vertex][slot] == 0.0f) continue;
      const std::size_t joint = data_.joints[vertex][slot];
      if (joint >= jointBounds_.size()) jointBounds_.resize(joint + 1);
      jointBounds_[joint].add(data_.positions[vertex]);
    }
  }
  morphBounds_.clear();
  for (const MorphTarget& target : data_.morphTargets) {
    Box& box = morphBounds_.emplace_back();
    for (const glm::vec3& offset : target.positions) box.add(offset);
  }
}

bool Mesh::usesJoints(const Pose& pose) const {
  if (pose.joints.empty() || jointBounds_.empty()) return false;
  if (pose.joints.size() < jointBounds_.size()) {
    fail("a pose has {} joints, but its mesh needs {}", pose.joints.size(), jointBounds_.size());
  }
  return true;
}

Box Mesh::getBounds(const Pose& pose) const {
  glm::vec3 low(0.0f);
  glm::vec3 high(0.0f);
  forEachUsedWeight(pose, morphBounds_.size(), [&](std::size_t target, float weight) {
    if (morphBounds_[target].isEmpty()) return;
    const glm::vec3 atMin = morphBounds_[target].min * weight;
    const glm::vec3 atMax = morphBounds_[target].max * weight;
    low += glm::min(atMin, atMax);
    high += glm::max(atMin, atMax);
  });
  const auto morphed = [&](const Box& box) { return Box{box.min + low, box.max + high}; };
  if (!usesJoints(pose)) return morphed(bounds_);

  // A vertex is a weighted mean of points inside its joints' boxes.
  Box bounds;
  for (std::size_t joint = 0; joint < jointBounds_.size(); ++joint) {
    bounds.add(morphed(jointBounds_[joint]).transformed(pose.joints[joint]));
  }
  return widen(bounds);
}

void Mesh::computePositions(const Pose& pose, std::vector<glm::vec3>& positions) const {
  const bool skinned = usesJoints(pose);
  positions = data_.positions;
  forEachUsedWeight(pose, data_.morphTargets.size(), [&](std::size_t target, float weight) {
    const std::vector<glm::vec3>& offsets = data_.morphTargets[target].positions;
    for (std::size_t vertex = 0; vertex < offsets.size(); ++vertex) positions[vertex] += offsets[vertex] * weight;
  });
  for (std::size_t vertex = 0; skinned && vertex < positions.size(); ++vertex) {
    const glm::vec4 point(positions[vertex], 1.0f);
    glm::vec3 moved(0.0f);
    for (int slot = 0; slot < 4; ++slot) {
      moved += pose.joints[data_.joints[vertex][slot]] * point * data_.jointWeights[vertex][slot];
    }
    positions[vertex] = moved;
  }
}

}  // namespace marsh
