#include "framing.h"

#include <marshlight/video/mesh.h>

#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <vector>

namespace marsh::cli {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();
/// The share of the picture that the subject fills. The rest allows for what happens between two samples.
constexpr double kFill = 0.9;
constexpr double kSamplesPerSecond = 60.0;
constexpr double kMaxSamples = 20'000.0;
constexpr double kBoundsSamples = 32.0;
/// However much a sample costs.
constexpr double kFewestSamples = 4.0;
/// Each is a fraction of a second's worth.
constexpr double kMaxVertexReads = 3e7;
constexpr double kMaxVisits = 4e6;
/// A box cannot stand in for a mesh in the bounds, since the floor has to touch the model.
constexpr double kMaxBoundsReads = 2e8;

/// What one moment of a subject holds.
struct Census {
  double nodes = 0.0;
  double meshes = 0.0;
  double reads = 0.0;
};

double countReads(const Mesh& mesh) {
  return static_cast<double>(mesh.getData().positions.size() + mesh.getData().indices.size());
}

Census takeCensus(const Subject& subject) {
  Census census;
  const std::size_t nodes = subject.visitAt(0.0, [&](const MeshPlacement& placement) {
    census.meshes += 1.0;
    census.reads += countReads(placement.mesh);
  });
  census.nodes = static_cast<double>(nodes);
  return census;
}

int countSteps(const Subject& subject, const Census& census, double most) {
  const double affordable = std::min(most, kMaxVisits / std::max(census.nodes + census.meshes, 1.0));
  return static_cast<int>(
      std::min(std::ceil(subject.duration * kSamplesPerSecond), std::max(affordable, kFewestSamples)));
}

/// Hands `add` the subject's points in world space, at `steps` + 1 even moments. Where there would be too many, a mesh
/// with more than its share of them gives the corners of its box, which hold all that it draws.
template <class Add>
void visitPoints(const Subject& subject, const Census& census, int steps, double mostReads, const Add& add) {
  const double readsPerStep = mostReads / (steps + 1);
  const double mostForOneMesh = census.reads <= readsPerStep ? census.reads : readsPerStep / census.meshes;

  std::vector<glm::vec3> made;
  const MeshVisitor addMesh = [&](const MeshPlacement& placement) {
    const std::vector<glm::vec3>& rest = placement.mesh.getData().positions;
    const bool usesBox = countReads(placement.mesh) > mostForOneMesh;
    if (usesBox) {
      const Box box = placement.mesh.getBounds(placement.pose);
      made.clear();
      for (int corner = 0; corner < 8; ++corner) {
        made.push_back(glm::mix(box.min, box.max, glm::bvec3(corner & 1, corner & 2, corner & 4)));
      }
    } else if (!placement.pose.isEmpty()) {
      placement.mesh.computePositions(placement.pose, made);
    }
    const std::vector<glm::vec3>& points = usesBox || !placement.pose.isEmpty() ? made : rest;
    const std::vector<std::uint32_t>& indices = placement.mesh.getData().indices;
    const auto addPoint = [&](const glm::vec3& point) { add(placement.transform * glm::vec4(point, 1.0f)); };
    // Several meshes may share their vertices, and each draw only a few.
    if (usesBox || indices.empty()) {
      std::ranges::for_each(points, addPoint);
    } else {
      for (const std::uint32_t index : indices) addPoint(points[index]);
    }
  };
  for (int step = 0; step <= steps; ++step) subject.visitAt(subject.duration * step / std::max(steps, 1), addMesh);
}

}  // namespace

std::size_t visitAllMeshes(const Node& top, const MeshVisitor& visit, const Node* leftOut) {
  std::size_t count = 0;
  std::vector<const Node*> pending = {&top};
  while (!pending.empty()) {
    const Node* const node = pending.back();
    pending.pop_back();
    if (node == leftOut || !node->isVisible()) continue;
    for (const Ref<Node>& child : node->getChildren()) pending.push_back(child.get());
    node->visitMeshes(visit);
    ++count;
  }
  return count;
}

Box findBounds(const Subject& subject) {
  const Census census = takeCensus(subject);
  const int steps =
      countSteps(subject, census, std::min(kBoundsSamples, kMaxBoundsReads / std::max(census.reads, 1.0)));
  Box bounds;
  visitPoints(subject, census, steps, kInfinity, [&](const glm::vec3& point) {
    bounds.min = glm::min(bounds.min, point);
    bounds.max = glm::max(bounds.max, point);
  });
  return bounds;
}

void frameSubject(OrbitCamera& camera, Size picture, const Subject& subject, const glm::vec3& center, bool turns) {
  const glm::dmat3 axes = glm::transpose(glm::dmat3(camera.getViewMatrix()));
  const glm::dvec2 slope = glm::dvec2(static_cast<double>(picture.width) / picture.height, 1.0) *
                           (std::tan(camera.getLens().fieldOfView / 2.0) * kFill);
  // The outward normals of the view's right, left, top and bottom sides, and how far the subject reaches along each.
  const std::array<glm::dvec3, 4> normals = {axes[2] * slope.x + axes[0], axes[2] * slope.x - axes[0],
                                             axes[2] * slope.y + axes[1], axes[2] * slope.y - axes[1]};
  const glm::dmat4x3 sides(normals[0], normals[1], normals[2], normals[3]);
  const glm::dvec4 upward = glm::dvec3(0.0, 1.0, 0.0) * sides;
  glm::dvec4 outward(0.0);
  for (int side = 0; side < 4; ++side) outward[side] = std::hypot(normals[side].x, normals[side].z);
  const glm::dvec3 origin = center;
  glm::dvec4 reach(-kInfinity);
  const Census census = takeCensus(subject);
  const int steps = countSteps(subject, census, kMaxSamples);
  visitPoints(subject, census, steps, steps == 0 ? kInfinity : kMaxVertexReads, [&](const glm::vec3& point) {
    const glm::dvec3 offset = glm::dvec3(point) - origin;
    // In the course of a turn, a point sweeps a circle.
    reach = glm::max(reach, turns ? outward * std::sqrt(offset.x * offset.x + offset.z * offset.z) + upward * offset.y
                                  : offset * sides);
  });

  // Each pair of sides meets at a place across the view, and at a distance behind the origin.
  const glm::dvec2 middle = glm::dvec2(reach[0] - reach[1], reach[2] - reach[3]) / 2.0;
  const glm::dvec2 behind = glm::dvec2(reach[0] + reach[1], reach[2] + reach[3]) / (2.0 * slope);
  // The target of a turn slides along the view, to stay on the vertical line.
  const double slide = turns ? middle.y * std::tan(camera.getPitch()) : 0.0;
  const double distance = std::max(behind.x, behind.y) - slide;
  if (!std::isfinite(distance)) return;
  camera.setTarget(origin + axes * glm::dvec3(middle, slide));
  // A single point has no size to go by.
  camera.setDistance(distance > 1e-30 ? static_cast<float>(distance) : 1.0f);
}

}  // namespace marsh::cli
