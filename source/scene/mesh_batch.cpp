#include "scene/mesh_batch.h"

#include <marshlight/scene/scene_manager.h>
#include <marshlight/video/video_driver.h>

namespace marsh {

void MeshBatch::add(Node& node) {
  if (blocks_.empty() || blocks_.back()->getRowCount() == MeshBlock::kCapacity) {
    blocks_.push_back(std::make_unique<MeshBlock>(*this, mesh_->getBounds()));
  }
  blocks_.back()->append(node);
}

void MeshBatch::remove(Node& node) {
  MeshBlock::of(node).remove(node, *blocks_.back());
  if (blocks_.back()->getRowCount() == 0) blocks_.pop_back();
}

void MeshBatch::draw(const Frustum& frustum, VideoDriver& driver, CullingStatistics& statistics) const {
  const auto submit = [&](std::span<const glm::mat4x3> worlds) {
    if (!worlds.empty()) driver.drawMeshInstances(*mesh_, *material_, worlds);
    statistics.drawnMeshNodes += worlds.size();
    statistics.culledMeshNodes -= worlds.size();
  };
  std::array<glm::mat4x3, 2 * MeshBlock::kCapacity> survivors;
  std::size_t survivorCount = 0;
  const auto flush = [&] { submit({survivors.data(), std::exchange(survivorCount, 0)}); };

  for (const auto& block : blocks_) {
    statistics.culledMeshNodes += block->getVisibleCount();
    const Frustum::Overlap overlap = frustum.classify(block->getBounds());
    if (overlap == Frustum::Overlap::None) continue;
    const std::span<const glm::mat4x3> worlds = block->getWorlds();
    if (overlap == Frustum::Overlap::Whole && block->getVisibleCount() == worlds.size()) {
      flush();
      submit(worlds);
      continue;
    }
    MeshBlock::RowSet inside{};
    frustum.test(block->getBoxes(), inside);
    MeshBlock::forEachRow(inside, [&](std::size_t row) { survivors[survivorCount++] = worlds[row]; });
    if (survivorCount >= MeshBlock::kCapacity) flush();
  }
  flush();
}

}  // namespace marsh
