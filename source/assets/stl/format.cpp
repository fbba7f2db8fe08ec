#include <algorithm>
#include <array>
#include <atomic>

#include "assets/finite.h"
#include "assets/load_context.h"
#include "assets/model_formats.h"
#include "assets/surfaces/plain_parts.h"
#include "assets/surfaces/text_scanner.h"
#include "assets/surfaces/triangulation.h"
#include "core/byte_reader.h"
#include "core/fail.h"
#include "core/text.h"

namespace marsh::stl {
namespace {

constexpr std::size_t kCommentBytes = 80;
constexpr std::size_t kHeaderBytes = 84;
constexpr std::size_t kFacetBytes = 50;
constexpr std::size_t kPieceBytes = 1 << 18;

struct Solid {
  std::string name{};
  MeshData mesh{};
};

/// The build plate is the file's XY plane, and its front is towards -Y.
glm::vec3 toYUp(const glm::vec3& point) {
  return {point.x, point.z, 0.0f - point.y};
}

bool hasBinarySize(ByteSpan bytes) {
  if (bytes.size() < kHeaderBytes) return false;
  const std::uint64_t count = readLittleEndian<std::uint32_t>(&bytes[kCommentBytes]);
  return bytes.size() == kHeaderBytes + count * kFacetBytes;
}

/// A binary file may start with "solid" too, but has a zero byte in its count or its first triangles.
bool startsAsText(std::string_view text) {
  const std::string_view start = text.substr(0, 512);
  TextScanner scanner(start);
  return start.find('\0') == std::string_view::npos && scanner.findWord() &&
         toLowerCase(scanner.readWord()).starts_with("solid");
}

/// Two conventions use a triangle's spare 16 bits. Materialise marks its own in the comment, with a colour for the
/// whole part.
std::vector<glm::vec4> readFacetColors(std::string_view comment, ByteSpan facets, LoadContext& context) {
  constexpr std::string_view kMark = "COLOR=";
  constexpr unsigned kFlag = 0x8000;
  const std::size_t mark = comment.substr(0, kCommentBytes - sizeof(Color)).find(kMark);
  const bool isMaterialise = mark != std::string_view::npos;
  // MeshLab writes that mark with this grey, but still sets the flag where a triangle has its own colour.
  const bool flagMeansOwn = !isMaterialise || comment.starts_with("COLOR=\x7f\x7f\x7f MATERIAL=");
  const std::size_t count = facets.size() / kFacetBytes;
  const auto readBits = [&](std::size_t i) { return readLittleEndian<std::uint16_t>(&facets[i * kFacetBytes + 48]); };
  unsigned anyBits = 0;
  for (std::size_t i = 0; i < count; ++i) anyBits |= readBits(i);
  if (!isMaterialise && (anyBits & kFlag) == 0) return {};

  glm::vec4 plain = getPlainProperties().baseColor;
  if (isMaterialise) {
    const std::string_view rgb = comment.substr(mark + kMark.size());
    plain = Color{std::uint8_t(rgb[0]), std::uint8_t(rgb[1]), std::uint8_t(rgb[2])}.toLinear();
  }
  std::array<float, 32> levels{};
  for (std::size_t i = 0; i < levels.size(); ++i) levels[i] = srgbToLinear(static_cast<float>(i) / 31.0f);
  context.geometryBudget.spend(3 * count * sizeof(glm::vec4));
  std::vector<glm::vec4> colors;
  colors.reserve(3 * count);
  for (std::size_t i = 0; i < count; ++i) {
    const unsigned bits = readBits(i);
    glm::vec4 color(levels[bits >> 10 & 31], levels[bits >> 5 & 31], levels[bits & 31], 1.0f);
    if (isMaterialise) std::swap(color.r, color.b);
    // Bits that are 0 throughout were never set, and do not mean a black part.
    const bool hasOwn = anyBits != 0 && ((bits & kFlag) != 0) == flagMeansOwn;
    colors.insert(colors.end(), 3, hasOwn ? color : plain);
  }
  return colors;
}

Solid readBinary(LoadContext& context) {
  ByteReader reader(context.getBytes(), "its header");
  const std::string_view comment = asText(reader.readBytes(kCommentBytes));
  std::size_t count = reader.read<std::uint32_t>();
  const std::size_t room = reader.getRemaining() / kFacetBytes;
  // A writer that streams cannot go back to fill in the count.
  if (count == 0 && reader.getRemaining() % kFacetBytes == 0) count = room;
  if (count > room)
    fail("it is cut short, or is not STL: it should hold {} triangles, but has room for {}", count, room);
  if (count < room) context.warn(fmt::format("its header counts {} triangles, but it has room for {}", count, room));
  const ByteSpan facets = reader.readBytes(count, kFacetBytes);

  Solid solid;
  std::vector<glm::vec3>& positions = solid.mesh.positions;
  context.geometryBudget.spend(3 * count * sizeof(glm::vec3));
  positions.reserve(3 * count);
  for (std::size_t i = 0; i < count; ++i) {
    if (i % 65536 == 0) context.reportProgress(static_cast<double>(i) / static_cast<double>(count));
    const auto corners = readLittleEndian<std::array<glm::vec3, 3>>(&facets[i * kFacetBytes + sizeof(glm::vec3)]);
    for (const glm::vec3& corner : corners) positions.push_back(toYUp(corner));
  }
  solid.mesh.colors = readFacetColors(comment, facets, context);
  return solid;
}

/// Reads some whole facets of a text file. The first solid of the result continues the one before.
class FacetReader {
 public:
  FacetReader(const TextScanner& text, Budget& budget) : text_(text), budget_(budget) {}

