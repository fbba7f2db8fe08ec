// Quake II's models.

#include <glm/geometric.hpp>

#include <algorithm>
#include <array>
#include <charconv>
#include <limits>
#include <map>
#include <unordered_map>
#include <utility>

#include "assets/keyframes/frames.h"
#include "assets/load_context.h"
#include "assets/model_formats.h"
#include "assets/texture_table.h"
#include "core/byte_reader.h"
#include "core/fail.h"
#include "core/text.h"

namespace marsh::keyframes {
namespace {

constexpr std::int32_t kMaxSkins = 256;
/// Triangles have 16-bit indices.
constexpr std::int32_t kMaxIndexed = 65'536;
constexpr std::size_t kSkinNameSize = 64;
constexpr std::size_t kFrameNameSize = 16;
constexpr std::size_t kFrameHeaderSize = 2 * sizeof(glm::vec3) + kFrameNameSize;

struct Md2Header {
  std::array<char, 4> magic;
  std::int32_t version, skinWidth, skinHeight, frameSize;
  std::int32_t skins, vertices, texCoords, triangles, commands, frames;
  std::uint32_t skinsAt, texCoordsAt, trianglesAt, framesAt, commandsAt, end;
};

struct Md2Triangle {
  std::array<std::uint16_t, 3> vertices;
  std::array<std::uint16_t, 3> texCoords;
};

struct PlayerClip {
  std::string_view name;
  std::uint32_t count;
  float framesPerSecond;
  bool isCycle;
};

/// Every player model has these frames, whatever it calls them. The rates are those at which Irrlicht plays them.
constexpr std::uint32_t kPlayerFrames = 198;
constexpr auto kPlayerClips = std::to_array<PlayerClip>({
    {"stand", 40, 9, true},   {"run", 6, 10, true},    {"attack", 8, 10, true},  {"pain1", 4, 7, false},
    {"pain2", 4, 7, false},   {"pain3", 4, 7, false},  {"jump", 6, 7, false},    {"flip", 12, 7, true},
    {"salute", 11, 7, true},  {"taunt", 17, 10, true}, {"wave", 11, 7, true},    {"point", 12, 6, true},
    {"crstnd", 19, 10, true}, {"crwalk", 6, 7, true},  {"crattak", 9, 10, true}, {"crpain", 4, 7, false},
    {"crdeath", 5, 5, false}, {"death1", 6, 7, false}, {"death2", 6, 7, false},  {"death3", 8, 7, false},
});

/// A frame's name, such as "pain204".
struct FrameName {
  explicit FrameName(std::string_view name) {
    const std::size_t digits = name.find_last_not_of("0123456789") + 1;
    std::from_chars(name.data() + digits, name.data() + name.size(), number);
    word = name.substr(0, name.substr(0, digits).find_last_not_of(" _.-") + 1);
  }

  /// The hundreds number the clips that share a word, unless a long clip counts up to them.
  [[nodiscard]] bool follows(const FrameName& last) const {
    return word == last.word && number >= last.number && (number / 100 == last.number / 100 || number % 100 == 0);
  }

