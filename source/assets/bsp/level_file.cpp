#include "assets/bsp/level_file.h"

#include <cmath>

#include "core/byte_reader.h"
#include "core/fail.h"

namespace marsh::bsp {
namespace {

static_assert(sizeof(Vertex) == 44 && sizeof(Surface) == 104 && sizeof(BrushModel) == 40 && sizeof(Brush) == 12);

constexpr std::size_t kLumpCount = 17;
constexpr std::size_t kShaderNameSize = 64;
constexpr std::size_t kShaderEntrySize = kShaderNameSize + 8;
constexpr std::size_t kMaxShaders = 16384;
constexpr std::uint32_t kMaxBrushSides = 1024;

class Lumps {
 public:
  explicit Lumps(ByteSpan bytes) : file_(bytes, "its header") {
    if (asText(file_.readBytes(4)) != "IBSP") fail("it is not a Quake 3 level, which starts with IBSP");
    const auto version = file_.read<std::int32_t>();
    if (version != 46 && version != 47) {
      fail("it is of IBSP version {}, but only 46 and 47, those of Quake 3, are read", version);
    }
    places_ = file_.readArray<Range>(kLumpCount);
    for (std::size_t lump = 0; lump < kLumpCount; ++lump) {
      if (places_[lump].count > 0 && std::uint64_t{places_[lump].first} + places_[lump].count > bytes.size()) {
        fail("it is cut short: lump {} goes past the end of its {} bytes", lump, bytes.size());
      }
    }
  }

  [[nodiscard]] ByteSpan getBytes(std::size_t lump, std::size_t itemSize, std::string_view what) const {
    const auto [offset, size] = places_[lump];
    if (size % itemSize != 0) fail("{} take {} bytes, which is not a multiple of {}", what, size, itemSize);
    return size == 0 ? ByteSpan() : file_.at(offset, what).readBytes(size);
  }

  template <class Item>
  [[nodiscard]] std::vector<Item> read(std::size_t lump, std::string_view what) const {
    const ByteSpan bytes = getBytes(lump, sizeof(Item), what);
    return ByteReader(bytes, what).readArray<Item>(bytes.size() / sizeof(Item));
  }

 private:
  ByteReader file_;
  std::vector<Range> places_;
};

std::vector<ShaderEntry> readShaderEntries(ByteSpan bytes) {
  const std::size_t count = bytes.size() / kShaderEntrySize;
  if (count > kMaxShaders) fail("it has {} shaders, above the limit of {}", count, kMaxShaders);
  ByteReader reader(bytes, "its shaders");
  std::vector<ShaderEntry> entries(count);
  for (ShaderEntry& entry : entries) {
    entry.name = reader.readText(kShaderNameSize);
    entry.flags = reader.read<std::uint32_t>();
    entry.contents = reader.read<std::uint32_t>();
  }
  return entries;
}

void checkRange(const char* owner, std::size_t index, Range range, const char* items, std::size_t count) {
  if (range.count > 0 && std::uint64_t{range.first} + range.count > count) {
    fail("{} {} uses {} {} to {}, but there are only {}", owner, index, items, range.first,
         std::uint64_t{range.first} + range.count - 1, count);
  }
}

/// Compilers leave garbage in the coordinates that a surface does not use.
template <class Vector>
void zeroWildValues(Vector& vector) {
  for (int axis = 0; axis < Vector::length(); ++axis) {
    if (!(std::abs(vector[axis]) <= kMaxCoordinate)) vector[axis] = 0.0f;
  }
}

void checkGeometry(LevelFile& file) {
  for (std::size_t index = 0; index < file.vertices.size(); ++index) {
    Vertex& vertex = file.vertices[index];
    if (!isInWorld(vertex.position)) fail("vertex {} is not within {} units of the origin", index, kMaxCoordinate);
    zeroWildValues(vertex.texCoord);
    zeroWildValues(vertex.lightCoord);
    zeroWildValues(vertex.normal);
  }
  for (std::size_t index = 0; index < file.surfaces.size(); ++index) {
    const Surface& surface = file.surfaces[index];
    if (!surface.hasShape()) continue;
    checkRange("surface", index, {surface.shader, 1}, "shaders", file.shaders.size());
    checkRange("surface", index, surface.vertices, "vertices", file.vertices.size());
    if (surface.type != Surface::Type::Patch) {
      checkRange("surface", index, surface.indices, "indices", file.indices.size());
    } else if (surface.width < 3 || surface.height < 3 || surface.width % 2 == 0 || surface.height % 2 == 0 ||
               std::uint64_t{surface.width} * surface.height > surface.vertices.count) {
      fail("surface {} is a patch of {}x{} with {} vertices, but its sides must be odd and at least 3", index,
           surface.width, surface.height, surface.vertices.count);
    }
  }
}

void checkBrushesAndModels(LevelFile& file) {
  for (Plane& plane : file.planes) {
    if (!isInWorld(plane.normal) || !isInWorld(glm::vec3(plane.distance / 2))) plane = {};
  }
  for (std::size_t index = 0; index < file.sides.size(); ++index) {
    checkRange("brush side", index, {file.sides[index].plane, 1}, "planes", file.planes.size());
  }
  for (std::size_t index = 0; index < file.brushes.size(); ++index) {
    const Brush& brush = file.brushes[index];
    checkRange("brush", index, {brush.shader, 1}, "shaders", file.shaders.size());
    checkRange("brush", index, brush.sides, "sides", file.sides.size());
    if (brush.sides.count > kMaxBrushSides) {
      fail("brush {} has {} sides, above the limit of {}", index, brush.sides.count, kMaxBrushSides);
    }
  }
  for (std::size_t index = 0; index < file.models.size(); ++index) {
    BrushModel& model = file.models[index];
    checkRange("model", index, model.surfaces, "surfaces", file.surfaces.size());
    checkRange("model", index, model.brushes, "brushes", file.brushes.size());
    zeroWildValues(model.min);
    zeroWildValues(model.max);
  }
}

}  // namespace

bool isInWorld(const glm::vec3& point) {
  return std::abs(point.x) <= kMaxCoordinate && std::abs(point.y) <= kMaxCoordinate &&
         std::abs(point.z) <= kMaxCoordinate;
}

LevelFile readLevelFile(ByteSpan bytes) {
  const Lumps lumps(bytes);
  const std::string_view entities = asText(lumps.getBytes(0, 1, "its entities"));
  LevelFile file{.entities = entities.substr(0, entities.find('\0')),
                 .shaders = readShaderEntries(lumps.getBytes(1, kShaderEntrySize, "its shaders")),
                 .planes = lumps.read<Plane>(2, "its planes"),
                 .models = lumps.read<BrushModel>(7, "its models"),
                 .brushes = lumps.read<Brush>(8, "its brushes"),
                 .sides = lumps.read<BrushSide>(9, "its brush sides"),
                 .vertices = lumps.read<Vertex>(10, "its vertices"),
                 .indices = lumps.read<std::uint32_t>(11, "its indices"),
                 .surfaces = lumps.read<Surface>(13, "its surfaces"),
                 .lightmaps = lumps.getBytes(14, kLightmapBytes, "its lightmaps")};
  if (file.models.empty()) {
    file.models.push_back({.surfaces = {0, static_cast<std::uint32_t>(file.surfaces.size())},
                           .brushes = {0, static_cast<std::uint32_t>(file.brushes.size())}});
  }
  checkGeometry(file);
  checkBrushesAndModels(file);
  return file;
}

}  // namespace marsh::bsp
