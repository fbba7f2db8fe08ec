#pragma once

#include <marshlight/video/material.h>

#include "scene/collision/triangle_tree.h"

namespace marsh::collision {

/// A point on a triangle of a mesh.
struct SurfacePoint {
  const MeshData& mesh;
  std::uint32_t triangle = 0;
  glm::vec3 barycentrics{0.0f};

  /// The value of one of the mesh's attributes here, or `absent` if it has none.
  template <class Value>
  [[nodiscard]] Value read(const std::vector<Value>& values, const Value& absent) const {
    if (values.empty()) return absent;
    const auto [a, b, c] = getVertices(mesh, triangle);
    return values[a] * barycentrics.x + values[b] * barycentrics.y + values[c] * barycentrics.z;
  }
};

/// Whether a material with AlphaMode::Mask leaves a hole at the point, going by the nearest texel.
bool isCutOut(const Material& material, const SurfacePoint& point);

}  // namespace marsh::collision
