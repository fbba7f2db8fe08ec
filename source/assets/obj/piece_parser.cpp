#include "assets/obj/piece_parser.h"

#include <algorithm>
#include <array>
#include <utility>

#include "assets/surfaces/plain_parts.h"
#include "core/fail.h"

namespace marsh::obj {
namespace {

using StatementKind = Statement::Kind;

constexpr float kNoNumber = std::numeric_limits<float>::quiet_NaN();

constexpr auto kNamingKeywords = std::to_array<std::pair<std::string_view, StatementKind>>({
    {"o", StatementKind::Object},
    {"g", StatementKind::Group},
    {"usemtl", StatementKind::Material},
    {"mtllib", StatementKind::Library},
    {"s", StatementKind::Smoothing},
});

/// They change nothing that is drawn.
constexpr auto kHarmlessKeywords = std::to_array<std::string_view>(
    {"vp", "mg", "lod", "bevel", "c_interp", "d_interp", "maplib", "usemap", "shadow_obj", "trace_obj"});

/// Calls `visit(keyword)` with `text` just after it. Counting and parsing must see the very same statements.
template <class Visit>
void forEachStatement(TextScanner& text, const Visit& visit) {
  while (text.findWord()) {
    const std::string_view keyword = text.readWord();
    if (keyword.starts_with('#')) {
      text.skipComment();
      continue;
    }
    if (!keyword.empty()) visit(keyword);
    text.skipLine();
  }
}

class PieceParser {
 public:
  PieceParser(PieceWork& work, const Contents& contents, Budget& budget)
      : work_(work),
        contents_(contents),
        budget_(budget),
        text_(work.text),
        next_(work.before),
        statements_(work.piece.statements),
        corners_(work.piece.corners) {}

  void run() {
    reserveWithin(budget_, corners_, 3 * work_.faceCount);
    forEachStatement(text_, [this](std::string_view keyword) {
      if (keyword == "f") {
        readFace();
      } else if (keyword == "v") {
        readPosition();
      } else if (keyword == "vt") {
        readTexCoord();
      } else if (keyword == "vn") {
        glm::vec3& normal = contents_.normals[next_.normals++];
        for (int axis = 0; axis < 3; ++axis) normal[axis] = narrowToFloat(text_.readNumber());
      } else {
        readOther(keyword);
      }
    });
  }

 private:
  template <class Item>
  void append(std::vector<Item>& items, Item item) {
    reserveWithin(budget_, items, 1);
    items.push_back(std::move(item));
  }

  void readPosition() {
    const std::size_t index = next_.positions++;
    glm::vec3& position = contents_.positions[index];
    for (int axis = 0; axis < 3; ++axis) {
      const std::size_t offset = text_.getOffset();
      const std::optional<double> number = text_.tryReadNumber();
      position[axis] = number ? narrowToFloat(*number) : kNoNumber;
      if (!std::isnan(position[axis])) continue;
      if (!number && !text_.hasValue()) text_.failAsNoNumber();
      // That is an error only if something uses the vertex.
      position = glm::vec3(kNoNumber);
      append(work_.badPositions, {index, offset});
      return;
    }

    // One more number is a weight, which only curves use.
    glm::vec3 color;
    for (int channel = 0; channel < 3; ++channel) {
      if (!text_.hasValue()) return;
      color[channel] = narrowToFloat(text_.readNumber());
    }
    if (work_.colors.empty()) {
      reserveWithin(budget_, work_.colors, work_.counts.positions);
      work_.colors.assign(work_.counts.positions, glm::vec3(kNoNumber));
    }
    work_.colors[index - work_.before.positions] = color;
  }

  void readTexCoord() {
    const float u = narrowToFloat(text_.readNumber());
    const float v = text_.hasValue() ? narrowToFloat(text_.readNumber()) : 0.0f;
    const bool isBad = std::isnan(u) || std::isnan(v);
    if (isBad) work_.hasBadTexCoords = true;
    contents_.texCoords[next_.texCoords++] = isBad ? glm::vec2(0.0f) : glm::vec2(u, 1.0f - v);
  }

  [[noreturn]] void failAsNoCorner(std::size_t offset) const {
    const std::string word = quoteWord(text_.from(offset).readWord());
    text_.failHere(word + " is not a corner such as 1, 1/2, 1//3 or 1/2/3");
  }

  /// A negative index counts back from the `sofar` items before this line.
  std::uint32_t resolve(std::int64_t index, std::size_t sofar, std::size_t total, const char* what) const {
    const auto result = static_cast<std::uint64_t>(index < 0 ? index + static_cast<std::int64_t>(sofar) : index - 1);
    if (result >= total) [[unlikely]] {
      failAsOutOfRange(index, index < 0 ? sofar : total, what);
    }
    return static_cast<std::uint32_t>(result);
  }

