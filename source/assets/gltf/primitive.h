#pragma once

#include <marshlight/assets/mesh_data.h>

#include <array>
#include <map>
#include <optional>

#include "assets/gltf/accessor.h"

namespace tinygltf {
struct Primitive;
}

namespace marsh {
class Budget;
}

namespace marsh::gltf {

/// The file's numbers of the two sets of texture coordinates that a mesh keeps.
using TexCoordSets = std::array<int, 2>;

/// Reads one primitive, which has positions. Only the vertices that its indices use are read, since many primitives may
/// share one large accessor.
class PrimitiveReader {
 public:
  PrimitiveReader(const Document& document, const tinygltf::Primitive& primitive, const TexCoordSets& sets);

  [[nodiscard]] MeshData& getMesh() { return mesh_; }
  [[nodiscard]] const tinygltf::Primitive& getPrimitive() const { return primitive_; }
  [[nodiscard]] Budget& getBudget() const;
  /// Which of the file's vertices the mesh has.
  [[nodiscard]] const Selection& getVertices() const { return vertices_; }
  /// Looks in the attributes of the primitive or of a morph target, and checks the count.
  [[nodiscard]] std::optional<Accessor> findAttribute(const std::map<std::string, int>& attributes,
                                                      const std::string& name) const;
  /// Reads normals or tangents, or their offsets. Empty if they are absent or not finite.
  template <class T>
  [[nodiscard]] std::vector<T> readDirections(const std::map<std::string, int>& attributes,
                                              const std::string& name) const;

 private:
  void readIndices();
  void readAttributes(const TexCoordSets& sets);
  [[nodiscard]] std::vector<glm::vec2> readTexCoords(int set) const;
  void readCustomAttributes();

  const Document& document_;
  const tinygltf::Primitive& primitive_;
  Accessor positions_;
  Selection vertices_;
  MeshData mesh_;
};

/// False for a primitive with no positions, or too few for one point, line or triangle.
bool drawsAnything(const Document& document, const tinygltf::Primitive& primitive);

}  // namespace marsh::gltf
