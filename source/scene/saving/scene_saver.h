#pragma once

#include "scene/saving/saved_resources.h"

namespace marsh {

class DebugLinesNode;
class DrawableNode;

/// From one space to another, each given by its world transform. The identity if `to` is flat, and so hides everything.
glm::mat4x3 findTransformInto(const glm::mat4& to, const glm::mat4& from);

/// Describes a tree of live nodes as plain data.
class SceneSaver {
 public:
  /// `top` keeps its own transform, and loses those of its ancestors. A scene's root adds no level of its own.
  SceneSaver(Node& top, bool isRoot);

  /// The camera's index in the model. One that is outside the tree is added, in its place in the world.
  std::size_t addActiveCamera(const CameraNode& camera);

  [[nodiscard]] ModelData& getModel() { return model_; }
  /// What could not be stored.
  [[nodiscard]] const std::set<std::string>& getWarnings() const { return warnings_; }

 private:
  [[nodiscard]] static bool isOnlyAHandle(const Node& node);
  std::size_t addNode(Node& node, std::optional<std::size_t> parent);
  void noteModel(const ModelNode& model);
  void warnOfCode(const Node& node);
  std::size_t addCamera(const CameraNode& camera);

  /// What the node draws, as nodes that are its children, or where there is just one, itself.
  std::vector<ModelData::Node> listContents(Node& node);
  std::vector<ModelData::Node> listMeshes(const DrawableNode& node);
  std::vector<ModelData::Node> listLines(DebugLinesNode& node);
  ModelData::Node describeLight(const LightNode& node);
  ModelData::Node describeAnimatedMesh(const AnimatedMeshNode& node);
  ModelData::Part addPart(const Mesh& mesh, const Material* material);

  void addSkin(const AnimatedMeshNode& mesh);
  void addClips(const ModelNode& model);
  [[nodiscard]] std::optional<std::size_t> findNode(const Node* node) const;

  Node& top_;
  ModelData model_{.isSaved = true};
  std::set<std::string> warnings_;
  SavedResources resources_{model_, warnings_};
  std::unordered_map<const Node*, std::size_t> nodes_;
  std::unordered_map<const CameraNode*, std::size_t> cameras_;
  /// By skeleton, for those whose joints are all in the tree.
  std::unordered_map<const RefCounted*, std::size_t> skins_;
  std::vector<const ModelNode*> models_;
  std::vector<const AnimatedMeshNode*> skinned_;
  std::optional<std::size_t> autoplay_;
};

}  // namespace marsh