  [[noreturn]] void failAsOutOfRange(std::int64_t index, std::size_t count, const char* what) const {
    text_.failHere(fmt::format("there is no {} {} among the {} {}", what, index, count,
                               index < 0 ? "before this line" : "in the file, which count from 1"));
  }

  /// Exporters write 0 for none, and keep the indices of a kind of vertex that they leave out.
  std::uint32_t readOptionalIndex(std::size_t sofar, std::size_t total, const char* what) {
    const std::int64_t index = text_.tryReadInteger().value_or(0);
    return index == 0 || total == 0 ? kAbsent : resolve(index, sofar, total, what);
  }

  /// Appends the corners of this line, and returns how many they are.
  std::size_t readCorners() {
    const VertexCounts& totals = contents_.counts;
    std::size_t count = 0;
    for (; text_.hasValue(); ++count) {
      const std::size_t start = text_.getOffset();
      const std::optional<std::int64_t> position = text_.tryReadInteger();
      if (!position) failAsNoCorner(start);
      Corner corner{resolve(*position, next_.positions, totals.positions, "vertex")};
      if (text_.skip('/')) {
        corner.texCoord = readOptionalIndex(next_.texCoords, totals.texCoords, "texture coordinate");
        if (text_.skip('/')) corner.normal = readOptionalIndex(next_.normals, totals.normals, "normal");
      }
      if (!text_.isAtWordEnd()) failAsNoCorner(start);
      append(corners_, corner);
    }
    return count;
  }

  /// The corners from `begin` on are of this kind.
  void endRun(StatementKind kind, std::size_t begin) {
    if (begin == corners_.size()) return;
    if (statements_.empty() || statements_.back().kind != kind) append(statements_, {.kind = kind, .begin = begin});
    statements_.back().end = corners_.size();
  }

  void growTo(std::size_t size) {
    reserveWithin(budget_, corners_, size - corners_.size());
    corners_.resize(size);
  }

  void readFace() {
    const std::size_t begin = corners_.size();
    const std::size_t count = readCorners();
    // Some exporters write a loose edge as a face. At the very end, the file was more likely cut short.
    if (count == 2 && !text_.isAtEnd()) {
      endRun(StatementKind::Lines, begin);
      return;
    }
    if (count < 3) text_.failHere(fmt::format("a face needs 3 corners, but this has {}", count));
    const bool hasNormals = std::ranges::none_of(std::span(corners_).last(count),
                                                 [](const Corner& corner) { return corner.normal == kAbsent; });
    if (count > 3) {
      append(work_.polygons, {begin, count});
      growTo(begin + 3 * (count - 2));
    }
    endRun(hasNormals ? StatementKind::FacesWithNormals : StatementKind::Faces, begin);
  }

  void readLine() {
    const std::size_t begin = corners_.size();
    const std::size_t count = readCorners();
    if (count < 2) {
      endRun(StatementKind::Points, begin);
      return;
    }
    growTo(begin + 2 * (count - 1));
    for (std::size_t i = 2 * (count - 1) - 1; i > 0; --i) corners_[begin + i] = corners_[begin + (i + 1) / 2];
    endRun(StatementKind::Lines, begin);
  }

  void readOther(std::string_view keyword) {
    const auto* const naming =
        std::ranges::find_if(kNamingKeywords, [&](const auto& entry) { return entry.first == keyword; });
    if (naming != kNamingKeywords.end()) {
      append(statements_, {.kind = naming->second, .name = text_.readName()});
    } else if (keyword == "l") {
      readLine();
    } else if (keyword == "p") {
      const std::size_t begin = corners_.size();
      readCorners();
      endRun(StatementKind::Points, begin);
    } else if (keyword.find('\0') != std::string_view::npos) {
      text_.failHere("it is not text");
    } else if (!work_.unknownStatement && std::ranges::count(kHarmlessKeywords, keyword) == 0) {
      work_.unknownStatement = text_.from(text_.getOffset() - keyword.size());
    }
  }

  PieceWork& work_;
  const Contents& contents_;
  Budget& budget_;
  TextScanner text_;
  /// The index of the next vertex of each kind.
  VertexCounts next_;
  std::vector<Statement>& statements_;
  std::vector<Corner>& corners_;
};

}  // namespace

void countStatements(PieceWork& work) {
  TextScanner text = work.text;
  VertexCounts counts;
  std::size_t faces = 0;
  forEachStatement(text, [&](std::string_view keyword) {
    counts.positions += keyword == "v" ? 1 : 0;
    counts.texCoords += keyword == "vt" ? 1 : 0;
    counts.normals += keyword == "vn" ? 1 : 0;
    faces += keyword == "f" ? 1 : 0;
  });
  work.counts = counts;
  work.faceCount = faces;
}

void parsePiece(PieceWork& work, const Contents& contents, Budget& budget) {
  PieceParser(work, contents, budget).run();
}

}  // namespace marsh::obj
