#pragma once

#include "assets/glb_writer/special_writer.h"

namespace marsh::glb {

/// Writes the nodes, skins and scene. The model's nodes keep their indices, and those that glTF needs besides follow.
class NodeWriter {
 public:
  NodeWriter(const ModelData& model, GlbFile& file, MaterialWriter& materials, MeshWriter& meshes);

  void write(JsonObject& root);

  /// How many morph weights one of the model's nodes has.
  [[nodiscard]] std::size_t getTargetCount(std::size_t node) const { return plans_[node].targetCount; }
  /// The file's nodes that hold its meshes.
  [[nodiscard]] std::vector<std::size_t> listMeshHolders(std::size_t node) const;

 private:
  struct Plan {
    /// The model's node whose instances and morph weights apply, if there are parts.
    std::size_t source = 0;
    std::vector<std::size_t> children{};
    std::vector<ModelData::Part> parts{};
    std::size_t targetCount = 0;
    std::optional<std::size_t> skin{};
    /// glTF does not let one node have parts with and without joints. This child has the latter.
    std::optional<std::size_t> rigidChild{};
  };

  void planParts(std::size_t node);
  std::size_t addChild(std::size_t parent, Plan child);
  std::size_t addSkin(std::size_t skin);
  JsonObject describe(std::size_t node);
  void describeParts(const Plan& plan, JsonObject& node, JsonObject& extensions, JsonObject& own);
  JsonObject describeInstances(const ModelData::Node& source, JsonObject& own);

  const ModelData& model_;
  GlbFile& file_;
  MaterialWriter& materials_;
  MeshWriter& meshes_;
  SpecialWriter specials_;
  std::vector<Plan> plans_;
  std::vector<std::size_t> roots_;
  std::vector<std::size_t> rootOfNode_;
  /// By itself or by an ancestor.
  std::vector<bool> isHidden_;
  /// The joints of some skin lie under several roots, which glTF does not allow.
  bool needsOneRoot_ = false;
  JsonList skins_;
  std::map<std::size_t, std::size_t> skinIndices_;
  /// By the counts of targets and joints, and then each part's mesh and material.
  std::map<std::vector<std::size_t>, std::size_t> meshIndices_;
};

}  // namespace marsh::glb
