#pragma once

#include <unordered_map>

#include "scene/nodes/patch_tree.h"

namespace marsh {

/// A part of a height field, without normals. Along `coarseSides`, every second vertex is left out.
MeshData triangulate(const HeightField& field, const SampleGrid& grid, unsigned coarseSides = 0);

/// Makes the meshes of patches as views need them, and keeps those that were drawn lately.
class PatchMeshes {
 public:
  /// Call before the patches of each view.
  void startView();
  const Mesh& get(const HeightField& field, const ChosenPatch& patch);

 private:
  struct Entry {
    Ref<Mesh> mesh;
    std::uint64_t lastView = 0;
  };

  std::unordered_map<std::uint32_t, Entry> entries_;
  std::uint64_t view_ = 0;
  std::size_t sizeAfterSweep_ = 0;
};

}  // namespace marsh
