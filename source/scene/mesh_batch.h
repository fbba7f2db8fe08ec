#pragma once

#include <marshlight/video/material.h>
#include <marshlight/video/mesh.h>

#include <memory>
#include <vector>

#include "scene/mesh_block.h"

namespace marsh {

class VideoDriver;
struct CullingStatistics;

/// The mesh nodes of a scene that share a mesh and a material, which those nodes keep alive.
class MeshBatch {
 public:
  MeshBatch(const Mesh& mesh, const Material& material) : mesh_(&mesh), material_(&material) {}

  [[nodiscard]] const Mesh& getMesh() const { return *mesh_; }
  [[nodiscard]] const Material& getMaterial() const { return *material_; }
  /// All are full but the last, which is not empty.
  [[nodiscard]] std::span<const std::unique_ptr<MeshBlock>> getBlocks() const { return blocks_; }

  void add(Node& node);
  void remove(Node& node);

  /// Draws the nodes that touch `frustum`, and adds to `statistics`. The blocks must be up to date.
  void draw(const Frustum& frustum, VideoDriver& driver, CullingStatistics& statistics) const;

 private:
  const Mesh* mesh_;
  const Material* material_;
  std::vector<std::unique_ptr<MeshBlock>> blocks_;
};

}  // namespace marsh
