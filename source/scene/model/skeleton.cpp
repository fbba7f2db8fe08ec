#include "scene/model/skeleton.h"

#include <glm/geometric.hpp>

#include <map>

#include "assets/finite.h"
#include "scene/affine.h"
#include "scene/model/pick_item.h"

namespace marsh {

SkeletonPlan::SkeletonPlan(const ModelData::Skin& skin, const std::vector<ModelData::Node>& nodes) {
  const std::vector<glm::mat4x3>& inverseBinds = skin.inverseBindMatrices;
  if (!inverseBinds.empty() && inverseBinds.size() != skin.joints.size()) {
    fail("ModelNode::create: a skin has {} inverse bind matrices for {} joints", inverseBinds.size(),
         skin.joints.size());
  }
  if (!areFinite(inverseBinds)) fail("ModelNode::create: an inverse bind matrix is not finite");

  std::map<std::size_t, std::size_t> boneOfNode;
  for (const std::size_t joint : skin.joints) {
    std::optional<std::size_t> node = joint;
    while (node && boneOfNode.try_emplace(*node).second) node = pickItem(nodes, *node, "joint node").parent;
  }
  for (auto& [node, bone] : boneOfNode) {
    bone = bones.size();
    bones.push_back({node});
    if (nodes[node].parent) bones.back().parent = boneOfNode.at(*nodes[node].parent);
  }
  for (const std::size_t joint : skin.joints) {
    joints.push_back({boneOfNode.at(joint), inverseBinds.empty() ? glm::mat4x3(1.0f) : inverseBinds[joints.size()]});
  }
}

Skeleton::Skeleton(const SkeletonPlan& plan, const Node& model, std::span<const Ref<Node>> nodes)
    : plan_(&plan), model_(&model), joints_(plan.joints.size()) {
  bones_.reserve(plan.bones.size());
  for (const SkeletonPlan::Bone& bone : plan.bones) {
    bones_.push_back({nodes[bone.node].get()});
    bones_.back().placement.parent = nodes[bone.node]->getParent();
  }
}

void Skeleton::freeze() {
  update();
  model_ = nullptr;
}

void Skeleton::update() {
  if (model_ && (readNodes() || revision_ == 0)) placeJoints();
}

glm::mat4x3 Skeleton::getHandedness() const {
  glm::mat4x3 transform(1.0f);
  if (isMirrored_) transform[0].x = -1.0f;
  return transform;
}

bool Skeleton::readNodes() {
  bool moved = false;
  const auto follow = [&](auto& seen, const auto& present) {
    moved = moved || seen != present;
    seen = present;
  };
  for (Bone& bone : bones_) {
    follow(bone.placement.rotation, bone.node->getRotation());
    follow(bone.placement.position, bone.node->getPosition());
    follow(bone.placement.scale, bone.node->getScale());
    follow(bone.isAstray, bone.node->getParent() != bone.placement.parent);
    moved = moved || bone.isAstray;
  }
  return moved;
}

void Skeleton::placeJoints() {
  for (std::size_t index = 0; index < bones_.size(); ++index) {
    LoosePlacement& placement = bones_[index].placement;
    const std::optional<std::size_t>& parent = plan_->bones[index].parent;
    if (bones_[index].isAstray) {
      placement.world = findRelativeTransform(*bones_[index].node, *model_);
    } else {
      refresh(placement, placement.world,
              parent ? Inheritance{WorldColumns::load(bones_[*parent].placement.world)} : Inheritance{});
    }
  }

  std::size_t mirrored = 0;
  for (std::size_t index = 0; index < joints_.size(); ++index) {
    const SkeletonPlan::Joint& joint = plan_->joints[index];
    glm::mat4x3& result = joints_[index];
    combine(WorldColumns::load(bones_[joint.bone].placement.world), joint.inverseBind).store(result);
    if (glm::dot(result[0], glm::cross(result[1], result[2])) < 0.0f) ++mirrored;
  }
  isMirrored_ = 2 * mirrored > joints_.size();
  if (isMirrored_) {
    for (glm::mat4x3& joint : joints_) joint = combine(getHandedness(), joint);
  }
  isFinite_ = areFinite(joints_);
  ++revision_;
}

}  // namespace marsh
