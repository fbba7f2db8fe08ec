#pragma once

#include <marshlight/scene/node.h>
#include <marshlight/video/mesh.h>

#include <vector>

namespace marsh::test {

/// The corners of everything that a tree draws, as posed, in world space and depth first.
inline std::vector<glm::vec3> listDrawnCorners(const Node& top) {
  std::vector<glm::vec3> corners;
  std::vector<glm::vec3> positions;
  top.visitMeshes([&](const MeshPlacement& placement) {
    placement.mesh.computePositions(placement.pose, positions);
    const std::vector<std::uint32_t>& indices = placement.mesh.getData().indices;
    for (std::size_t i = 0; i < (indices.empty() ? positions.size() : indices.size()); ++i) {
      corners.push_back(placement.transform * glm::vec4(positions[indices.empty() ? i : indices[i]], 1.0f));
    }
  });
  for (const Ref<Node>& child : top.getChildren()) {
    const std::vector<glm::vec3> more = listDrawnCorners(*child);
    corners.insert(corners.end(), more.begin(), more.end());
  }
  return corners;
}

}  // namespace marsh::test
