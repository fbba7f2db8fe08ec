#include "assets/keyframes/md3_file.h"

#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <utility>

#include "assets/decompose.h"
#include "assets/finite.h"
#include "assets/load_context.h"
#include "core/byte_reader.h"
#include "core/fail.h"

namespace marsh::keyframes {
namespace {

constexpr std::int32_t kMaxSurfaces = 1024;
constexpr std::int32_t kMaxTags = 1024;
constexpr std::int32_t kMaxInSurface = 1 << 23;
constexpr std::size_t kMd3NameSize = 64;
/// Two corners of a box, a centre and a radius come before a frame's name.
constexpr std::size_t kFrameBoundsSize = 40;
constexpr std::size_t kMd3FrameNameSize = 16;
constexpr std::size_t kTagSize = kMd3NameSize + 4 * sizeof(glm::vec3);
constexpr float kUnitsPerStep = 1.0f / 64;

/// What follows the name in the header of the file, and in that of a surface.
struct FileCounts {
  std::int32_t flags, frames, tags, surfaces, skins;
  std::uint32_t framesAt, tagsAt, surfacesAt, end;
};

struct SurfaceCounts {
  std::int32_t flags, frames, shaders, vertices, triangles;
  std::uint32_t trianglesAt, shadersAt, texCoordsAt, verticesAt, end;
};

struct PackedVertex {
  std::array<std::int16_t, 3> steps;
  /// The normal's angle from Z, and its angle about Z. A whole turn is 255.
  std::uint8_t zenith, azimuth;
};

/// Quake ignores the lengths of a tag's axes.
glm::quat findTagRotation(const glm::mat3& quakeAxes) {
  const auto axis = [&](int index) {
    const glm::dvec3 direction = toEngineAxes(quakeAxes[index]);
    const double length = glm::length(direction);
    return length > 0.0 ? direction / length : direction;
  };
  const Decomposition parts = decompose({axis(0), axis(2), -axis(1)});
  return parts.innerRotation ? parts.rotation * *parts.innerRotation : parts.rotation;
}

class Md3Reader {
 public:
  Md3Reader(LoadContext& context, ByteSpan bytes) : context_(context), file_(bytes, "its header") {
    if (!isMd3(bytes)) fail("it is not an MD3 file, which starts with IDP3");
    file_.readBytes(4);
    if (const auto version = file_.read<std::int32_t>(); version != 15) {
      fail("it has version {} of MD3, and only 15 is read", version);
    }
    file_.readBytes(kMd3NameSize);
    counts_ = file_.read<FileCounts>();
    if (checkCount(counts_.frames, "frames", kMaxFrames) == 0) fail("it has no frames");
    checkCount(counts_.tags, "tags", kMaxTags);
    checkCount(counts_.surfaces, "surfaces", kMaxSurfaces);
    for (std::size_t step = 0; step < directions_.size(); ++step) {
      const double angle = static_cast<double>(step) * 2.0 * std::numbers::pi / 255.0;
      directions_[step] = {std::cos(angle), std::sin(angle)};
    }
  }

  Md3File read(std::uint32_t mostFrames) {
    result_.frameCount = std::min<std::uint32_t>(counts_.frames, mostFrames);
    ByteReader frames = file_.at(counts_.framesAt, "its frames");
    while (frameNames_.size() < result_.frameCount) {
      frames.readBytes(kFrameBoundsSize);
      frameNames_.push_back(frames.readText(kMd3FrameNameSize));
    }
    if (counts_.tags > 0) readTags();
    std::uint64_t start = counts_.surfacesAt;
    for (int index = 0; index < counts_.surfaces; ++index) {
      try {
        start += readSurface(start);
      } catch (const Error& error) {
        fail("surface {}: {}", index, error.what());
      }
      context_.reportProgress(static_cast<double>(index) / counts_.surfaces);
    }
    return std::move(result_);
  }

