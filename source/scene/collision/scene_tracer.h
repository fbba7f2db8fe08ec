#pragma once

#include <marshlight/scene/ray.h>

#include <functional>
#include <memory>
#include <vector>

#include "scene/collision/node_index.h"
#include "scene/collision/placed_mesh.h"
#include "scene/collision/tree_cache.h"
#include "scene/scene_contents.h"

namespace marsh::collision {

/// What the queries of one scene keep between them.
class SceneTracer {
 public:
  explicit SceneTracer(SceneContents& scene);

  NodeIndex& getIndex() { return index_; }
  void freeDeadMeshes() { trees_.freeDeadMeshes(); }

 private:
  friend class Search;

  NodeIndex index_;
  TreeCache trees_;
  std::vector<HeldMesh> scratch_;
  bool searching_ = false;
};

/// The nodes that count in a search.
struct Selection {
  /// Each of these may be null, and stands for its descendants too.
  const Node* only = nullptr;
  const Node* except = nullptr;
  const NodeFilter& filter;
};

/// Finds the drawn triangle meshes of a scene, which must not change while this lives.
class Search {
 public:
  /// `call` is for errors. Throws Error if the scene is already being searched.
  Search(const char* call, SceneContents& scene, const Selection& selection);
  Search(const Search&) = delete;
  Search& operator=(const Search&) = delete;
  ~Search();

  /// A list that starts empty, and keeps its memory from one search to the next.
  std::vector<HeldMesh>& getScratch() { return tracer_.scratch_; }

  /// Puts the parts and instances of the drawable nodes into a tree, which pays if many probes follow.
  void indexDrawables();

  /// Calls `visit(placedMesh)` for the meshes that the probe may touch. That may shorten the probe.
  template <class Visit>
  void trace(const Probe& probe, const Visit& visit) {
    const BoxProbe boxProbe(probe);
    const auto offer = [&](Node& node, const MeshPlacement& placement) {
      if (isSolid(placement)) visit(PlacedMesh(node, placement, tracer_.trees_.find(node, placement)));
    };
    tracer_.index_.trace(boxProbe, probe.length, [&](const MeshBlock& block, std::size_t row) {
      if (!accepts(block.getNode(row))) return;
      offer(block.getNode(row), {block.getBatch().getMesh(), &block.getBatch().getMaterial(), block.getWorlds()[row]});
    });
    if (!scene_.getDrawables().empty()) traceDrawables(boxProbe, probe.length, std::ref(offer));
  }

 private:
  /// A MeshPlacement with no pose.
  struct Part {
    Node* node = nullptr;
    Ref<const Mesh> mesh{};
    Ref<const Material> material{};
    glm::mat4x3 transform{1.0f};
    std::size_t instance = 0;
  };
  struct DrawableIndex {
    std::vector<Part> parts{};
    Bvh bvh{};
    /// These stay out of the tree: a pose lasts only for its visit, and a node that ranks boxes has a tree of its own.
    std::vector<DrawableNode*> others{};
  };

  static bool isSolid(const MeshPlacement& placement) {
    return placement.mesh.getData().topology == Topology::Triangles &&
           (!placement.material || placement.material->depthMode != DepthMode::Sky);
  }
  [[nodiscard]] bool accepts(const Node& node) const;
  void traceDrawables(const BoxProbe& probe, const double& length,
                      const std::function<void(Node&, const MeshPlacement&)>& offer) const;

  const char* call_;
  SceneContents& scene_;
  SceneTracer& tracer_;
  Selection selection_;
  std::unique_ptr<DrawableIndex> drawables_;
};

}  // namespace marsh::collision
