#pragma once

#include <marshlight/core/geometry.h>

#include <cstdint>
#include <string>
#include <vector>

#include "core/large_buffer.h"

namespace marsh {
class LoadContext;
}

namespace marsh::obj {

inline constexpr std::uint32_t kAbsent = ~0u;

/// Indices from 0, which are in range or, but for `position`, `kAbsent`.
struct Corner {
  std::uint32_t position = kAbsent;
  std::uint32_t texCoord = kAbsent;
  std::uint32_t normal = kAbsent;
};

/// A statement that names something, or a run of elements of one kind.
struct Statement {
  enum class Kind : std::uint8_t {
    Object,
    Group,
    Material,
    Library,
    Smoothing,
    Points,
    Lines,
    Faces,
    FacesWithNormals
  };

  Kind kind = Kind::Object;
  std::string name{};
  /// A run's part of `Piece::corners`.
  std::size_t begin = 0;
  std::size_t end = 0;
};

/// What some whole lines of the file say.
struct Piece {
  std::vector<Statement> statements;
  /// Three for each triangle, two for each line and one for each point.
  std::vector<Corner> corners;
};

struct VertexCounts {
  std::size_t positions = 0;
  std::size_t texCoords = 0;
  std::size_t normals = 0;
};

/// A file's numbers, in the engine's conventions. A file of vertices alone gets a point for each.
struct Contents {
  VertexCounts counts;
  /// Those that a corner uses are finite.
  LargeBuffer<glm::vec3> positions;
  LargeBuffer<glm::vec2> texCoords;
  /// They may have any length, or be NaN.
  LargeBuffer<glm::vec3> normals;
  /// One for each position, or none.
  std::vector<glm::vec4> colors;
  std::vector<Piece> pieces;
};

/// The progress after `readContents`.
inline constexpr double kShareParsed = 0.8;

/// Parses on all threads.
Contents readContents(std::string_view text, LoadContext& context);

}  // namespace marsh::obj
