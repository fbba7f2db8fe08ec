#pragma once

#include <glm/mat4x3.hpp>
#include <glm/mat4x4.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

#include <cstddef>
#include <limits>

namespace marsh {

/// A width and a height in pixels.
struct Size {
  int width = 0;
  int height = 0;

  [[nodiscard]] bool isEmpty() const { return width <= 0 || height <= 0; }
  [[nodiscard]] std::size_t getArea() const {
    return isEmpty() ? 0 : static_cast<std::size_t>(width) * static_cast<std::size_t>(height);
  }
  bool operator==(const Size&) const = default;
};

/// A rectangle of pixels, from the top left.
struct Rect {
  int x = 0;
  int y = 0;
  int width = 0;
  int height = 0;

  [[nodiscard]] bool isEmpty() const { return width <= 0 || height <= 0; }
  bool operator==(const Rect&) const = default;
};

/// An axis-aligned box. It starts empty.
struct Box {
  glm::vec3 min{std::numeric_limits<float>::infinity()};
  glm::vec3 max{-std::numeric_limits<float>::infinity()};

  [[nodiscard]] bool isEmpty() const { return !(min.x <= max.x && min.y <= max.y && min.z <= max.z); }
  [[nodiscard]] glm::vec3 getCenter() const { return min * 0.5f + max * 0.5f; }
  /// The lengths of the sides.
  [[nodiscard]] glm::vec3 getSize() const { return max - min; }

  /// Grows the box to hold `point`.
  void add(const glm::vec3& point);
  /// Grows the box to hold `other`.
  void add(const Box& other);
  /// The smallest box that holds this one after `transform`.
  [[nodiscard]] Box transformed(const glm::mat4x3& transform) const;
};

}  // namespace marsh
