#pragma once

#include <marshlight/scene/drawable_node.h>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace marsh {

class Skeleton;

/// A node of a model whose meshes have a skin or morph targets. `ModelNode::create` makes it.
/// Skinned meshes follow their joints and the model, not this node. If the model dies, they keep their last pose.
class AnimatedMeshNode : public DrawableNode {
 public:
  struct Part {
    Ref<Mesh> mesh{};
    Ref<Material> material{};
  };

  ~AnimatedMeshNode() override;

  [[nodiscard]] const std::vector<Part>& getParts() const { return parts_; }
  /// Changes this instance alone. Throws `Error` if there is no such part or `material` is null.
  void setMaterial(std::size_t part, Ref<Material> material);

  /// One for each morph target. All parts share them.
  [[nodiscard]] std::span<const float> getMorphWeights() const { return morphWeights_; }
  /// Those that are missing become 0. Throws `Error` if there are too many, or one is not finite.
  void setMorphWeights(std::span<const float> weights);
  /// Throws `Error` if there is no such target, or `weight` is not finite.
  void setMorphWeight(std::size_t target, float weight);
  /// The index of the first morph target with this name.
  [[nodiscard]] std::optional<std::size_t> findMorphTarget(std::string_view name) const;

  /// Follows the pose. It reads no vertices, so it is not tight.
  [[nodiscard]] Box getLocalBounds() const override;
  void visitMeshes(const MeshVisitor& visit) const override;

 private:
  friend class ModelTree;
  friend class SceneSaver;

  /// Around the parts in the present pose.
  struct Bounds {
    /// In the space of the node.
    Box rigid{};
    /// In the space of the skeleton.
    Box skinned{};
    /// The sum of the revisions that it was worked out from.
    std::optional<std::uint64_t> revision{};
    bool isFinite = true;
  };

  AnimatedMeshNode();
  void draw(DrawContext& context) override;

  [[nodiscard]] bool isSkinned(const Part& part) const;
  [[nodiscard]] Pose getPose(const Part& part) const;
  /// Brings the skeleton and `bounds_` up to date. False if the pose has overflowed.
  [[nodiscard]] bool updatePose() const;
  template <class Visit>
  void forEachPlacement(const Visit& visit) const;

  std::vector<Part> parts_;
  /// Null without a skin.
  Ref<Skeleton> skeleton_;
  std::vector<float> morphWeights_;
  std::uint64_t morphRevision_ = 0;
  std::vector<glm::mat4x3> instances_;
  std::vector<glm::vec4> instanceColors_;
  mutable Bounds bounds_;
};

}  // namespace marsh
