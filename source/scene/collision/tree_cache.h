#pragma once

#include <marshlight/scene/node.h>

#include <memory>
#include <vector>

#include "scene/collision/triangle_tree.h"
#include "video/residency.h"

namespace marsh::collision {

/// A scene's triangle trees. It learns of a mesh's death as a driver does, so it keeps no mesh alive.
class TreeCache {
 public:
  TreeCache() = default;
  TreeCache(const TreeCache&) = delete;
  TreeCache& operator=(const TreeCache&) = delete;
  ~TreeCache() { deaths_->close(); }

  /// The current tree of a mesh that `node` has placed. To use it after the next call, hold it by a Ref.
  TriangleTree& find(const Node& node, const MeshPlacement& placement);
  void freeDeadMeshes();

 private:
  struct PosedTree {
    /// Whose pose it last had. The node may be dead.
    const void* node = nullptr;
    std::size_t instance = 0;
    std::uint64_t lastUse = 0;
    Ref<TriangleTree> tree{};
  };
  struct Trees {
    Ref<TriangleTree> atRest{};
    std::vector<PosedTree> posed{};
  };

  Ref<TriangleTree>& findPosed(std::vector<PosedTree>& trees, const Node& node, const MeshPlacement& placement);

  std::shared_ptr<ReleaseQueue> deaths_ = std::make_shared<ReleaseQueue>();
  std::vector<ResourceCopy> dead_;
  HandlePool<GeometryHandle, Trees> meshes_;
  std::uint64_t uses_ = 0;
};

}  // namespace marsh::collision
