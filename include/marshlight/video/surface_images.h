#pragma once

#include <marshlight/core/geometry.h>

#include <cstdint>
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

}  // namespace marsh
