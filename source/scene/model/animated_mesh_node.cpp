#include <marshlight/scene/animated_mesh_node.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <utility>

#include "assets/finite.h"
#include "scene/affine.h"
#include "scene/checks.h"
#include "scene/model/skeleton.h"

namespace marsh {

AnimatedMeshNode::AnimatedMeshNode() = default;
AnimatedMeshNode::~AnimatedMeshNode() = default;

void AnimatedMeshNode::setMaterial(std::size_t part, Ref<Material> material) {
  if (part >= parts_.size()) fail("AnimatedMeshNode::setMaterial: there is no part {} among {}", part, parts_.size());
  if (!material) fail("AnimatedMeshNode::setMaterial: the material is null");
  parts_[part].material = std::move(material);
}

void AnimatedMeshNode::setMorphWeights(std::span<const float> weights) {
  if (weights.size() > morphWeights_.size()) {
    fail("AnimatedMeshNode::setMorphWeights: {} weights for {} morph targets", weights.size(), morphWeights_.size());
  }
  if (!areFinite(weights)) fail("AnimatedMeshNode::setMorphWeights: a weight is not finite");
  // They may be a part of this node's own.
  if (!weights.empty()) std::memmove(morphWeights_.data(), weights.data(), weights.size_bytes());
  std::ranges::fill(std::span(morphWeights_).subspan(weights.size()), 0.0f);
  ++morphRevision_;
}

void AnimatedMeshNode::setMorphWeight(std::size_t target, float weight) {
  if (target >= morphWeights_.size()) {
    fail("AnimatedMeshNode::setMorphWeight: there is no morph target {} among {}", target, morphWeights_.size());
  }
  if (!std::isfinite(weight)) fail("AnimatedMeshNode::setMorphWeight: the weight must be finite, not {}", weight);
  morphWeights_[target] = weight;
  ++morphRevision_;
}

std::optional<std::size_t> AnimatedMeshNode::findMorphTarget(std::string_view name) const {
  for (const Part& part : parts_) {
    const std::vector<MorphTarget>& targets = part.mesh->getData().morphTargets;
    const auto found = std::ranges::find(targets, name, &MorphTarget::name);
    if (found != targets.end()) return static_cast<std::size_t>(found - targets.begin());
  }
  return {};
}

bool AnimatedMeshNode::isSkinned(const Part& part) const {
  return skeleton_ && part.mesh->getJointCount() > 0;
}

Pose AnimatedMeshNode::getPose(const Part& part) const {
  const std::size_t targetCount = std::min(part.mesh->getData().morphTargets.size(), morphWeights_.size());
  Pose pose{.morphWeights = std::span(morphWeights_).first(targetCount)};
  if (isSkinned(part)) {
    const std::span<const glm::mat4x3> joints = skeleton_->getJoints();
    pose.joints = joints.first(std::min(part.mesh->getJointCount(), joints.size()));
  }
  return pose;
}

bool AnimatedMeshNode::updatePose() const {
  std::uint64_t revision = morphRevision_;
  for (const Part& part : parts_) revision += part.mesh->getRevision();
  if (skeleton_) {
    skeleton_->update();
    revision += skeleton_->getRevision();
  }
  if (bounds_.revision != revision) {
    Bounds bounds{.revision = revision, .isFinite = !skeleton_ || skeleton_->isFinite()};
    for (const Part& part : parts_) {
      if (!bounds.isFinite) break;
      const Box box = part.mesh->getBounds(getPose(part));
      bounds.isFinite = part.mesh->getBounds().isEmpty() || isFinite(box.getSize());
      (isSkinned(part) ? bounds.skinned : bounds.rigid).add(box);
    }
    bounds_ = bounds;
  }
  return bounds_.isFinite;
}

Box AnimatedMeshNode::getLocalBounds() const {
  if (!updatePose()) return {};
  const auto repeat = [&](const Box& box) {
    Box all = instances_.empty() ? box : Box();
    for (const glm::mat4x3& instance : instances_) all.add(box.transformed(instance));
    return all;
  };
  Box bounds = repeat(bounds_.rigid);
  if (bounds_.skinned.isEmpty()) return bounds;
  const Node* const model = skeleton_->getModel();
  const glm::mat4x3 fromModel = findRelativeTransform(model ? *model : *this, *this);
  // A node that is scaled flat has no space in which to hold its skinned parts, so they are never culled.
  if (!areFinite(std::span(&fromModel, 1))) return {};
  bounds.add(repeat(bounds_.skinned.transformed(skeleton_->getHandedness())).transformed(fromModel));
  return bounds;
}

/// Calls `visit(part, transform, pose, instance)`, for the pose as it was last updated.
template <class Visit>
void AnimatedMeshNode::forEachPlacement(const Visit& visit) const {
  for (std::size_t index = 0; index < parts_.size(); ++index) {
    const bool skinned = isSkinned(parts_[index]);
    const Node* const holder = skinned && skeleton_->getModel() ? skeleton_->getModel() : this;
    const glm::mat4x3 world(holder->getWorldTransform());
    const Pose pose = getPose(parts_[index]);
    for (std::size_t instance = 0; instance < std::max<std::size_t>(instances_.size(), 1); ++instance) {
      const glm::mat4x3 placed = instances_.empty() ? world : combine(world, instances_[instance]);
      visit(index, skinned ? combine(placed, skeleton_->getHandedness()) : placed, pose, instance);
    }
  }
}

void AnimatedMeshNode::visitMeshes(const MeshVisitor& visit) const {
  if (!updatePose()) return;
  forEachPlacement([&](std::size_t part, const glm::mat4x3& transform, const Pose& pose, std::size_t instance) {
    visit({*parts_[part].mesh, parts_[part].material.get(), transform, pose, instance * parts_.size() + part});
  });
}

void AnimatedMeshNode::draw(DrawContext& context) {
  // The scene has just culled this node by its bounds, which updated the pose.
  if (!bounds_.isFinite) return;
  forEachPlacement([&](std::size_t part, const glm::mat4x3& transform, const Pose& pose, std::size_t instance) {
    if (!areFinite(std::span(&transform, 1))) return;
    DrawOptions options{.pose = pose};
    if (!instanceColors_.empty()) options.colors = {&instanceColors_[instance], 1};
    context.drawInWorld(*parts_[part].mesh, *parts_[part].material, {&transform, 1}, options);
  });
}

}  // namespace marsh
