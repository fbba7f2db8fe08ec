#pragma once

#include <marshlight/video/mesh.h>

namespace marsh::test {

/// A square from -1 to 1 that faces +Z, with the whole texture upright on it.
inline MeshData squareData() {
  return {.positions = {{-1, -1, 0}, {1, -1, 0}, {1, 1, 0}, {-1, 1, 0}},
          .normals = std::vector(4, glm::vec3(0, 0, 1)),
          .texCoords = {{0, 1}, {1, 1}, {1, 0}, {0, 0}},
          .indices = {0, 1, 2, 0, 2, 3}};
}

inline glm::mat4 placed(const glm::vec3& position, const glm::vec3& scale = glm::vec3(1.0f)) {
  return {{scale.x, 0, 0, 0}, {0, scale.y, 0, 0}, {0, 0, scale.z, 0}, {position, 1}};
}

/// Shows x and y from -1 to 1, and z from 10, which is nearest, to -10.
inline glm::mat4 flatProjection() {
  return placed({0.0f, 0.0f, 0.5f}, {1.0f, 1.0f, -0.05f});
}

/// A square view of 90 degrees.
inline glm::mat4 perspectiveProjection(float near = 0.1f, float far = 100.0f) {
  return {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, far / (near - far), -1}, {0, 0, near * far / (near - far), 0}};
}

}  // namespace marsh::test
