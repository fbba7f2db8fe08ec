#include "scene/collision/scene_tracer.h"

#include "core/fail.h"
#include "core/finite.h"

namespace marsh::collision {
namespace {

bool isWithin(const Node* node, const Node* top) {
  while (node && node != top) node = node->getParent();
  return node != nullptr;
}

}  // namespace

SceneTracer::SceneTracer(SceneContents& scene) {
  for (const MeshBatch& batch : scene.updateBatches()) {
    for (const auto& block : batch.getBlocks()) index_.noteChange(*block);
  }
}

Search::Search(const char* call, SceneContents& scene, const Selection& selection)
    : call_(call), scene_(scene), tracer_(scene.getTracer()), selection_(selection) {
  if (tracer_.searching_) fail("{}: a filter may not query the scene", call);
  scene.updateBatches();
  tracer_.searching_ = true;
}

Search::~Search() {
  tracer_.scratch_.clear();
  tracer_.searching_ = false;
}

bool Search::accepts(const Node& node) const {
  if (selection_.only && !isWithin(&node, selection_.only)) return false;
  if (selection_.except && isWithin(&node, selection_.except)) return false;
  if (!selection_.filter) return true;
  const auto getRevision = [this] { return scene_.getRevision() + tracer_.index_.getRevision(); };
  const std::uint64_t before = getRevision();
  const bool accepted = selection_.filter(node);
  if (getRevision() != before) fail("{}: a filter may not change the scene", call_);
  return accepted;
}

void Search::indexDrawables() {
  if (scene_.getDrawables().empty()) return;
  drawables_ = std::make_unique<DrawableIndex>();
  std::vector<Part>& parts = drawables_->parts;
  std::vector<Bvh::Item> items;
  for (DrawableNode* node : scene_.getDrawables()) {
    if (!node || !node->isVisibleInTree() || !accepts(*node)) continue;
    const std::size_t before = parts.size();
    bool staysOut = false;
    const auto turnDown = [&](const Box& /*box*/) {
      staysOut = true;
      return std::optional<double>();
    };
    node->visitWantedMeshes(turnDown, [&](const MeshPlacement& placement) {
      staysOut = staysOut || !placement.pose.isEmpty();
      const Box box = placement.mesh.getBounds().transformed(placement.transform);
      if (!isFinite(box.getSize())) return;
      items.push_back({box, static_cast<std::uint32_t>(parts.size())});
      parts.push_back({node, &placement.mesh, placement.material, placement.transform, placement.instance});
    });
    if (!staysOut) continue;
    parts.resize(before);
    items.resize(before);
    drawables_->others.push_back(node);
  }
  drawables_->bvh.build(items);
}

void Search::traceDrawables(const BoxProbe& probe, const double& length,
                            const std::function<void(Node&, const MeshPlacement&)>& offer) const {
  if (drawables_) {
    drawables_->bvh.trace(probe, length, [&](std::uint32_t id) {
      const Part& part = drawables_->parts[id];
      offer(*part.node, {*part.mesh, part.material.get(), part.transform, {}, part.instance});
    });
  }
  for (DrawableNode* node : drawables_ ? drawables_->others : scene_.getDrawables()) {
    if (!node || !node->isVisibleInTree()) continue;
    const Box local = node->getLocalBounds();
    const bool touched =
        local.isEmpty() || probe.touches(local.transformed(glm::mat4x3(node->getWorldTransform())), length);
    if (!touched || !accepts(*node)) continue;
    const auto visit = [&](const MeshPlacement& placement) {
      const Box box = placement.pose.isEmpty() ? placement.mesh.getBounds() : placement.mesh.getBounds(placement.pose);
      if (probe.touches(box.transformed(placement.transform), length)) offer(*node, placement);
    };
    const auto rank = [&](const Box& box) { return probe.findEntry(box, length); };
    node->visitWantedMeshes(std::ref(rank), std::ref(visit));
  }
}

}  // namespace marsh::collision
