#pragma once

#include <marshlight/assets/model_data.h>

#include <span>
#include <vector>

#include "scene/placement.h"

namespace marsh {

/// The nodes that place the joints of a skin. Every instance of a model shares it.
struct SkeletonPlan {
  /// A joint or an ancestor of one.
  struct Bone {
    std::size_t node = 0;
    /// An earlier bone, or nothing for the model.
    std::optional<std::size_t> parent{};
  };

  struct Joint {
    std::size_t bone = 0;
    glm::mat4x3 inverseBind{1.0f};
  };

  /// Throws `Error` if the skin is not valid. Each of `nodes` comes after its parent.
  SkeletonPlan(const ModelData::Skin& skin, const std::vector<ModelData::Node>& nodes);

  std::vector<Bone> bones;
  std::vector<Joint> joints;
};

/// The joints of one skin, as its nodes stand. They are worked out in the model's space and not the world's, so they
/// keep their precision far from the origin, and moving the model costs nothing.
class Skeleton : public RefCounted {
 public:
  /// The arguments must live until `freeze`.
  Skeleton(const SkeletonPlan& plan, const Node& model, std::span<const Ref<Node>> nodes);

  /// Keeps the present pose for good.
  void freeze();
  /// Follows the nodes, which costs little if none has moved.
  void update();

  /// Changes with the joints.
  [[nodiscard]] std::uint64_t getRevision() const { return revision_; }
  /// From the mesh's space to the skeleton's.
  [[nodiscard]] std::span<const glm::mat4x3> getJoints() const { return joints_; }
  /// False if a joint has overflowed.
  [[nodiscard]] bool isFinite() const { return isFinite_; }
  /// Null once frozen.
  [[nodiscard]] const Node* getModel() const { return model_; }
  /// Null once frozen.
  [[nodiscard]] const Node* getJointNode(std::size_t joint) const {
    return model_ ? bones_[plan_->joints[joint].bone].node : nullptr;
  }
  /// Only until it is frozen.
  [[nodiscard]] const glm::mat4x3& getInverseBind(std::size_t joint) const { return plan_->joints[joint].inverseBind; }
  /// From the skeleton's space to the model's. It mirrors if most joints would, so that the driver turns the faces.
  [[nodiscard]] glm::mat4x3 getHandedness() const;

 private:
  struct Bone {
    const Node* node = nullptr;
    /// As last seen, with the parent that the plan gives it. `world` is in the model's space.
    LoosePlacement placement{};
    /// It has been given another parent.
    bool isAstray = false;
  };

  [[nodiscard]] bool readNodes();
  void placeJoints();

  const SkeletonPlan* plan_;
  const Node* model_;
  std::vector<Bone> bones_;
  std::vector<glm::mat4x3> joints_;
  bool isMirrored_ = false;
  bool isFinite_ = true;
  std::uint64_t revision_ = 0;
};

}  // namespace marsh
