#pragma once

#include "assets/obj/contents.h"
#include "assets/surfaces/text_scanner.h"

namespace marsh {
class Budget;
}

namespace marsh::obj {

/// A face of more than three corners. They lie at the start of the room for its triangles.
struct Polygon {
  std::size_t begin = 0;
  std::size_t cornerCount = 0;
};

struct BadPosition {
  std::size_t index = 0;
  /// Of the word that is not a finite number.
  std::size_t offset = 0;
};

/// The work on one piece of the text, which needs no other piece.
struct PieceWork {
  TextScanner text;
  VertexCounts counts{};
  std::size_t faceCount = 0;
  /// The vertices of the pieces before it.
  VertexCounts before{};

  Piece piece{};
  std::vector<Polygon> polygons{};
  /// As in the file, with NaN where a vertex has none. Empty if none has.
  std::vector<glm::vec3> colors{};
  std::vector<BadPosition> badPositions{};
  /// Just before the first statement that is not read.
  std::optional<TextScanner> unknownStatement{};
  bool hasBadTexCoords = false;
};

/// Fills `counts` and `faceCount`.
void countStatements(PieceWork& work);

/// Fills the rest of `work`, and its part of the vertices in `contents`, which have their full size.
void parsePiece(PieceWork& work, const Contents& contents, Budget& budget);

}  // namespace marsh::obj
