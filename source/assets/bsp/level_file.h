#pragma once

#include <marshlight/core/color.h>
#include <marshlight/core/geometry.h>

#include <array>
#include <string>
#include <vector>

#include "core/bytes.h"

// The lumps of an IBSP file that matter for drawing and collision.
namespace marsh::bsp {

inline constexpr float kMetresPerUnit = 0.0254f;
/// The farthest that anything lies from the origin along an axis. The game's own limit is 65,536.
inline constexpr float kMaxCoordinate = 1 << 20;
inline constexpr int kLightmapSide = 128;
inline constexpr std::size_t kLightmapBytes = std::size_t{3} * kLightmapSide * kLightmapSide;

/// The file has Z up.
inline glm::vec3 toEngineAxes(const glm::vec3& vector) {
  return {vector.x, vector.z, -vector.y};
}

inline glm::vec3 toMetres(const glm::vec3& point) {
  return toEngineAxes(point) * kMetresPerUnit;
}

/// A shader's name, and what the map compiler noted from its script.
struct ShaderEntry {
  static constexpr std::uint32_t kSky = 0x4;
  static constexpr std::uint32_t kNoMarks = 0x20;
  static constexpr std::uint32_t kNoDraw = 0x80;
  static constexpr std::uint32_t kNoLightmap = 0x400;
  static constexpr std::uint32_t kNonSolid = 0x4000;
  static constexpr std::uint32_t kAlphaShadow = 0x10000;

  static constexpr std::uint32_t kSolid = 0x1;
  static constexpr std::uint32_t kLava = 0x8;
  static constexpr std::uint32_t kSlime = 0x10;
  static constexpr std::uint32_t kWater = 0x20;
  static constexpr std::uint32_t kFog = 0x40;
  static constexpr std::uint32_t kPlayerClip = 0x10000;
  static constexpr std::uint32_t kTranslucent = 0x20000000;

  std::string name{};
  std::uint32_t flags = 0;
  std::uint32_t contents = 0;

  [[nodiscard]] bool blocksPlayers() const { return (contents & (kSolid | kPlayerClip)) != 0; }
};

struct Range {
  std::uint32_t first = 0;
  std::uint32_t count = 0;

  template <class Item>
  [[nodiscard]] std::span<const Item> of(const std::vector<Item>& items) const {
    return count == 0 ? std::span<const Item>() : std::span(items).subspan(first, count);
  }
};

struct Vertex {
  glm::vec3 position{};
  glm::vec2 texCoord{};
  glm::vec2 lightCoord{};
  glm::vec3 normal{};
  Color color{};
};

struct Surface {
  enum class Type : std::uint32_t { Polygon = 1, Patch = 2, Mesh = 3 };

  std::uint32_t shader = 0;
  std::int32_t fog = 0;
  Type type{};
  Range vertices{};
  Range indices{};
  /// Negative for none.
  std::int32_t lightmap = -1;
  std::array<std::uint32_t, 16> unused{};
  /// Of a patch, in control points.
  std::uint32_t width = 0;
  std::uint32_t height = 0;

  /// Flares have none.
  [[nodiscard]] bool hasShape() const { return type == Type::Polygon || type == Type::Patch || type == Type::Mesh; }
};

struct Plane {
  glm::vec3 normal{};
  float distance = 0.0f;
};

struct BrushSide {
  std::uint32_t plane = 0;
  std::uint32_t shader = 0;
};

/// The space behind all its sides.
struct Brush {
  Range sides{};
  std::uint32_t shader = 0;
};

/// The world, or an entity such as a door.
struct BrushModel {
  glm::vec3 min{};
  glm::vec3 max{};
  Range surfaces{};
  Range brushes{};
};

/// Every index and range in it is valid, every number is finite, and there is at least one model.
struct LevelFile {
  std::string_view entities{};
  std::vector<ShaderEntry> shaders{};
  std::vector<Plane> planes{};
  std::vector<BrushModel> models{};
  std::vector<Brush> brushes{};
  std::vector<BrushSide> sides{};
  std::vector<Vertex> vertices{};
  /// Clockwise, and counted from a surface's first vertex. They alone are checked where they are used.
  std::vector<std::uint32_t> indices{};
  std::vector<Surface> surfaces{};
  ByteSpan lightmaps{};
};

/// Throws an `Error` that gives the cause alone.
LevelFile readLevelFile(ByteSpan bytes);

bool isInWorld(const glm::vec3& point);

}  // namespace marsh::bsp
