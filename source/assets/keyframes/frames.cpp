#include "assets/keyframes/frames.h"

#include <algorithm>
#include <cmath>

#include "assets/load_context.h"
#include "assets/texture_table.h"
#include "core/fail.h"

namespace marsh::keyframes {
namespace {

constexpr float kMaxCoordinate = 1e9f;
/// Each has two offsets, of the 2^24 that can be drawn.
constexpr std::uint64_t kMaxFrameVertices = std::uint64_t{1} << 23;

std::string_view removeExtension(std::string_view path) {
  const std::size_t last = path.find_last_of("./\\");
  return last != std::string_view::npos && path[last] == '.' ? path.substr(0, last) : path;
}

std::optional<std::string> findWithAnyExtension(LoadContext& context, std::string_view stem) {
  for (const std::string_view extension : {"tga", "jpg", "png", "pcx", "bmp"}) {
    std::string name = fmt::format("{}.{}", stem, extension);
    if (context.hasReference(name, ReferenceKind::Image)) return name;
  }
  return {};
}

}  // namespace

void checkPoint(const glm::vec3& point, std::size_t frame) {
  if (!glm::all(glm::lessThanEqual(glm::abs(point), glm::vec3(kMaxCoordinate)))) {
    fail("frame {} has a coordinate that is not finite, or is past the limit of {:.0f}", frame, kMaxCoordinate);
  }
}

std::uint32_t checkCount(std::int32_t count, std::string_view what, std::int32_t most) {
  if (count < 0) fail("it claims to have {} {}", count, what);
  if (count > most) fail("it has {} {}, and the limit is {}", count, what, most);
  return static_cast<std::uint32_t>(count);
}

void spendOnFrames(LoadContext& context, std::uint64_t frames, std::uint64_t vertices, std::uint64_t triangles) {
  if (frames * vertices > kMaxFrameVertices) {
    fail("a mesh has {} frames of {} vertices, and the limit is {} in all", frames, vertices, kMaxFrameVertices);
  }
  // Triangles count in each frame, for the time that its normals may take.
  context.geometryBudget.spend((frames + 2) *
                               (2 * sizeof(MorphTarget) + vertices * 2 * sizeof(glm::vec3) + triangles * 4));
}

void makeFramesRelative(MeshData& mesh, std::size_t rest) {
  mesh.positions = mesh.morphTargets[rest].positions;
  mesh.normals = mesh.morphTargets[rest].normals;
  if (mesh.morphTargets.size() == 1) mesh.morphTargets.clear();
  for (MorphTarget& frame : mesh.morphTargets) {
    for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
      frame.positions[vertex] -= mesh.positions[vertex];
      frame.normals[vertex] -= mesh.normals[vertex];
    }
  }
}

ModelData::Animation FrameClip::makeAnimation() const {
  // A still pose lasts for its one frame.
  return {.name = name, .duration = count == 1 ? 1.0f / framesPerSecond : 0.0f};
}

ModelData::Channel FrameClip::makeChannel(std::size_t node, std::uint32_t frameCount) const {
  ModelData::Channel channel{.node = node, .property = ModelData::Channel::Property::MorphWeights};
  const std::uint32_t keyCount = isCycle ? count + 1 : count;
  channel.values.assign(keyCount, 1.0f);
  for (std::uint32_t key = 0; key < keyCount; ++key) {
    const std::uint32_t step = isReversed ? count - 1 - key % count : key % count;
    channel.times.push_back(static_cast<float>(key) / framesPerSecond);
    channel.keyTargets.push_back(std::min(first + step, frameCount - 1));
  }
  return channel;
}

std::string getStem(std::string_view path) {
  return std::string(removeExtension(path.substr(path.find_last_of("/\\") + 1)));
}

std::optional<std::string> findPicture(LoadContext& context, std::string_view name) {
  if (name.empty()) return {};
  if (context.hasReference(name, ReferenceKind::Image)) return std::string(name);
  return findWithAnyExtension(context, removeExtension(name));
}

std::optional<std::string> findOwnPicture(LoadContext& context) {
  const std::string stem = getStem(context.getPath());
  std::optional<std::string> found = findWithAnyExtension(context, stem);
  for (char digit = '0'; digit <= '9' && !found; ++digit) found = findWithAnyExtension(context, stem + digit);
  return found;
}

ModelData::Material makeSkinMaterial(std::string name, std::string_view picture, TextureTable& textures) {
  ModelData::Material material{.name = std::move(name), .properties = {.shading = Shading::Lambert, .roughness = 1.0f}};
  if (!picture.empty()) material.baseColorMap = ModelData::Map{.texture = textures.addFile(picture)};
  return material;
}

}  // namespace marsh::keyframes
