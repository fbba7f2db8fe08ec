#pragma once

#include <marshlight/assets/mesh_data.h>

#include "assets/bsp/level_file.h"

namespace marsh {
class LoadContext;
}

namespace marsh::bsp {

/// Counter-clockwise triangles, in the file's units and axes.
struct Shape {
  std::vector<Vertex> vertices{};
  std::vector<std::uint32_t> indices{};
};

/// One for each of the file's surfaces. Patches that meet are cut alike, so no crack opens between them.
std::vector<Shape> makeSurfaceShapes(LoadContext& context, const LevelFile& file);

/// Appends the faces of a brush, in metres.
void addBrushFaces(LoadContext& context, const LevelFile& file, const Brush& brush, MeshData& mesh);

/// For points in rows. The front is where a row runs to the right and the next one lies above it.
std::vector<std::uint32_t> triangulateGrid(std::uint32_t columns, std::uint32_t rows);

}  // namespace marsh::bsp
