#pragma once

#include <marshlight/assets/model_data.h>

#include <string_view>

// What MD2 and MD3 share. Both store every vertex of every frame, and each frame becomes a morph target.
namespace marsh {
class LoadContext;
class TextureTable;
}  // namespace marsh

namespace marsh::keyframes {

/// Quake's Z is up. Both spaces are right-handed.
inline glm::vec3 toEngineAxes(const glm::vec3& quake) {
  return {quake.x, quake.z, -quake.y};
}

/// Throws `Error` unless a point of the frame with this number is finite, and small enough to compute with.
void checkPoint(const glm::vec3& point, std::size_t frame);

/// Throws `Error` if a count from a header is negative or past `most`.
std::uint32_t checkCount(std::int32_t count, std::string_view what, std::int32_t most);

inline constexpr std::int32_t kMaxFrames = 65'536;

/// Spends from the budget for the frames of one mesh. Throws `Error` if they could not be drawn.
void spendOnFrames(LoadContext& context, std::uint64_t frames, std::uint64_t vertices, std::uint64_t triangles);

/// The morph targets of `mesh` hold whole frames. Gives the mesh the shape of the frame `rest`, and turns them into
/// offsets from it. A single frame leaves no target.
void makeFramesRelative(MeshData& mesh, std::size_t rest);

/// A run of frames.
struct FrameClip {
  std::string name{};
  std::uint32_t first = 0;
  std::uint32_t count = 1;
  float framesPerSecond = 10.0f;
  /// Its last frame leads back to its first.
  bool isCycle = false;
  bool isReversed = false;

  /// With no channels yet.
  [[nodiscard]] ModelData::Animation makeAnimation() const;
  /// Shows its frames on `node`. Those past `frameCount` are the node's last.
  [[nodiscard]] ModelData::Channel makeChannel(std::size_t node, std::uint32_t frameCount) const;
};

/// The name of a file, without its folder and its extension.
std::string getStem(std::string_view path);

/// `name` if that picture exists, or else the same with another extension, as Quake's engines try.
std::optional<std::string> findPicture(LoadContext& context, std::string_view name);

/// A picture beside the model with the model's name, or that and a digit.
std::optional<std::string> findOwnPicture(LoadContext& context);

/// The light of these models is painted on, so they have no highlights. `picture` may be empty.
ModelData::Material makeSkinMaterial(std::string name, std::string_view picture, TextureTable& textures);

}  // namespace marsh::keyframes
