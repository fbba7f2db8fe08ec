#pragma once

#include <marshlight/assets/mesh_data.h>
#include <marshlight/video/resource.h>

#include <cstddef>

namespace marsh {

/// Geometry that can be drawn. It does not change after creation.
class Mesh : public Resource {
 public:
  /// Throws `Error` if an index is out of range, attributes differ in length, the last primitive is incomplete or a
  /// position is not finite.
  static Ref<Mesh> create(MeshData data);

  [[nodiscard]] const MeshData& getData() const { return data_; }
  [[nodiscard]] const Box& getBounds() const { return bounds_; }
  /// The number of points, lines or triangles.
  [[nodiscard]] std::size_t getPrimitiveCount() const;

 private:
  explicit Mesh(MeshData data);

  MeshData data_;
  Box bounds_;
};

}  // namespace marsh
