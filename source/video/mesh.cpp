#include <marshlight/video/mesh.h>

#include <glm/common.hpp>

#include <utility>

#include "core/fail.h"
#include "core/finite.h"
#include "video/backend.h"

namespace marsh {
namespace {

std::size_t countCorners(const MeshData& data) {
  return data.indices.empty() ? data.positions.size() : data.indices.size();
}

void validate(const MeshData& data) {
  const std::size_t vertexCount = data.positions.size();
  const auto checkLength = [&](const char* name, std::size_t length) {
    if (length != 0 && length != vertexCount) fail("Mesh::create: {} {} for {} positions", length, name, vertexCount);
  };
  checkLength("normals", data.normals.size());
  checkLength("tangents", data.tangents.size());
  checkLength("texCoords", data.texCoords.size());
  checkLength("secondTexCoords", data.secondTexCoords.size());
  checkLength("colors", data.colors.size());

  if (countCorners(data) % cornersOf(data.topology) != 0) {
    fail("Mesh::create: the last primitive is incomplete: {} {} are not a multiple of {}", countCorners(data),
         data.indices.empty() ? "vertices" : "indices", cornersOf(data.topology));
  }
  for (const std::uint32_t index : data.indices) {
    if (index >= vertexCount) fail("Mesh::create: index {} is out of range for {} vertices", index, vertexCount);
  }
}

Box measure(const std::vector<glm::vec3>& positions) {
  Box bounds;
  for (const glm::vec3& position : positions) {
    if (!isFinite(position)) fail("Mesh::create: position {} is not finite", &position - positions.data());
    bounds = {glm::min(bounds.min, position), glm::max(bounds.max, position)};
  }
  return bounds;
}

}  // namespace

Ref<Mesh> Mesh::create(MeshData data) {
  validate(data);
  return {new Mesh(std::move(data))};
}

Mesh::Mesh(MeshData data) : data_(std::move(data)), bounds_(measure(data_.positions)) {}

std::size_t Mesh::getPrimitiveCount() const {
  return countCorners(data_) / cornersOf(data_.topology);
}

}  // namespace marsh