  std::string_view word;
  std::uint32_t number = 0;
};

bool namesACycle(std::string_view name) {
  constexpr std::array kWords = {"stand", "stnd", "idle", "walk", "run", "swim", "fly"};
  const std::string lower = toLowerCase(name);
  return std::ranges::any_of(kWords, [&](const char* word) { return lower.find(word) != std::string::npos; });
}

std::vector<FrameClip> listClipsByName(const std::vector<MorphTarget>& frames) {
  std::vector<FrameClip> clips;
  std::map<std::string, int> uses;
  for (std::uint32_t frame = 0; frame < frames.size(); ++frame) {
    const FrameName name(frames[frame].name);
    if (frame > 0 && name.follows(FrameName(frames[frame - 1].name))) {
      ++clips.back().count;
      continue;
    }
    std::string title(name.word.empty() ? "frame" : name.word);
    if (name.number >= 100) title += std::to_string(name.number / 100);
    if (const int use = ++uses[title]; use > 1) title += fmt::format("_{}", use);
    clips.push_back({.name = title, .first = frame, .isCycle = namesACycle(title)});
  }
  if (clips.size() == 1) clips[0].isCycle = true;
  return clips;
}

std::vector<FrameClip> listMd2Clips(const std::vector<MorphTarget>& frames) {
  const auto starts = [&](std::size_t frame, std::string_view word) {
    return toLowerCase(frames[frame].name).starts_with(word);
  };
  std::vector<FrameClip> clips = listClipsByName(frames);
  // Some tools give every frame the same word.
  if (frames.size() == kPlayerFrames && (clips.size() == 1 || (starts(0, "stand") && starts(40, "run")))) {
    clips.clear();
    std::uint32_t first = 0;
    for (const PlayerClip& clip : kPlayerClips) {
      clips.push_back({std::string(clip.name), first, clip.count, clip.framesPerSecond, clip.isCycle});
      first += clip.count;
    }
  }
  if (clips.size() > 1) clips.push_back({.name = "all", .count = static_cast<std::uint32_t>(frames.size())});
  return clips;
}

class Md2Reader {
 public:
  explicit Md2Reader(LoadContext& context) : context_(context), file_(context.getBytes(), "its header") {
    if (!asText(context.getBytes()).starts_with("IDP2")) fail("it is not an MD2 file, which starts with IDP2");
    header_ = file_.read<Md2Header>();
    if (header_.version != 8) fail("it has version {} of MD2, and only 8 is read", header_.version);
    checkCount(header_.skins, "skins", kMaxSkins);
    checkCount(header_.vertices, "vertices", kMaxIndexed);
    checkCount(header_.texCoords, "texture coordinates", std::numeric_limits<std::int32_t>::max());
    if (checkCount(header_.frames, "frames", kMaxFrames) == 0) fail("it has no frames");
    if (checkCount(header_.triangles, "triangles", 16 * kMaxIndexed) == 0) fail("it has no triangles");
    if (std::cmp_less(header_.frameSize, kFrameHeaderSize + 4 * static_cast<std::size_t>(header_.vertices))) {
      fail("its frames of {} bytes cannot hold {} vertices", header_.frameSize, header_.vertices);
    }
  }

  ModelData read() {
    ModelData model;
    MeshData& mesh = model.meshes.emplace_back();
    readTriangles(mesh);
    readFrames(mesh);
    model.nodes.push_back({.name = getStem(context_.getPath()), .parts = {ModelData::Part{}}});
    if (header_.frames > 1) {
      model.nodes[0].morphWeights.resize(header_.frames);
      for (const FrameClip& clip : listMd2Clips(mesh.morphTargets)) {
        model.animations.emplace_back(clip.makeAnimation()).channels.push_back(clip.makeChannel(0, header_.frames));
      }
    }
    makeFramesRelative(mesh, 0);
    readSkins(model);
    return model;
  }

 private:
  /// A vertex of the file that lies on a seam of the skin becomes several of the mesh.
  struct Corner {
    std::uint16_t vertex;
    /// The first that uses it.
    std::uint32_t triangle;
  };

  void readTriangles(MeshData& mesh) {
    triangles_ = file_.at(header_.trianglesAt, "its triangles").readArray<Md2Triangle>(header_.triangles);
    const auto texels = file_.at(header_.texCoordsAt, "its texture coordinates")
                            .readArray<std::array<std::int16_t, 2>>(header_.texCoords);
    const bool isMapped = !texels.empty() && header_.skinWidth > 0 && header_.skinHeight > 0;
    const glm::vec2 skinSize(header_.skinWidth, header_.skinHeight);
    std::unordered_map<std::uint64_t, std::uint32_t> known;
    for (std::uint32_t index = 0; index < triangles_.size(); ++index) {
      // Quake's front faces are clockwise.
      for (const int corner : {0, 2, 1}) {
        const std::uint16_t vertex = triangles_[index].vertices[corner];
        const std::uint16_t texCoord = triangles_[index].texCoords[corner];
        if (vertex >= header_.vertices) fail("triangle {} uses vertex {} of {}", index, vertex, header_.vertices);
        if (isMapped && texCoord >= texels.size()) {
          fail("triangle {} uses texture coordinate {} of {}", index, texCoord, texels.size());
        }
        const auto texel = isMapped ? texels[texCoord] : std::array<std::int16_t, 2>{};
        const std::uint64_t key = std::uint64_t{vertex} << 32 | std::bit_cast<std::uint32_t>(texel);
        const auto [entry, isNew] = known.try_emplace(key, static_cast<std::uint32_t>(corners_.size()));
        mesh.indices.push_back(entry->second);
        if (!isNew) continue;
        corners_.push_back({vertex, index});
        if (isMapped) mesh.texCoords.push_back((glm::vec2(texel[0], texel[1]) + 0.5f) / skinSize);
      }
    }
  }

