#pragma once

#include <marshlight/scene/drawable_node.h>
#include <marshlight/scene/light_node.h>

#include <list>
#include <map>
#include <memory>
#include <utility>
#include <vector>

#include "scene/mesh_batch.h"
#include "scene/update_list.h"

namespace marsh {

class CollisionResponse;
class JobPool;

namespace collision {
class SceneTracer;
}

/// A scene's tree, and flat lists of what is in it. Nodes enter and leave the lists as they enter and leave the tree.
class SceneContents {
 public:
  explicit SceneContents(JobPool& jobs);
  SceneContents(const SceneContents&) = delete;
  SceneContents& operator=(const SceneContents&) = delete;
  ~SceneContents();

  [[nodiscard]] const Ref<Node>& getRoot() const { return root_; }
  std::uint32_t takeId() { return ++lastId_; }
  UpdateList& getUpdates() { return updates_; }

  /// `material` may be null.
  void addMeshNode(Node& node, const Mesh& mesh, const Material* material);
  void removeMeshNode(Node& node);
  /// Changes whenever a mesh node or a drawable comes or goes.
  [[nodiscard]] std::uint64_t getRevision() const { return revision_; }
  void advanceRevision() { ++revision_; }

  void addDrawable(DrawableNode& node);
  void removeDrawable(const DrawableNode& node);
  /// In the order of their arrival, with null where one has left.
  [[nodiscard]] std::span<DrawableNode* const> getDrawables() const { return drawables_; }

  void addLight(LightNode& light);
  void removeLight(LightNode& light);
  [[nodiscard]] std::span<LightNode* const> getLights() const { return lights_; }

  void addResponse(CollisionResponse& response) { responses_.push_back(&response); }
  void removeResponse(CollisionResponse& response) { std::erase(responses_, &response); }
  /// Has each collision response correct the move of its parent, if there was one.
  void correctResponses();

  /// What picking and collision search. It is made on first use, so other scenes pay nothing for it.
  collision::SceneTracer& getTracer();
  /// Frees what the tracer holds for meshes that have died.
  void freeDeadMeshes();

  /// The batches in the order of their creation, with transforms and boxes brought up to date.
  const std::list<MeshBatch>& updateBatches();
  /// A box around the visible mesh nodes and drawables.
  Box getBounds();

 private:
  using BatchKey = std::pair<std::uintptr_t, std::uintptr_t>;
  static BatchKey makeKey(const Mesh& mesh, const Material& material);

  JobPool& jobs_;
  Ref<Node> root_ = Node::create();
  Ref<Material> defaultMaterial_ = Material::create();
  std::list<MeshBatch> batches_;
  /// For look-up alone: its order depends on addresses.
  std::map<BatchKey, std::list<MeshBatch>::iterator> batchesByKey_;
  std::vector<MeshBlock*> changedBlocks_;
  std::vector<LightNode*> lights_;
  std::vector<DrawableNode*> drawables_;
  std::size_t drawableHoles_ = 0;
  UpdateList updates_;
  std::vector<CollisionResponse*> responses_;
  std::unique_ptr<collision::SceneTracer> tracer_;
  std::uint64_t revision_ = 0;
  std::uint32_t lastId_ = 0;
};

}  // namespace marsh
