#pragma once

#include <marshlight/core/geometry.h>

#include <cstdint>
#include <vector>

namespace marsh {

/// What a mesh's indices are grouped into. Loaders turn strips, fans and loops into these.
enum class Topology : std::uint8_t { Points, Lines, Triangles };

/// The vertices and indices of one mesh. Each attribute is either empty or as long as `positions`.
struct MeshData {
  Topology topology = Topology::Triangles;
  std::vector<glm::vec3> positions{};
  /// Without normals, triangles are shaded flat, and points and lines are unlit.
  std::vector<glm::vec3> normals{};
  /// `w` is +1 or -1, the side of the bitangent. Without tangents, normal maps follow the texture coordinates.
  std::vector<glm::vec4> tangents{};
  /// (0, 0) is the top left of a texture.
  std::vector<glm::vec2> texCoords{};
  std::vector<glm::vec2> secondTexCoords{};
  /// Linear light. They multiply the base colour.
  std::vector<glm::vec4> colors{};
  /// Front faces are counter-clockwise. Without indices, the vertices are taken in order.
  std::vector<std::uint32_t> indices{};
};

}  // namespace marsh
