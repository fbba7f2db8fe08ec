#pragma once

#include <marshlight/video/mesh.h>

#include <optional>

#include "video/append_buffer.h"

namespace marsh {

/// The poses of one view's draws, as shaders/interface.h lays them out.
class PoseBuffer {
 public:
  /// Where the joints and the morph list start, or nothing if a number is not finite. The pose fits the mesh.
  std::optional<glm::vec2> add(const Mesh& mesh, const Pose& pose);
  void clear() { rows_.clear(); }
  [[nodiscard]] std::span<const glm::vec4> get() const { return rows_.get(); }

 private:
  AppendBuffer<glm::vec4> rows_;
};

}  // namespace marsh