  std::vector<Solid> read(bool isLast) {
    bool isClosed = false;
    while (text_.findWord()) {
      const std::string_view word = text_.readWord();
      const auto is = [&](std::string_view keyword) { return equalsIgnoringCase(word, keyword); };
      if (word.starts_with('#')) {
        text_.skipLine();
        continue;
      }
      isClosed = false;
      if (is("outer") || is("loop")) continue;
      if (is("vertex")) {
        readVertex();
      } else if (is("endloop") || is("endfacet") || is("facet")) {
        endLoop();
      } else if (is("normal") || is("color")) {
        // The corners give the same normal, and exporters often write none, or no numbers.
        for (int i = 0; i < 3; ++i) text_.readWord();
      } else if (toLowerCase(word.substr(0, 5)) == "solid") {
        startSolid();
      } else if (is("end") || toLowerCase(word.substr(0, 8)) == "endsolid") {
        endLoop();
        isClosed = !is("end") || equalsIgnoringCase(text_.readWord(), "solid");
        if (isClosed) text_.skipLine();
      } else {
        text_.failHere(quoteWord(word) + " is not a word of STL");
      }
    }
    if (isLast && !isClosed) text_.failHere("it is cut short, with no \"endsolid\"");
    endLoop();
    return std::move(solids_);
  }

 private:
  void startSolid() {
    endLoop();
    budget_.spend(2 * kBytesPerModelItem);
    std::string& name = solids_.emplace_back().name;
    // A file may be all on one line.
    for (TextScanner ahead = text_; ahead.hasWord(); text_ = ahead) {
      const std::string_view word = ahead.readWord();
      if (word == "facet" && equalsIgnoringCase(TextScanner(ahead).readWord(), "normal")) break;
      name.append(name.empty() ? "" : " ").append(word);
    }
  }

  void readVertex() {
    glm::vec3 point;
    for (int axis = 0; axis < 3; ++axis) point[axis] = narrowToFloat(text_.readNumber());
    loop_.push_back(toYUp(point));
  }

  void endLoop() {
    if (loop_.empty()) return;
    if (loop_.size() < 3) text_.failHere(fmt::format("a facet needs 3 vertices, but this has {}", loop_.size()));
    std::vector<glm::vec3>& positions = solids_.back().mesh.positions;
    for (const std::uint32_t index : triangulator_.triangulate(loop_)) positions.push_back(loop_[index]);
    loop_.clear();
  }

