#include "assets/obj/contents.h"

#include <algorithm>
#include <atomic>

#include "assets/load_context.h"
#include "assets/obj/piece_parser.h"
#include "assets/surfaces/plain_parts.h"
#include "assets/surfaces/triangulation.h"
#include "core/fail.h"

namespace marsh::obj {
namespace {

constexpr std::size_t kPieceBytes = 1 << 18;

std::vector<PieceWork> cutIntoPieces(std::string_view text) {
  const TextScanner whole(text, true);
  std::vector<PieceWork> works;
  for (std::size_t begin = 0; begin < text.size();) {
    TextScanner rest = whole.from(std::min(begin + kPieceBytes, text.size()));
    // The first step may start between a CR and its LF, and so miss a backslash.
    rest.skipLine();
    rest.skipLine();
    works.push_back({whole.slice(begin, rest.getOffset())});
    begin = rest.getOffset();
  }
  return works;
}

void allocateVertices(std::span<PieceWork> works, Contents& contents, Budget& budget) {
  auto& [positions, texCoords, normals] = contents.counts;
  for (PieceWork& work : works) {
    work.before = contents.counts;
    positions += work.counts.positions;
    texCoords += work.counts.texCoords;
    normals += work.counts.normals;
  }
  if (positions == 0) fail("it has no vertices, so it is not an OBJ model");
  budget.spend((positions + normals) * sizeof(glm::vec3) + texCoords * sizeof(glm::vec2));
  contents.positions.reserve(positions);
  contents.texCoords.reserve(texCoords);
  contents.normals.reserve(normals);
}

void addPointForEachVertex(PieceWork& work, const VertexCounts& counts, Budget& budget) {
  budget.spend(counts.positions * sizeof(Corner));
  work.piece.corners.reserve(counts.positions);
  for (std::uint32_t i = 0; i < counts.positions; ++i) {
    work.piece.corners.push_back({i, kAbsent, counts.normals == counts.positions ? i : kAbsent});
  }
  work.piece.statements.push_back({.kind = Statement::Kind::Points, .end = counts.positions});
}

void checkBadPositions(std::span<const PieceWork> works, const Contents& contents, LoadContext& context) {
  const auto first = std::ranges::find_if(works, [](const PieceWork& work) { return !work.badPositions.empty(); });
  if (first == works.end()) return;
  std::size_t used = kAbsent;
  for (const PieceWork& work : works) {
    // The room for a polygon's triangles holds `kAbsent` so far.
    for (const Corner& corner : work.piece.corners) {
      if (corner.position < used && std::isnan(contents.positions[corner.position].x)) used = corner.position;
    }
  }
  for (const PieceWork& work : works) {
    const auto bad = std::ranges::find(work.badPositions, used, &BadPosition::index);
    if (bad != work.badPositions.end()) work.text.from(bad->offset).failAsNoNumber();
  }
  context.warn(first->text.from(first->badPositions[0].offset).describeNoNumber() + ", but nothing uses that vertex");
}

void warnOfWhatIsLost(std::span<const PieceWork> works, LoadContext& context) {
  if (std::ranges::any_of(works, &PieceWork::hasBadTexCoords)) {
    context.warn("some texture coordinates are not finite, and are set to 0");
  }
  for (const PieceWork& work : works) {
    if (!work.unknownStatement) continue;
    TextScanner text = *work.unknownStatement;
    const std::string keyword = quoteWord(text.readWord());
    context.warn(text.describe(fmt::format("the statement {} is not read", keyword)));
    return;
  }
}

void triangulatePolygons(PieceWork& work, const Contents& contents, Budget& budget) {
  if (work.polygons.empty()) return;
  const std::size_t most = std::ranges::max(work.polygons, {}, &Polygon::cornerCount).cornerCount;
  budget.spend(most * (Triangulator::kBytesPerCorner + sizeof(Corner) + sizeof(glm::vec3)));
  Triangulator triangulator;
  std::vector<Corner> outline;
  std::vector<glm::vec3> points;
  for (const Polygon& polygon : work.polygons) {
    Corner* next = &work.piece.corners[polygon.begin];
    outline.assign(next, next + polygon.cornerCount);
    points.clear();
    for (const Corner& corner : outline) points.push_back(contents.positions[corner.position]);
    for (const std::uint32_t index : triangulator.triangulate(points)) *next++ = outline[index];
  }
}

std::vector<glm::vec4> joinColors(std::span<const PieceWork> works, std::size_t count, LoadContext& context) {
  if (std::ranges::all_of(works, [](const PieceWork& work) { return work.colors.empty(); })) return {};
  // Some tools write bytes, and others overshoot 1 a little.
  constexpr float kMostOfUnitRange = 1.5f;
  bool areBytes = false;
  for (const PieceWork& work : works) {
    for (const glm::vec3& color : work.colors) {
      areBytes = areBytes || std::max({color.r, color.g, color.b}) > kMostOfUnitRange;
    }
  }
  context.geometryBudget.spend(count * sizeof(glm::vec4));
  std::vector<glm::vec4> colors(count, glm::vec4(1.0f));
  for (const PieceWork& work : works) {
    std::size_t next = work.before.positions;
    for (const glm::vec3& color : work.colors) colors[next++] = {color / (areBytes ? 255.0f : 1.0f), 1.0f};
  }
  convertVertexColors(colors, context.jobs);
  return colors;
}

}  // namespace

Contents readContents(std::string_view text, LoadContext& context) {
  Budget& budget = context.geometryBudget;
  std::vector<PieceWork> works = cutIntoPieces(text);
  std::atomic<std::size_t> steps = 0;
  const auto runPass = [&](const std::function<void(PieceWork&)>& pass) {
    constexpr double kPassCount = 3.0;
    forEachPiece(context.jobs, works.size(), [&](std::size_t index) {
      pass(works[index]);
      context.reportProgress(kShareParsed * static_cast<double>(++steps) / kPassCount / works.size());
    });
  };

  // Counting first lets each piece write its vertices in place, and check its indices as it reads them.
  Contents contents;
  runPass(countStatements);
  allocateVertices(works, contents, budget);
  runPass([&](PieceWork& work) { parsePiece(work, contents, budget); });
  if (std::ranges::all_of(works, [](const PieceWork& work) { return work.piece.corners.empty(); })) {
    if (contents.counts.texCoords > 0) context.warn("it has texture coordinates but no faces, so it may be cut short");
    addPointForEachVertex(works.back(), contents.counts, budget);
  }
  checkBadPositions(works, contents, context);
  warnOfWhatIsLost(works, context);
  runPass([&](PieceWork& work) { triangulatePolygons(work, contents, budget); });

  contents.colors = joinColors(works, contents.counts.positions, context);
  for (PieceWork& work : works) contents.pieces.push_back(std::move(work.piece));
  return contents;
}

}  // namespace marsh::obj
