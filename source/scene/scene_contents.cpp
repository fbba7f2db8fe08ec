#include "scene/scene_contents.h"

#include <marshlight/scene/collision_response.h>

#include "core/finite.h"
#include "core/job_pool.h"
#include "scene/collision/scene_tracer.h"

namespace marsh {
namespace {

/// Below this many rows, waking the other threads costs more than it saves.
constexpr std::size_t kRowsForParallelUpdate = 8192;
constexpr std::size_t kBlocksPerJob = 8;

}  // namespace

SceneContents::SceneContents(JobPool& jobs) : jobs_(jobs) {
  root_->setScene(this);
}

SceneContents::~SceneContents() {
  root_->setScene(nullptr);
}

SceneContents::BatchKey SceneContents::makeKey(const Mesh& mesh, const Material& material) {
  return {reinterpret_cast<std::uintptr_t>(&mesh), reinterpret_cast<std::uintptr_t>(&material)};
}

void SceneContents::addMeshNode(Node& node, const Mesh& mesh, const Material* material) {
  const Material& look = material ? *material : *defaultMaterial_;
  const auto [entry, isNew] = batchesByKey_.try_emplace(makeKey(mesh, look));
  if (isNew) entry->second = batches_.emplace(batches_.end(), mesh, look);
  entry->second->add(node);
}

void SceneContents::removeMeshNode(Node& node) {
  MeshBatch& batch = MeshBlock::of(node).getBatch();
  if (tracer_) tracer_->getIndex().noteRemoval(*batch.getBlocks().back());
  batch.remove(node);
  if (batch.getBlocks().empty()) {
    batches_.erase(batchesByKey_.extract(makeKey(batch.getMesh(), batch.getMaterial())).mapped());
  }
}

void SceneContents::addDrawable(DrawableNode& node) {
  node.indexInScene_ = drawables_.size();
  drawables_.push_back(&node);
  advanceRevision();
}

void SceneContents::removeDrawable(const DrawableNode& node) {
  drawables_[node.indexInScene_] = nullptr;
  advanceRevision();
  if (++drawableHoles_ * 2 <= drawables_.size()) return;
  std::erase(drawables_, nullptr);
  for (std::size_t index = 0; index < drawables_.size(); ++index) drawables_[index]->indexInScene_ = index;
  drawableHoles_ = 0;
}

void SceneContents::addLight(LightNode& light) {
  light.indexInScene_ = lights_.size();
  lights_.push_back(&light);
}

void SceneContents::removeLight(LightNode& light) {
  lights_.back()->indexInScene_ = light.indexInScene_;
  lights_[light.indexInScene_] = lights_.back();
  lights_.pop_back();
}

void SceneContents::correctResponses() {
  for (CollisionResponse* response : responses_) response->correct();
}

collision::SceneTracer& SceneContents::getTracer() {
  if (!tracer_) tracer_ = std::make_unique<collision::SceneTracer>(*this);
  return *tracer_;
}

void SceneContents::freeDeadMeshes() {
  if (tracer_) tracer_->freeDeadMeshes();
}

const std::list<MeshBatch>& SceneContents::updateBatches() {
  changedBlocks_.clear();
  std::size_t rowCount = 0;
  for (MeshBatch& batch : batches_) {
    batch.followMesh();
    for (const auto& block : batch.getBlocks()) {
      if (!block->needsUpdate()) continue;
      block->refreshParents();
      changedBlocks_.push_back(block.get());
      if (tracer_) tracer_->getIndex().noteChange(*block);
      rowCount += block->getRowCount();
    }
  }
  const std::size_t blockCount = changedBlocks_.size();
  if (blockCount == 0) return batches_;
  const std::size_t jobCount = rowCount < kRowsForParallelUpdate ? 1 : blockCount / kBlocksPerJob;
  jobs_.forEach(jobCount, [&](std::size_t job, int /*thread*/) {
    for (std::size_t block = blockCount * job / jobCount; block < blockCount * (job + 1) / jobCount; ++block) {
      changedBlocks_[block]->update();
    }
  });
  return batches_;
}

Box SceneContents::getBounds() {
  Box bounds;
  for (const MeshBatch& batch : updateBatches()) {
    if (batch.isSky()) continue;
    for (const auto& block : batch.getBlocks()) bounds.add(block->getBounds());
  }
  for (const DrawableNode* node : drawables_) {
    if (!node || !node->isVisibleInTree()) continue;
    const Box box = node->getLocalBounds().transformed(glm::mat4x3(node->getWorldTransform()));
    if (isFinite(box.getSize())) bounds.add(box);
  }
  return bounds;
}

}  // namespace marsh
