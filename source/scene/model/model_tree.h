#pragma once

#include <marshlight/scene/animated_mesh_node.h>

#include "scene/model/blueprint.h"

namespace marsh {

class SpecialNodeMaker;

/// The nodes of one instance of a model.
class ModelTree {
 public:
  /// Builds them under `model`, at rest. The arguments must outlive this.
  ModelTree(const Blueprint& blueprint, const std::vector<Ref<Material>>& materials, Node& model);
  ModelTree(const ModelTree&) = delete;
  ModelTree& operator=(const ModelTree&) = delete;
  ~ModelTree();

  [[nodiscard]] const std::vector<Ref<CameraNode>>& getCameras() const { return cameras_; }
  [[nodiscard]] const std::vector<Ref<LightNode>>& getLights() const { return lights_; }
  [[nodiscard]] const std::vector<Ref<AnimatedMeshNode>>& getAnimatedMeshes() const { return animatedMeshes_; }

  void scaleLights(float scale);
  void showRestPose();
  [[nodiscard]] const Node* getMovedNode(const PoseSlot& slot) const;
  /// Copies one slot from its node to `pose`, or the other way.
  void read(const PoseSlot& slot, std::span<float> pose) const;
  void write(const PoseSlot& slot, std::span<const float> pose);

 private:
  [[nodiscard]] Ref<Node> makeNode(std::size_t index, bool hasChildren, bool isFlat, Node& model,
                                   SpecialNodeMaker& specials);
  [[nodiscard]] Ref<AnimatedMeshNode> makeAnimatedMesh(std::size_t index);
  [[nodiscard]] Ref<Node> makeRigidMesh(const ModelData::Node& source, const ModelData::Part& part) const;
  void attachSkeletons(const Node& model);

  const Blueprint& blueprint_;
  const std::vector<Ref<Material>>& materials_;
  /// One for each node of the blueprint. They stay alive even if they are removed, since clips and skins use them.
  std::vector<Ref<Node>> nodes_;
  /// The same, or null.
  std::vector<AnimatedMeshNode*> meshOfNode_;
  std::vector<Ref<AnimatedMeshNode>> animatedMeshes_;
  std::vector<Ref<CameraNode>> cameras_;
  std::vector<Ref<LightNode>> lights_;
  std::vector<float> lightIntensities_;
  std::map<std::size_t, Ref<Skeleton>> skeletons_;
};

}  // namespace marsh
