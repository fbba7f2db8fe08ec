#pragma once

#include <gtest/gtest.h>
#include <marshlight/device/device.h>
#include <marshlight/factory/create_device.h>
#include <marshlight/scene/scene_manager.h>
#include <marshlight/video/video_driver.h>

#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include <cmath>
#include <random>
#include <vector>

namespace marsh::test {

/// The same numbers with every standard library.
class Dice {
 public:
  explicit Dice(std::uint32_t seed) : engine_(seed) {}

  float between(float low, float high) { return low + (high - low) * static_cast<float>(engine_() >> 8) * 0x1p-24f; }
  std::size_t below(std::size_t count) { return engine_() % count; }
  glm::vec3 inCube(float half) { return {between(-half, half), between(-half, half), between(-half, half)}; }
  glm::quat turn() { return glm::normalize(glm::quat{between(0.1f, 1), inCube(1)}); }

 private:
  std::mt19937 engine_;
};

struct World {
  explicit World(DriverType type = DriverType::Null)
      : device(createDevice({.driver = type, .size = {96, 64}, .headless = true})) {}

  Ref<MeshNode> addBox(const glm::vec3& low, const glm::vec3& high) {
    Ref<MeshNode> box = scene.addCube();
    box->setPosition((low + high) / 2.0f);
    box->setScale(high - low);
    return box;
  }
  void draw() {
    device->getVideoDriver().beginScene();
    scene.drawAll();
    device->getVideoDriver().endScene();
  }

  Ref<Device> device;
  SceneManager& scene = device->getSceneManager();
};

/// Rolling ground of `cells` by `cells` squares with a side of 1, from the origin along +X and +Z.
inline MeshData makeHills(std::uint32_t cells, float phase = 0.0f) {
  MeshData hills;
  for (std::uint32_t z = 0; z <= cells; ++z) {
    for (std::uint32_t x = 0; x <= cells; ++x) {
      hills.positions.emplace_back(x, 0.3f * std::sin(0.7f * x + phase) + 0.3f * std::cos(0.5f * z), z);
      const std::uint32_t at = z * (cells + 1) + x;
      const std::uint32_t next = at + cells + 1;
      if (x < cells && z < cells) hills.indices.insert(hills.indices.end(), {at, next, at + 1, at + 1, next, next + 1});
    }
  }
  return hills;
}

struct WorldTriangle {
  std::array<glm::dvec3, 3> corners;
  /// Out of the side that a single-sided material shows.
  glm::dvec3 normal;
  bool doubleSided;
};

/// Every triangle that is drawn under `node`, found with no tree.
inline void listTriangles(const Node& node, std::vector<WorldTriangle>& triangles) {
  if (!node.isVisible()) return;
  node.visitMeshes([&](const MeshPlacement& placement) {
    std::vector<glm::vec3> positions;
    placement.mesh.computePositions(placement.pose, positions);
    const std::vector<std::uint32_t>& indices = placement.mesh.getData().indices;
    const glm::dmat4x3 world(placement.transform);
    for (std::size_t first = 0; first < 3 * placement.mesh.getPrimitiveCount(); first += 3) {
      std::array<glm::dvec3, 3> at;
      for (std::size_t corner = 0; corner < 3; ++corner) {
        at[corner] = world * glm::dvec4(positions[indices.empty() ? first + corner : indices[first + corner]], 1.0);
      }
      const double side = glm::determinant(glm::dmat3(world)) < 0.0 ? -1.0 : 1.0;
      triangles.push_back({at, side * glm::normalize(glm::cross(at[1] - at[0], at[2] - at[0])),
                           placement.material && placement.material->doubleSided});
    }
  });
  for (const Ref<Node>& child : node.getChildren()) listTriangles(*child, triangles);
}

/// Whether a point in the triangle's plane lies inside it.
inline bool holds(const std::array<glm::dvec3, 3>& corners, const glm::dvec3& point) {
  const auto side = [&](int edge) { return glm::cross(corners[edge] - point, corners[(edge + 1) % 3] - point); };
  const glm::dvec3 normal = glm::cross(corners[1] - corners[0], corners[2] - corners[0]);
  return glm::dot(side(0), normal) >= 0.0 && glm::dot(side(1), normal) >= 0.0 && glm::dot(side(2), normal) >= 0.0;
}

/// The distance to the nearest triangle, in radii.
inline double measureClearance(const std::vector<WorldTriangle>& triangles, const glm::dvec3& center,
                               const glm::dvec3& radii) {
  double least = INFINITY;
  for (const WorldTriangle& triangle : triangles) {
    std::array<glm::dvec3, 3> at = triangle.corners;
    for (glm::dvec3& corner : at) corner = (corner - center) / radii;
    const glm::dvec3 normal = glm::normalize(glm::cross(at[1] - at[0], at[2] - at[0]));
    if (holds(at, normal * glm::dot(normal, at[0]))) least = std::min(least, std::abs(glm::dot(normal, at[0])));
    for (int edge = 0; edge < 3; ++edge) {
      const glm::dvec3 way = at[(edge + 1) % 3] - at[edge];
      const double share = std::clamp(-glm::dot(at[edge], way) / glm::dot(way, way), 0.0, 1.0);
      least = std::min(least, glm::length(at[edge] + way * share));
    }
  }
  return least;
}

inline testing::AssertionResult isNear(const glm::vec3& actual, const glm::vec3& expected, float tolerance = 1e-4f) {
  if (glm::distance(actual, expected) <= tolerance) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "(" << actual.x << ", " << actual.y << ", " << actual.z << ") is "
                                     << glm::distance(actual, expected) << " from the right place";
}

}  // namespace marsh::test
