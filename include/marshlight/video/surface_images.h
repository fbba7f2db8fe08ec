#pragma once

#include <marshlight/core/geometry.h>

#include <cstdint>
#include <string_view>
#include <vector>

namespace marsh {

/// Which of the `SurfaceImages` to make. Each costs a pass.
struct SurfaceChannels {
  bool depth = true;
  bool normals = true;
  bool ids = true;
};

/// The nearest surface at the centre of each pixel, row by row from the top left. Values are never mixed at edges.
struct SurfaceImages {
  Size size{};
  /// The distance along the camera's axis, or infinity where there is nothing.
  std::vector<float> depth{};
  /// Unit normals in world space, after normal maps, or zero where there is nothing.
  std::vector<glm::vec3> normals{};
  /// `Node::getId` or `DrawOptions::id`, or 0 where there is nothing.
  std::vector<std::uint32_t> ids{};
};

/// Writes the depth as 32-bit floats, in the format that the end of `path` names: NumPy's .npy, or .tif or .tiff.
/// Throws `Error` for any other ending, if the channel was not read, or if writing fails. A file that was there is then
/// whole.
void saveDepth(const SurfaceImages& images, std::string_view path);
/// Like `saveDepth`, with three floats for each pixel: x, y and z.
void saveNormals(const SurfaceImages& images, std::string_view path);
/// Like `saveDepth`, with a 32-bit integer for each pixel. `saveNodeNames` says which node has which id.
void saveIds(const SurfaceImages& images, std::string_view path);

}  // namespace marsh
