#pragma once

#include <marshlight/assets/mesh_data.h>

#include "assets/ply/header.h"

namespace marsh {
class LoadContext;
}

namespace marsh::ply {

/// Faces or edges. Each vector of attributes is full or empty.
struct Shapes {
  /// How many corners each has.
  std::vector<std::uint32_t> sizes{};
  /// For each corner. They are in range.
  std::vector<std::uint32_t> indices{};
  std::vector<glm::vec2> texCoords{};
  /// For each shape.
  std::vector<glm::vec4> colors{};
  /// For each shape, an index into `Header::textureFiles` that may be out of range.
  std::vector<std::uint32_t> textures{};
};

/// A file's elements, in the engine's conventions.
struct Contents {
  /// It has no indices. Positions and normals may be NaN.
  MeshData vertices{};
  Shapes faces{};
  /// The triangles of the strips.
  Shapes strips{};
  Shapes edges{};
};

Contents readContents(std::string_view file, const Header& header, LoadContext& context);

}  // namespace marsh::ply
