#include "scene/nodes/patch_meshes.h"

#include <algorithm>

namespace marsh {
namespace {

/// About 30 MB, and as much again in a driver.
constexpr std::size_t kMeshesAlwaysKept = 512;
/// Enough for the views of one frame: split screens and mirrors.
constexpr std::uint64_t kViewsKept = 32;

template <class Visit>
void forEachSample(const SampleGrid& grid, const Visit& visit) {
  const glm::ivec2 cells = grid.countCells();
  for (int row = 0; row <= cells.y; ++row) {
    for (int column = 0; column <= cells.x; ++column) visit(grid.getSample(column, row));
  }
}

Ref<Mesh> createPatchMesh(const HeightField& field, const ChosenPatch& patch) {
  MeshData data = triangulate(field, patch.grid, patch.coarseSides);
  data.normals.reserve(data.positions.size());
  forEachSample(patch.grid, [&](glm::ivec2 sample) { data.normals.push_back(field.getNormal(sample)); });
  return Mesh::create(std::move(data));
}

}  // namespace

MeshData triangulate(const HeightField& field, const SampleGrid& grid, unsigned coarseSides) {
  const glm::ivec2 cells = grid.countCells();
  MeshData data;
  const std::size_t vertexCount = static_cast<std::size_t>(cells.x + 1) * (cells.y + 1);
  data.positions.reserve(vertexCount);
  data.texCoords.reserve(vertexCount);
  forEachSample(grid, [&](glm::ivec2 sample) {
    data.positions.push_back(field.getPosition(sample));
    data.texCoords.push_back(glm::vec2(sample) / glm::vec2(field.getLastSample()));
  });

  // An odd vertex on a coarse side gives way to the one before it. The last stays: the neighbour ends there too.
  const auto isOnCoarseSide = [&](int axis, int place) {
    return (place == 0 && (coarseSides >> 2 * axis & 1) != 0) ||
           (place == cells[axis] && (coarseSides >> 2 * axis & 2) != 0);
  };
  const auto getVertex = [&](int column, int row) {
    const int x = isOnCoarseSide(1, row) && column < cells.x ? column & ~1 : column;
    const int z = isOnCoarseSide(0, column) && row < cells.y ? row & ~1 : row;
    return static_cast<std::uint32_t>(z * (cells.x + 1) + x);
  };
  data.indices.resize(static_cast<std::size_t>(cells.x) * cells.y * 6);
  std::size_t count = 0;
  const auto addTriangle = [&](std::uint32_t a, std::uint32_t b, std::uint32_t c) {
    if (a == b || b == c || c == a) return;
    for (const std::uint32_t vertex : {a, b, c}) data.indices[count++] = vertex;
  };
  for (int row = 0; row < cells.y; ++row) {
    for (int column = 0; column < cells.x; ++column) {
      const std::uint32_t first = getVertex(column, row);
      const std::uint32_t last = getVertex(column + 1, row + 1);
      addTriangle(first, getVertex(column, row + 1), last);
      addTriangle(first, last, getVertex(column + 1, row));
    }
  }
  data.indices.resize(count);
  return data;
}

void PatchMeshes::startView() {
  ++view_;
  if (entries_.size() <= std::max(kMeshesAlwaysKept, sizeAfterSweep_ * 3 / 2)) return;
  std::erase_if(entries_, [&](const auto& entry) { return entry.second.lastView + kViewsKept < view_; });
  sizeAfterSweep_ = entries_.size();
}

const Mesh& PatchMeshes::get(const HeightField& field, const ChosenPatch& patch) {
  Entry& entry = entries_[patch.number << std::size(kPatchSides) | patch.coarseSides];
  if (!entry.mesh) entry.mesh = createPatchMesh(field, patch);
  entry.lastView = view_;
  return *entry.mesh;
}

}  // namespace marsh
