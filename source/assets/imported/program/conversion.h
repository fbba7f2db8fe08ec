#pragma once

#include <assimp/scene.h>

#include <map>
#include <string_view>

#include "assets/imported/answer.h"

// From assimp's scene to the engine's conventions. All of this runs in marshlight_importer, where a crash does no harm.
namespace marsh::imported {

enum class Format : std::uint8_t { Collada, Fbx, Ms3d, ThreeDs, X };

/// Where a camera or spot light of a 3DS file looks.
struct Aim {
  glm::vec3 position{0.0f};
  glm::vec3 target{0.0f};
  /// Degrees. Only a camera has it.
  float roll = 0.0f;
};

/// Throws `Error` if the file is cut short, which assimp often overlooks, and rewrites what assimp would misread.
void mendFile(std::string& file, Format format);
/// By name. assimp loses these once they are animated.
std::map<std::string, Aim, std::less<>> read3dsAims(std::string_view file);

struct Conversion {
  /// The first node of this name.
  [[nodiscard]] std::optional<std::size_t> findNode(std::string_view name) const;
  /// Linear light, from a colour as the file holds it.
  [[nodiscard]] glm::vec4 toLinear(const glm::vec4& color) const;
  void warn(std::string message);

  const aiScene& scene;
  Format format;
  std::string_view file;
  bool isFromBlender = false;
  std::map<std::string, Aim, std::less<>> aims{};
  Answer answer{};
  std::multimap<std::string, std::size_t, std::less<>> nodesByName{};
  /// By assimp's index.
  std::map<unsigned, std::size_t> materials{};
  /// Those of the meshes that have no bones, by assimp's index.
  std::map<unsigned, std::vector<ModelData::Part>> rigidParts{};
};

Answer convertScene(const aiScene& scene, Format format, std::string_view file);
/// Gives a node its parts, its skin and its morph weights.
void attachMeshes(Conversion& conversion, const aiNode& source, std::size_t node);
/// Converts the materials that the meshes have used.
void convertMaterials(Conversion& conversion);
void convertAnimations(Conversion& conversion);

inline std::string toString(const aiString& text) {
  return text.C_Str();
}

inline glm::vec3 toVector(const aiVector3D& vector) {
  return {vector.x, vector.y, vector.z};
}

inline glm::mat4 toMatrix(const aiMatrix4x4& m) {
  return {m.a1, m.b1, m.c1, 0.0f, m.a2, m.b2, m.c2, 0.0f, m.a3, m.b3, m.c3, 0.0f, m.a4, m.b4, m.c4, 1.0f};
}

}  // namespace marsh::imported
