#include <marshlight/scene/primitives.h>

#include <glm/geometric.hpp>

#include <cmath>
#include <numbers>
#include <span>
#include <utility>

#include "scene/checks.h"

namespace marsh {
namespace {

void checkCount(const char* what, int count, int least) {
  if (count < least || count > kMaxShapeSegments) {
    fail("{} must be from {} to {}, not {}", what, least, kMaxShapeSegments, count);
  }
}

/// The sine and cosine of `step / steps` of a full turn. They are exact at each quarter, so that seams and poles close.
glm::vec2 getTurn(int step, int steps) {
  const double angle = 2.0 * std::numbers::pi * (step % steps) / steps;
  const glm::dvec2 turn(std::sin(angle), std::cos(angle));
  return 4 * step % steps == 0 ? glm::round(turn) + 0.0 : turn;
}

std::uint32_t addVertex(MeshData& mesh, const glm::vec3& position, const glm::vec3& normal, const glm::vec2& texCoord) {
  mesh.positions.push_back(position);
  mesh.normals.push_back(normal);
  mesh.texCoords.push_back(texCoord);
  return static_cast<std::uint32_t>(mesh.positions.size() - 1);
}

void addTriangle(MeshData& mesh, std::uint32_t a, std::uint32_t b, std::uint32_t c) {
  mesh.indices.insert(mesh.indices.end(), {a, b, c});
}

/// `right` and `up` are unit axes, as seen from the front. The face is pushed out by half of `size` along its normal.
void addFace(MeshData& mesh, const glm::vec3& size, const glm::vec3& right, const glm::vec3& up,
             const glm::vec2& repeat = glm::vec2(1.0f)) {
  const glm::vec3 normal = glm::cross(right, up);
  const auto first = static_cast<std::uint32_t>(mesh.positions.size());
  for (const glm::vec2 corner : {glm::vec2(0, 0), glm::vec2(0, 1), glm::vec2(1, 1), glm::vec2(1, 0)}) {
    addVertex(mesh, size * (normal * 0.5f + right * (corner.x - 0.5f) + up * (0.5f - corner.y)), normal,
              corner * repeat);
  }
  addTriangle(mesh, first, first + 1, first + 2);
  addTriangle(mesh, first, first + 2, first + 3);
}

/// A point of an outline, with x away from the axis and y along it.
struct OutlinePoint {
  glm::vec2 position;
  glm::vec2 normal;
};

/// Sweeps an outline around Y. It runs downwards on the outside, and so does the texture.
void addSweep(MeshData& mesh, std::span<const OutlinePoint> outline, int segments) {
  const auto first = static_cast<std::uint32_t>(mesh.positions.size());
  const auto stride = static_cast<std::uint32_t>(segments + 1);
  for (std::size_t ring = 0; ring < outline.size(); ++ring) {
    const auto [position, normal] = outline[ring];
    // A point on the axis is the tip of one triangle, and belongs to the middle of its segment.
    const int shift = position.x == 0.0f ? 1 : 0;
    for (int segment = 0; segment < segments + 1 - shift; ++segment) {
      const glm::vec2 away = -getTurn(2 * segment + shift, 2 * segments);
      addVertex(mesh, {away.x * position.x, position.y, away.y * position.x},
                {away.x * normal.x, normal.y, away.y * normal.x},
                glm::vec2(2 * segment + shift, ring) / glm::vec2(2 * segments, outline.size() - 1));
    }
  }
  std::uint32_t upper = first;
  for (std::size_t ring = 0; ring + 1 < outline.size(); ++ring) {
    const bool upperIsTip = outline[ring].position.x == 0.0f;
    const bool lowerIsTip = outline[ring + 1].position.x == 0.0f;
    const std::uint32_t lower = upper + stride - (upperIsTip ? 1 : 0);
    for (std::uint32_t segment = 0; segment + 1 < stride; ++segment) {
      if (!lowerIsTip) addTriangle(mesh, upper + segment, lower + segment, lower + segment + 1);
      if (!upperIsTip) addTriangle(mesh, upper + segment, lower + segment + (lowerIsTip ? 0 : 1), upper + segment + 1);
    }
    upper = lower;
  }
}

/// A disc at height `y` that faces away from the origin, textured like the same face of a cube.
void addCap(MeshData& mesh, float radius, float y, int segments) {
  const float side = y > 0.0f ? 1.0f : -1.0f;
  const std::uint32_t center = addVertex(mesh, {0.0f, y, 0.0f}, {0.0f, side, 0.0f}, glm::vec2(0.5f));
  for (int segment = 0; segment < segments; ++segment) {
    const glm::vec2 away = -getTurn(2 * segment, 2 * segments);
    const std::uint32_t vertex = addVertex(mesh, {away.x * radius, y, away.y * radius}, {0.0f, side, 0.0f},
                                           0.5f + glm::vec2(away.x, away.y * side) * 0.5f);
    const std::uint32_t next = segment + 1 == segments ? center + 1 : vertex + 1;
    addTriangle(mesh, center, side > 0.0f ? vertex : next, side > 0.0f ? next : vertex);
  }
}

/// A cylinder, or a cone if `topRadius` is 0.
Ref<Mesh> createColumn(float topRadius, float radius, float height, int segments) {
  const glm::vec2 normal = glm::normalize(glm::dvec2(height, radius - topRadius));
  const OutlinePoint outline[] = {{{topRadius, height / 2.0f}, normal}, {{radius, -height / 2.0f}, normal}};
  MeshData mesh;
  addSweep(mesh, outline, segments);
  if (topRadius > 0.0f) addCap(mesh, topRadius, height / 2.0f, segments);
  addCap(mesh, radius, -height / 2.0f, segments);
  return Mesh::create(std::move(mesh));
}

Ref<Mesh> createSweep(std::span<const OutlinePoint> outline, int segments) {
  MeshData mesh;
  addSweep(mesh, outline, segments);
  return Mesh::create(std::move(mesh));
}

}  // namespace

Ref<Mesh> createCubeMesh(const CubeShape& shape) {
  for (int axis = 0; axis < 3; ++axis) checkPositive("createCubeMesh: the size", shape.size[axis]);
  MeshData mesh;
  for (const glm::vec3 right : {glm::vec3(1, 0, 0), glm::vec3(0, 0, -1), glm::vec3(-1, 0, 0), glm::vec3(0, 0, 1)}) {
    addFace(mesh, shape.size, right, {0, 1, 0});
  }
  addFace(mesh, shape.size, {1, 0, 0}, {0, 0, -1});
  addFace(mesh, shape.size, {1, 0, 0}, {0, 0, 1});
  return Mesh::create(std::move(mesh));
}

Ref<Mesh> createSphereMesh(const SphereShape& shape) {
  checkPositive("createSphereMesh: the radius", shape.radius);
  checkCount("createSphereMesh: the segments", shape.segments, 3);
  checkCount("createSphereMesh: the rings", shape.rings, 2);
  std::vector<OutlinePoint> outline;
  for (int ring = 0; ring <= shape.rings; ++ring) {
    const glm::vec2 normal = getTurn(ring, 2 * shape.rings);
    outline.push_back({normal * shape.radius, normal});
  }
  return createSweep(outline, shape.segments);
}

Ref<Mesh> createPlaneMesh(const PlaneShape& shape) {
  for (int axis = 0; axis < 2; ++axis) {
    checkPositive("createPlaneMesh: the size", shape.size[axis]);
    checkPositive("createPlaneMesh: the repeat", shape.repeat[axis]);
  }
  MeshData mesh;
  addFace(mesh, {shape.size.x, 0.0f, shape.size.y}, {1, 0, 0}, {0, 0, -1}, shape.repeat);
  return Mesh::create(std::move(mesh));
}

Ref<Mesh> createCylinderMesh(const CylinderShape& shape) {
  checkPositive("createCylinderMesh: the radius", shape.radius);
  checkPositive("createCylinderMesh: the height", shape.height);
  checkCount("createCylinderMesh: the segments", shape.segments, 3);
  return createColumn(shape.radius, shape.radius, shape.height, shape.segments);
}

Ref<Mesh> createConeMesh(const ConeShape& shape) {
  checkPositive("createConeMesh: the radius", shape.radius);
  checkPositive("createConeMesh: the height", shape.height);
  checkCount("createConeMesh: the segments", shape.segments, 3);
  return createColumn(0.0f, shape.radius, shape.height, shape.segments);
}

Ref<Mesh> createTorusMesh(const TorusShape& shape) {
  checkPositive("createTorusMesh: the radius", shape.radius);
  checkPositive("createTorusMesh: the tube's radius", shape.tubeRadius);
  checkCount("createTorusMesh: the segments", shape.segments, 3);
  checkCount("createTorusMesh: the rings", shape.rings, 3);
  std::vector<OutlinePoint> outline;
  for (int ring = 0; ring <= shape.rings; ++ring) {
    // From the inside of the hole, over the top.
    const glm::vec2 turn = getTurn(ring, shape.rings);
    const glm::vec2 normal(-turn.y, turn.x);
    outline.push_back({glm::vec2(shape.radius, 0.0f) + normal * shape.tubeRadius, normal});
  }
  return createSweep(outline, shape.segments);
}

}  // namespace marsh