  void readFrames(MeshData& mesh) {
    const ByteSpan all = file_.at(header_.framesAt, "its frames").readBytes(header_.frames, header_.frameSize);
    spendOnFrames(context_, header_.frames, corners_.size(), triangles_.size());
    mesh.morphTargets.resize(header_.frames);
    std::vector<glm::vec3> points(header_.vertices);
    for (std::size_t index = 0; index < mesh.morphTargets.size(); ++index) {
      ByteReader frame(all.subspan(index * header_.frameSize), "a frame");
      const auto scale = frame.read<glm::vec3>();
      const auto start = frame.read<glm::vec3>();
      checkPoint(start, index);
      checkPoint(start + 255.0f * scale, index);
      mesh.morphTargets[index].name = frame.readText(kFrameNameSize);
      // The fourth byte picks a normal from a table of Quake's, which is coarser than those of the triangles.
      const std::uint8_t* packed = frame.readBytes(points.size(), 4).data();
      for (glm::vec3& point : points) {
        point = toEngineAxes(start + scale * glm::vec3(packed[0], packed[1], packed[2]));
        packed += 4;
      }
      fillFrame(points, mesh.morphTargets[index]);
      context_.reportProgress(static_cast<double>(index) / header_.frames);
    }
  }

  /// Normals are summed for the vertices of the file, so they are smooth across seams.
  void fillFrame(const std::vector<glm::vec3>& points, MorphTarget& frame) {
    const auto findArea = [&](const Md2Triangle& triangle) {
      const glm::dvec3 first = points[triangle.vertices[0]];
      return glm::cross(glm::dvec3(points[triangle.vertices[2]]) - first,
                        glm::dvec3(points[triangle.vertices[1]]) - first);
    };
    sums_.assign(points.size(), glm::dvec4(0.0));
    for (const Md2Triangle& triangle : triangles_) {
      const glm::dvec3 area = findArea(triangle);
      for (const std::uint16_t vertex : triangle.vertices) sums_[vertex] += glm::dvec4(area, glm::dot(area, area));
    }
    frame.positions.reserve(corners_.size());
    frame.normals.reserve(corners_.size());
    for (const Corner& corner : corners_) {
      glm::dvec3 normal = sums_[corner.vertex];
      // The two sides of a sheet, such as a wing, cancel.
      if (glm::dot(normal, normal) < 0.01 * sums_[corner.vertex].w) normal = findArea(triangles_[corner.triangle]);
      const double length = glm::length(normal);
      frame.positions.push_back(points[corner.vertex]);
      frame.normals.emplace_back(length > 0.0 ? normal * (1.0 / length) : glm::dvec3(0.0, 1.0, 0.0));
    }
  }

  /// A material for each skin. The first is shown.
  void readSkins(ModelData& model) {
    TextureTable textures(context_);
    ByteReader names = file_.at(header_.skins > 0 ? header_.skinsAt : 0, "its skins");
    for (int skin = 0; skin < std::max(header_.skins, 1); ++skin) {
      const std::string name(header_.skins > 0 ? names.readText(kSkinNameSize) : "");
      std::optional<std::string> picture = findPicture(context_, name);
      if (!picture && skin == 0) picture = findOwnPicture(context_);
      if (!picture && name.empty()) picture = findPicture(context_, "skin.pcx");
      const std::string file = picture.value_or(name);
      model.materials.push_back(makeSkinMaterial(file, file, textures));
    }
    model.textures = textures.finish();
  }

  LoadContext& context_;
  ByteReader file_;
  Md2Header header_{};
  std::vector<Md2Triangle> triangles_;
  std::vector<Corner> corners_;
  /// For each vertex of the file, the areas of its triangles as vectors, and their squares.
  std::vector<glm::dvec4> sums_;
};

}  // namespace
}  // namespace marsh::keyframes

const marsh::BuiltInFormat marsh::kMd2Format = {
    "md2", [](ByteSpan bytes) { return asText(bytes).starts_with("IDP2"); },
    [](LoadContext& context) { return keyframes::Md2Reader(context).read(); }};
