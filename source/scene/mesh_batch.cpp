#include "scene/mesh_batch.h"

#include <marshlight/scene/scene_manager.h>
#include <marshlight/video/video_driver.h>

namespace marsh {

void MeshBatch::add(Node& node) {
  followMesh();
  if (blocks_.empty() || blocks_.back()->getRowCount() == MeshBlock::kCapacity) {
    blocks_.push_back(std::make_unique<MeshBlock>(*this, mesh_->getBounds()));
  }
  blocks_.back()->append(node);
}

void MeshBatch::remove(Node& node) {
  MeshBlock::of(node).remove(node, *blocks_.back());
  if (blocks_.back()->getRowCount() == 0) blocks_.pop_back();
}

void MeshBatch::followMesh() {
  if (std::exchange(meshRevision_, mesh_->getRevision()) == mesh_->getRevision()) return;
  for (const auto& block : blocks_) block->setMeshBounds(mesh_->getBounds());
}

void MeshBatch::draw(const ViewVolume& volume, VideoDriver& driver, CullingStatistics& statistics) const {
  const Frustum frustum = isSky() ? Frustum() : volume.frustum;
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
    MeshBlock::forEachRow(block->findInside(frustum),
                          [&](std::size_t row) { survivors[survivorCount++] = worlds[row]; });
    if (survivorCount >= MeshBlock::kCapacity) flush();
  }
  flush();
  if (volume.casters && material_->castsShadows) drawShadowsFromOutside(volume, driver);
}

void MeshBatch::drawWithIds(const Frustum& frustum, VideoDriver& driver) const {
  for (const auto& block : blocks_) {
    MeshBlock::forEachRow(block->findInside(frustum), [&](std::size_t row) {
      driver.drawMeshInstances(*mesh_, *material_, block->getWorlds().subspan(row, 1),
                               {.id = block->getNode(row).getId()});
    });
  }
}

void MeshBatch::drawShadowsFromOutside(const ViewVolume& volume, VideoDriver& driver) const {
  for (const auto& block : blocks_) {
    const Box& bounds = block->getBounds();
    if (!volume.casters->touches(bounds) || volume.frustum.classify(bounds) == Frustum::Overlap::Whole) continue;
    const MeshBlock::RowSet inside = block->findInside(volume.frustum);
    MeshBlock::RowSet casting = block->findInside(*volume.casters);
    for (std::size_t word = 0; word < casting.size(); ++word) casting[word] &= ~inside[word];

    std::array<glm::mat4x3, MeshBlock::kCapacity> worlds;
    std::size_t count = 0;
    MeshBlock::forEachRow(casting, [&](std::size_t row) { worlds[count++] = block->getWorlds()[row]; });
    driver.drawMeshInstances(*mesh_, *material_, {worlds.data(), count}, {.shadowOnly = true});
  }
}

}  // namespace marsh
