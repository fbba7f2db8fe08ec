#pragma once

#include <vector>

#include "video/backend.h"

namespace marsh {

/// Lays meshes out as backends take them. It keeps its memory, for meshes that change in every frame.
class MeshPacker {
 public:
  /// Interleaves the attributes that `data` has, position first. With `edges`, triangles become the lines around them.
  /// `data` is not empty. The result lasts until the next call, or until `data` changes.
  GeometryDescription pack(const MeshData& data, bool edges);

 private:
  void packVertices(const MeshData& data, GeometryDescription& description);
  void packMorphTargets(const MeshData& data);
  void listEdges(std::span<const std::uint32_t> corners);

  std::vector<float> vertices_;
  std::vector<std::uint32_t> indices_;
  std::vector<std::uint64_t> edges_;
  std::vector<glm::vec4> offsets_;
};

/// The offsets of a morph target, in the order in which GeometryDescription::data holds those that are not empty.
inline std::array<const std::vector<glm::vec3>*, 3> listOffsets(const MorphTarget& target) {
  return {&target.positions, &target.normals, &target.tangents};
}

}  // namespace marsh
