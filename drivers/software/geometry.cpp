#include "software/geometry.h"

#include <algorithm>
#include <limits>

#include "core/fail.h"
#include "software/kernel.h"

namespace marsh::software {
namespace {

constexpr std::uint32_t kClusterPrimitives = 2 * kClusterVertices;

}  // namespace

void Geometry::assign(const GeometryDescription& description, std::vector<std::uint32_t>& listedAt) {
  constexpr std::size_t kMaxElements = std::numeric_limits<std::int32_t>::max();
  if (description.vertices.size() > kMaxElements || description.indices.size() > kMaxElements) {
    fail("the software driver draws meshes of up to 8 GiB of vertices and 8 GiB of indices");
  }
  cornerCount = static_cast<std::uint32_t>(cornersOf(description.topology));
  primitiveCount = static_cast<std::uint32_t>(description.indices.size() / cornerCount);
  attributes = description.attributes;
  data.assign(description.data.begin(), description.data.end());
  vertices.reserve(description.vertices.size() + 4);
  std::fill_n(std::ranges::copy(description.vertices, vertices.data()).out, 4, 0.0f);
  corners.resize(description.indices.size());
  clusterCorners.assign(corners.size() + cornerCount * kMaxLanes, 0);

  // One more than each vertex's latest place in clusterVertices.
  listedAt.assign(description.vertices.size() / description.stride, 0);
  clusters.clear();
  clusterVertices.clear();
  clusterVertices.reserve(listedAt.size() + kMaxLanes);
  Cluster cluster;
  for (std::uint32_t primitive = 0; primitive < primitiveCount; ++primitive) {
    if (cluster.vertexCount + cornerCount > kClusterVertices || cluster.primitiveCount == kClusterPrimitives) {
      clusters.push_back(cluster);
      cluster = {.firstPrimitive = primitive, .firstVertex = cluster.firstVertex + cluster.vertexCount};
    }
    ++cluster.primitiveCount;
    for (std::uint32_t corner = primitive * cornerCount; corner < (primitive + 1) * cornerCount; ++corner) {
      const std::uint32_t vertex = description.indices[corner];
      corners[corner] = vertex * description.stride;
      if (listedAt[vertex] <= cluster.firstVertex) {
        clusterVertices.push_back(corners[corner]);
        listedAt[vertex] = cluster.firstVertex + ++cluster.vertexCount;
      }
      clusterCorners[corner] = static_cast<std::uint16_t>(4 * (listedAt[vertex] - 1 - cluster.firstVertex));
    }
  }
  clusters.push_back(cluster);
  clusterVertices.insert(clusterVertices.end(), kMaxLanes, clusterVertices.back());
}

}  // namespace marsh::software
