#include "video/mesh_upload.h"

#include <cstring>
#include <numeric>
#include <vector>

#include "shaders/interface.h"

namespace marsh {
namespace {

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
}

}  // namespace

GeometryHandle uploadMesh(Backend& backend, const MeshData& data) {
  GeometryDescription description;
  description.topology = data.topology;
  forEachAttribute(data, [&](std::size_t location, const auto& values) {
    const auto components = static_cast<std::uint8_t>(values.front().length());
    description.attributes[location] = {static_cast<std::uint8_t>(description.stride), components};
    description.stride += components;
  });

  std::vector<float> vertices(data.positions.size() * description.stride);
  forEachAttribute(data, [&](std::size_t location, const auto& values) {
    std::size_t offset = description.attributes[location].offset;
    for (const auto& value : values) {
      std::memcpy(&vertices[offset], &value, sizeof value);
      offset += description.stride;
    }
  });
  description.vertices = vertices;

  std::vector<std::uint32_t> inOrder(data.indices.empty() ? data.positions.size() : 0);
  std::iota(inOrder.begin(), inOrder.end(), 0u);
  description.indices = data.indices.empty() ? inOrder : data.indices;
  return backend.createGeometry(description);
}

}  // namespace marsh
