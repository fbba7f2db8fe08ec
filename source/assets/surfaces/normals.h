#pragma once

#include <marshlight/assets/mesh_data.h>

#include <span>

namespace marsh {

/// `vector` at a length of 1, or zero if it has no direction or is not finite.
glm::vec3 normalizeOrZero(const glm::vec3& vector);

/// A unit normal for each position: the mean of the counter-clockwise triangles that use it, weighted by their angles
/// there. Every index must be in range.
std::vector<glm::vec3> computeSmoothNormals(std::span<const glm::vec3> positions,
                                            std::span<const std::uint32_t> indices);

/// Scales a mesh's normals to a length of 1. Those with no direction are worked out from its triangles, whose indices
/// must be in range. If none has a direction, they are removed.
void repairNormals(MeshData& mesh);

}  // namespace marsh
