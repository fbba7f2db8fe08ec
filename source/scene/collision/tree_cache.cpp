#include "scene/collision/tree_cache.h"

namespace marsh::collision {
namespace {

/// The poses that are kept for one mesh stay within both, though one is always kept.
constexpr std::size_t kMaxPoses = 256;
constexpr std::size_t kMaxPosedTriangles = 1 << 20;

}  // namespace

TriangleTree& TreeCache::find(const Node& node, const MeshPlacement& placement) {
  GeometryHandle& handle = Residency::copyOf(placement.mesh, deaths_).geometry.handle;
  if (!handle) {
    freeDeadMeshes();
    handle = meshes_.add({});
  }
  Trees& trees = meshes_[handle];
  Ref<TriangleTree>& tree = placement.pose.isEmpty() ? trees.atRest : findPosed(trees.posed, node, placement);
  if (tree && tree->isCurrent(placement.pose)) return *tree;
  // A tree that a query still holds must keep its pose.
  if (!tree || tree->getReferenceCount() > 1) tree = makeRef<TriangleTree>(placement.mesh);
  tree->follow(placement.pose);
  return *tree;
}

Ref<TriangleTree>& TreeCache::findPosed(std::vector<PosedTree>& trees, const Node& node,
                                        const MeshPlacement& placement) {
  auto found = std::ranges::find_if(
      trees, [&](const PosedTree& posed) { return posed.node == &node && posed.instance == placement.instance; });
  if (found == trees.end()) {
    const bool full =
        trees.size() >= kMaxPoses || trees.size() * placement.mesh.getPrimitiveCount() >= kMaxPosedTriangles;
    found = full ? std::ranges::min_element(trees, {}, &PosedTree::lastUse) : trees.emplace(trees.end());
  }
  found->node = &node;
  found->instance = placement.instance;
  found->lastUse = ++uses_;
  return found->tree;
}

void TreeCache::freeDeadMeshes() {
  deaths_->takeAll(dead_);
  for (const ResourceCopy& copy : dead_) {
    if (copy.geometry.handle) meshes_.remove(copy.geometry.handle);
  }
}

}  // namespace marsh::collision