  TextScanner text_;
  Budget& budget_;
  std::vector<Solid> solids_ = std::vector<Solid>(1);
  std::vector<glm::vec3> loop_;
  Triangulator triangulator_;
};

/// The offsets of the pieces' ends, each just after a facet that a line ends with.
std::vector<std::size_t> findPieceEnds(std::string_view text) {
  constexpr std::string_view kLastWord = "endfacet";
  std::vector<std::size_t> ends;
  for (std::size_t end = 0; (end = text.find(kLastWord, end + kPieceBytes)) != std::string_view::npos;) {
    TextScanner rest = TextScanner(text).from(end + kLastWord.size());
    if (!rest.hasWord() && rest.findWord() && rest.readWord() == "facet") ends.push_back(end + kLastWord.size());
  }
  ends.push_back(text.size());
  return ends;
}

std::vector<Solid> readText(std::string_view text, LoadContext& context) {
  // A vertex takes at least 13 bytes of text, and is held as up to three corners, twice.
  context.geometryBudget.spend(6 * text.size());
  const std::vector<std::size_t> ends = findPieceEnds(text);
  std::vector<std::vector<Solid>> pieces(ends.size());
  std::atomic<std::size_t> done = 0;
  forEachPiece(context.jobs, ends.size(), [&](std::size_t i) {
    const TextScanner piece = TextScanner(text).slice(i == 0 ? 0 : ends[i - 1], ends[i]);
    pieces[i] = FacetReader(piece, context.geometryBudget).read(i + 1 == ends.size());
    context.reportProgress(static_cast<double>(++done) / static_cast<double>(ends.size()));
  });

  std::vector<Solid> solids(1);
  for (std::vector<Solid>& piece : pieces) {
    std::vector<glm::vec3>& positions = solids.back().mesh.positions;
    positions.insert(positions.end(), piece[0].mesh.positions.begin(), piece[0].mesh.positions.end());
    std::move(piece.begin() + 1, piece.end(), std::back_inserter(solids));
    piece.clear();
  }
  return solids;
}

/// Removes the triangles that have a corner that is not finite, and returns how many there were.
std::size_t removeTrianglesNotFinite(MeshData& mesh) {
  if (areFinite(mesh.positions)) return 0;
  const std::size_t count = mesh.positions.size();
  std::size_t kept = 0;
  for (std::size_t first = 0; first < count; first += 3) {
    if (!areFinite(std::span(mesh.positions).subspan(first, 3))) continue;
    for (std::size_t corner = first; corner < first + 3; ++corner, ++kept) {
      mesh.positions[kept] = mesh.positions[corner];
      if (!mesh.colors.empty()) mesh.colors[kept] = mesh.colors[corner];
    }
  }
  mesh.positions.resize(kept);
  if (!mesh.colors.empty()) mesh.colors.resize(kept);
  return (count - kept) / 3;
}

bool recognizes(ByteSpan bytes) {
  return (bytes.size() > kHeaderBytes && hasBinarySize(bytes)) || startsAsText(skipByteOrderMark(asText(bytes)));
}

ModelData load(LoadContext& context) {
  const ByteSpan bytes = context.getBytes();
  std::string converted;
  const std::string_view text = hasBinarySize(bytes) ? "" : readAsText(bytes, converted);
  std::vector<Solid> solids;
  if (startsAsText(text)) {
    solids = readText(text, context);
  } else {
    solids.push_back(readBinary(context));
  }

  ModelData model;
  PlainMaterials materials(model);
  std::size_t removed = 0;
  for (Solid& solid : solids) {
    removed += removeTrianglesNotFinite(solid.mesh);
    if (solid.mesh.positions.empty()) continue;
    model.nodes.push_back(
        {.name = std::move(solid.name), .parts = {{model.meshes.size(), materials.choose(solid.mesh)}}});
    model.meshes.push_back(std::move(solid.mesh));
  }
  if (model.meshes.empty()) fail("it has no triangles{}", removed > 0 ? " whose corners are finite" : "");
  if (removed > 0)
    context.warn(fmt::format("triangles with a corner that is not finite are left out: {} in all", removed));
  return model;
}

}  // namespace
}  // namespace marsh::stl

const marsh::BuiltInFormat marsh::kStlFormat = {"stl", stl::recognizes, stl::load};
