#pragma once

#include <cstdint>
#include <vector>

#include "core/large_buffer.h"
#include "video/backend.h"

namespace marsh::software {

/// The most vertices of a cluster. Their projections fit the first-level cache.
inline constexpr std::size_t kClusterVertices = 1024;

/// Consecutive primitives with a list of the vertices that they use: the unit of vertex work.
struct Cluster {
  std::uint32_t firstPrimitive = 0;
  std::uint32_t primitiveCount = 0;
  /// A range of Geometry::clusterVertices.
  std::uint32_t firstVertex = 0;
  std::uint32_t vertexCount = 0;
};

/// Every array is padded, so that whole vectors can be read from any element.
struct Geometry {
  /// Replaces the contents, in the same memory where they fit. `listedAt` is working space.
  void assign(const GeometryDescription& description, std::vector<std::uint32_t>& listedAt);

  /// 1 for points, 2 for lines and 3 for triangles.
  std::uint32_t cornerCount = 0;
  std::uint32_t primitiveCount = 0;
  std::array<VertexAttribute, kVertexAttributeCount> attributes{};
  std::vector<glm::vec4> data;
  LargeBuffer<float> vertices;
  /// For each corner of each primitive, where its vertex starts in `vertices`.
  std::vector<std::uint32_t> corners;
  /// For each corner, four times its vertex's place in its cluster's list.
  std::vector<std::uint16_t> clusterCorners;
  /// Offsets into `vertices`.
  std::vector<std::uint32_t> clusterVertices;
  std::vector<Cluster> clusters;
};

}  // namespace marsh::software