 private:
  void readTags() {
    ByteReader tags = file_.at(counts_.tagsAt, "its tags");
    result_.tags.resize(counts_.tags);
    for (std::size_t frame = 0; frame < result_.frameCount; ++frame) {
      context_.geometryBudget.spend(result_.tags.size() * kTagSize);
      for (Md3File::Tag& tag : result_.tags) {
        const std::string_view name = tags.readText(kMd3NameSize);
        if (frame == 0) tag.name = name;
        checkPoint(tag.positions.emplace_back(toEngineAxes(tags.read<glm::vec3>())), frame);
        const auto axes = tags.read<glm::mat3>();
        for (int axis = 0; axis < 3; ++axis) checkPoint(axes[axis], frame);
        tag.rotations.push_back(findTagRotation(axes));
      }
    }
  }

  /// Returns its size.
  std::uint32_t readSurface(std::uint64_t start) {
    ByteReader header = file_.at(start, "its header");
    header.readBytes(4);
    Md3File::Surface surface{.name = std::string(header.readText(kMd3NameSize))};
    const auto counts = header.read<SurfaceCounts>();
    checkCount(counts.vertices, "vertices", kMaxInSurface);
    if (checkCount(counts.triangles, "triangles", kMaxInSurface) == 0) return counts.end;
    if (counts.frames != counts_.frames) fail("it has {} frames, but the file has {}", counts.frames, counts_.frames);
    if (counts.shaders > 0) surface.shader = file_.at(start + counts.shadersAt, "its shaders").readText(kMd3NameSize);

    spendOnFrames(context_, result_.frameCount, counts.vertices, counts.triangles);
    const ByteSpan packed = file_.at(start + counts.verticesAt, "its vertices")
                                .readBytes(counts.frames, counts.vertices * sizeof(PackedVertex));
    MeshData& mesh = surface.mesh;
    mesh.indices = file_.at(start + counts.trianglesAt, "its triangles").readArray<std::uint32_t>(3 * counts.triangles);
    if (const std::uint32_t highest = std::ranges::max(mesh.indices);
        std::cmp_greater_equal(highest, counts.vertices)) {
      fail("a triangle uses vertex {} of {}", highest, counts.vertices);
    }
    // Quake's front faces are clockwise.
    for (std::size_t first = 0; first < mesh.indices.size(); first += 3) {
      std::swap(mesh.indices[first + 1], mesh.indices[first + 2]);
    }
    mesh.texCoords =
        file_.at(start + counts.texCoordsAt, "its texture coordinates").readArray<glm::vec2>(counts.vertices);
    if (!areFinite(mesh.texCoords)) fail("a texture coordinate is not finite");
    unpackFrames(packed.data(), mesh);
    result_.surfaces.push_back(std::move(surface));
    return counts.end;
  }

  void unpackFrames(const std::uint8_t* packed, MeshData& mesh) const {
    const std::size_t vertexCount = mesh.texCoords.size();
    mesh.morphTargets.reserve(frameNames_.size());
    for (const std::string_view name : frameNames_) {
      MorphTarget& frame = mesh.morphTargets.emplace_back();
      frame.name = name;
      frame.positions.resize(vertexCount);
      frame.normals.resize(vertexCount);
      for (std::size_t index = 0; index < vertexCount; ++index, packed += sizeof(PackedVertex)) {
        const auto [steps, zenith, azimuth] = readLittleEndian<PackedVertex>(packed);
        frame.positions[index] = toEngineAxes(glm::vec3(steps[0], steps[1], steps[2]) * kUnitsPerStep);
        frame.normals[index] = toEngineAxes({directions_[azimuth] * directions_[zenith].y, directions_[zenith].x});
      }
    }
  }

  LoadContext& context_;
  ByteReader file_;
  FileCounts counts_{};
  /// The cosine and sine of each packed angle.
  std::array<glm::vec2, 256> directions_{};
  std::vector<std::string_view> frameNames_;
  Md3File result_;
};

}  // namespace

bool isMd3(ByteSpan bytes) {
  return asText(bytes).starts_with("IDP3");
}

Md3File readMd3File(LoadContext& context, ByteSpan bytes, std::uint32_t mostFrames) {
  return Md3Reader(context, bytes).read(mostFrames);
}

}  // namespace marsh::keyframes
