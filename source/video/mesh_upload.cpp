#include "video/mesh_upload.h"

#include <algorithm>
#include <cstring>
#include <numeric>

#include "core/fail.h"
#include "shaders/interface.h"

namespace marsh {
namespace {

/// Shaders count through morph offsets in floats.
constexpr std::size_t kMaxMorphOffsets = std::size_t{1} << 24;

template <class Visit>
void forEachAttribute(const MeshData& data, const Visit& visit) {
  const auto visitPresent = [&](int location, const auto& values) {
    if (!values.empty()) visit(static_cast<std::size_t>(location), values);
  };
  visitPresent(shaders::kPositionLocation, data.positions);
  visitPresent(shaders::kNormalLocation, data.normals);
  if (!data.normals.empty()) visitPresent(shaders::kTangentLocation, data.tangents);
  visitPresent(shaders::kTexCoordLocation, data.texCoords);
  visitPresent(shaders::kSecondTexCoordLocation, data.secondTexCoords);
  visitPresent(shaders::kColorLocation, data.colors);
  visitPresent(shaders::kJointsLocation, data.joints);
  visitPresent(shaders::kJointWeightsLocation, data.jointWeights);
  int location = shaders::kCustomLocation;
  for (const CustomAttribute& attribute : data.customAttributes) visitPresent(location++, attribute.values);
}

template <glm::length_t Length, class T>
void storeFloats(const glm::vec<Length, T>& value, float* floats) {
  const glm::vec<Length, float> converted(value);
  std::memcpy(floats, &converted, sizeof converted);
}

}  // namespace

GeometryDescription MeshPacker::pack(const MeshData& data, bool edges) {
  GeometryDescription description;
  description.topology = edges ? Topology::Lines : data.topology;
  packMorphTargets(data);
  description.data = offsets_;
  packVertices(data, description);

  indices_.resize(data.indices.empty() ? data.positions.size() : 0);
  std::iota(indices_.begin(), indices_.end(), 0u);
  if (edges) listEdges(data.indices.empty() ? indices_ : data.indices);
  description.indices = edges || data.indices.empty() ? indices_ : data.indices;
  return description;
}

void MeshPacker::packVertices(const MeshData& data, GeometryDescription& description) {
  const bool numbered = !data.morphTargets.empty();
  forEachAttribute(data, [&](std::size_t location, const auto& values) {
    const bool hasNumber = numbered && location == shaders::kPositionLocation;
    const auto components = static_cast<std::uint8_t>(hasNumber ? 4 : values.front().length());
    description.attributes[location] = {static_cast<std::uint8_t>(description.stride), components};
    description.stride += components;
  });

  vertices_.resize(data.positions.size() * description.stride);
  forEachAttribute(data, [&](std::size_t location, const auto& values) {
    std::size_t offset = description.attributes[location].offset;
    for (const auto& value : values) {
      storeFloats(value, &vertices_[offset]);
      offset += description.stride;
    }
  });
  for (std::size_t vertex = 0; numbered && vertex < data.positions.size(); ++vertex) {
    vertices_[vertex * description.stride + 3] = static_cast<float>(vertex);
  }
  description.vertices = vertices_;
}

void MeshPacker::packMorphTargets(const MeshData& data) {
  offsets_.clear();
  for (const MorphTarget& target : data.morphTargets) {
    for (const std::vector<glm::vec3>* offsets : listOffsets(target)) {
      if (offsets_.size() + offsets->size() > kMaxMorphOffsets) {
        fail("drawMesh: the morph targets of a mesh hold more than {} offsets", kMaxMorphOffsets);
      }
      for (const glm::vec3& offset : *offsets) offsets_.emplace_back(offset, 0.0f);
    }
  }
}

void MeshPacker::listEdges(std::span<const std::uint32_t> corners) {
  edges_.clear();
  for (std::size_t corner = 0; corner < corners.size(); ++corner) {
    const auto [low, high] = std::minmax(corners[corner], corners[corner % 3 == 2 ? corner - 2 : corner + 1]);
    edges_.push_back(std::uint64_t{low} << 32 | high);
  }
  std::ranges::sort(edges_);
  edges_.erase(std::ranges::unique(edges_).begin(), edges_.end());
  indices_.clear();
  for (const std::uint64_t edge : edges_) {
    indices_.insert(indices_.end(), {static_cast<std::uint32_t>(edge >> 32), static_cast<std::uint32_t>(edge)});
  }
}

}  // namespace marsh
