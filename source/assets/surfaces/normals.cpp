#include "assets/surfaces/normals.h"

#include <glm/geometric.hpp>

#include <array>
#include <cmath>

namespace marsh {
namespace {

/// For a vertex that no triangle gives a direction.
constexpr glm::vec3 kAnyNormal(0.0f, 1.0f, 0.0f);

}  // namespace

glm::vec3 normalizeOrZero(const glm::vec3& vector) {
  // The square of a float may not fit one.
  const glm::dvec3 wide(vector);
  const double length = glm::length(wide);
  return length > 0.0 && std::isfinite(length) ? glm::vec3(wide * (1.0 / length)) : glm::vec3(0.0f);
}

std::vector<glm::vec3> computeSmoothNormals(std::span<const glm::vec3> positions,
                                            std::span<const std::uint32_t> indices) {
  std::vector<glm::vec3> normals(positions.size(), glm::vec3(0.0f));
  for (std::size_t first = 0; first + 3 <= indices.size(); first += 3) {
    const auto corners = indices.subspan(first, 3);
    std::array<glm::vec3, 3> edges{};
    for (std::size_t i = 0; i < 3; ++i) {
      edges[i] = normalizeOrZero(positions[corners[(i + 1) % 3]] - positions[corners[i]]);
    }
    const glm::vec3 normal = normalizeOrZero(glm::cross(edges[0], edges[1]));
    for (std::size_t i = 0; i < 3; ++i) {
      normals[corners[i]] += normal * std::acos(glm::clamp(-glm::dot(edges[i], edges[(i + 2) % 3]), -1.0f, 1.0f));
    }
  }
  for (glm::vec3& normal : normals) {
    normal = normalizeOrZero(normal);
    if (normal == glm::vec3(0.0f)) normal = kAnyNormal;
  }
  return normals;
}

void repairNormals(MeshData& mesh) {
  std::size_t lacking = 0;
  for (glm::vec3& normal : mesh.normals) {
    if (std::abs(glm::dot(normal, normal) - 1.0f) < 1e-5f) continue;
    normal = normalizeOrZero(normal);
    if (normal == glm::vec3(0.0f)) ++lacking;
  }
  if (lacking == mesh.normals.size()) mesh.normals = std::vector<glm::vec3>();
  if (lacking == 0 || mesh.normals.empty()) return;

  std::span<const std::uint32_t> triangles;
  if (mesh.topology == Topology::Triangles) triangles = mesh.indices;
  const std::vector<glm::vec3> computed = computeSmoothNormals(mesh.positions, triangles);
  for (std::size_t vertex = 0; vertex < computed.size(); ++vertex) {
    if (mesh.normals[vertex] == glm::vec3(0.0f)) mesh.normals[vertex] = computed[vertex];
  }
}

}  // namespace marsh
