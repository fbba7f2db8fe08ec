#pragma once

#include <cstdint>
#include <span>

#include "video/append_buffer.h"
#include "video/backend.h"

namespace marsh {

/// The instances of one draw call.
struct Instances {
  std::span<const glm::mat4x3> transforms;
  /// One for each, or none.
  std::span<const glm::vec4> colors{};
  /// InstanceExtra::numbers, for all.
  glm::vec4 numbers{0.0f};
};

/// The instances of one layer of a view, in the order of their arrival.
class InstanceList {
 public:
  /// Instances are ordered by `dot(axis, center - origin)`, with the centre of their mesh in world space.
  struct Ordering {
    glm::vec3 center;
    glm::vec3 origin;
    glm::vec3 axis;
  };
  struct Counts {
    std::uint32_t plain = 0;
    std::uint32_t mirrored = 0;
  };

  /// Adds the instances whose transforms are finite, each with `2 * batch`, plus 1 if it mirrors, for its group.
  Counts add(const Instances& instances, bool hasExtras, std::uint32_t batch, Ordering ordering);
  void clear();

  [[nodiscard]] std::span<const glm::mat4x3> getTransforms() const { return transforms_.get(); }
  [[nodiscard]] std::span<const float> getDepths() const { return depths_.get(); }
  [[nodiscard]] std::span<const std::uint32_t> getGroups() const { return groups_.get(); }
  /// As far as the last instance that has any.
  [[nodiscard]] std::span<const InstanceExtra> getExtras() const { return extras_.get(); }

 private:
  AppendBuffer<glm::mat4x3> transforms_;
  AppendBuffer<float> depths_;
  AppendBuffer<std::uint32_t> groups_;
  AppendBuffer<InstanceExtra> extras_;
};

}  // namespace marsh
