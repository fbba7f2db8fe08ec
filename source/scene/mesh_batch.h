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
  MeshBatch(const Mesh& mesh, const Material& material)
      : mesh_(&mesh), material_(&material), meshRevision_(mesh.getRevision()) {}

  [[nodiscard]] const Mesh& getMesh() const { return *mesh_; }
  [[nodiscard]] const Material& getMaterial() const { return *material_; }
  /// A sky is around the camera wherever that is, and so has no bounds.
  [[nodiscard]] bool isSky() const { return material_->depthMode == DepthMode::Sky; }
  /// All are full but the last, which is not empty.
  [[nodiscard]] std::span<const std::unique_ptr<MeshBlock>> getBlocks() const { return blocks_; }

  void add(Node& node);
  void remove(Node& node);

  /// Gives the blocks the mesh's bounds, if it has been updated.
  void followMesh();

  /// Draws the nodes that matter to `volume`, and adds to `statistics`. The blocks must be up to date.
  void draw(const ViewVolume& volume, VideoDriver& driver, CullingStatistics& statistics) const;
  void drawWithIds(const Frustum& frustum, VideoDriver& driver) const;

 private:
  void drawShadowsFromOutside(const ViewVolume& volume, VideoDriver& driver) const;

  const Mesh* mesh_;
  const Material* material_;
  std::uint64_t meshRevision_;
  std::vector<std::unique_ptr<MeshBlock>> blocks_;
};

}  // namespace marsh
