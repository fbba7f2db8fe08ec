#pragma once

#include <marshlight/core/geometry.h>

#include <glm/ext/vector_uint4_sized.hpp>

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace marsh {

/// What a mesh's indices are grouped into. Loaders turn strips, fans and loops into these.
enum class Topology : std::uint8_t { Points, Lines, Triangles };

/// Offsets that are added to a mesh's vertices, times a weight. Each is either empty or as long as its positions.
struct MorphTarget {
  std::string name{};
  std::vector<glm::vec3> positions{};
  std::vector<glm::vec3> normals{};
  std::vector<glm::vec3> tangents{};
};

/// The most custom attributes of a mesh.
inline constexpr std::size_t kMaxCustomAttributes = 3;

/// Numbers of your own for each vertex, which a shader reads by name.
struct CustomAttribute {
  std::string name{};
  std::vector<glm::vec4> values{};
};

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
  /// The four joints that move a vertex, as indices into `Pose::joints`, and their shares. A mesh has both or neither.
  std::vector<glm::u16vec4> joints{};
  std::vector<glm::vec4> jointWeights{};
  std::vector<MorphTarget> morphTargets{};
  std::vector<CustomAttribute> customAttributes{};
};

/// The shape of a mesh at one moment. Morph targets apply first, and then joints.
struct Pose {
  /// For each joint, from the mesh's own space to the same space as posed. With none, the skin does not move.
  std::span<const glm::mat4x3> joints{};
  /// One for each morph target. Those that are missing count as 0.
  std::span<const float> morphWeights{};

  [[nodiscard]] bool isEmpty() const { return joints.empty() && morphWeights.empty(); }
};

}  // namespace marsh
