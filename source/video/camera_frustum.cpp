#include "video/camera_frustum.h"

#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include <algorithm>
#include <utility>

namespace marsh {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

struct Polygon {
  /// Keeps what is in front of `plane`.
  void clip(const glm::dvec4& plane) {
    const Polygon before = std::exchange(*this, {});
    for (std::size_t corner = 0; corner < before.count; ++corner) {
      const glm::dvec3& from = before.corners[corner];
      const glm::dvec3& to = before.corners[(corner + 1) % before.count];
      const double start = glm::dot(plane, glm::dvec4(from, 1.0));
      const double end = glm::dot(plane, glm::dvec4(to, 1.0));
      if (start >= 0.0) add(from);
      if ((start >= 0.0) != (end >= 0.0)) add(from + (to - from) * (start / (start - end)));
    }
  }

  /// Only rounding can make more corners than there is room for.
  void add(const glm::dvec3& corner) {
    if (count < corners.size()) corners[count++] = corner;
  }

  std::array<glm::dvec3, CameraFrustum::Part::kMostOfFace> corners{};
  std::size_t count = 0;
};

}  // namespace

CameraFrustum::CameraFrustum(const shaders::ViewUniforms& camera)
    : forward_(-camera.cameraBackward), depths_(kInfinity, -kInfinity) {
  const glm::dmat4 rows = glm::transpose(glm::dmat4(camera.viewProjection));
  planes_ = {rows[3] + rows[0], rows[3] - rows[0], rows[3] + rows[1], rows[3] - rows[1], rows[3] - rows[2]};

  const glm::dmat4 inverse = glm::inverse(glm::dmat4(camera.viewProjection));
  for (std::size_t edge = 0; edge < steps_.size(); ++edge) {
    const auto pointAt = [&](double z) {
      const glm::dvec4 point = inverse * glm::dvec4(edge % 2 == 0 ? -1.0 : 1.0, edge < 2 ? -1.0 : 1.0, z, 1.0);
      return glm::dvec3(point) / point.w;
    };
    const glm::dvec3 start = pointAt(1.0);
    const glm::dvec3 along = pointAt(0.5) - start;
    const double nearest = glm::dot(start, forward_);
    const double farthest = glm::dot(pointAt(0.0), forward_);
    steps_[edge] = along / glm::dot(along, forward_);
    origins_[edge] = start - steps_[edge] * nearest;
    depths_ = {std::min(depths_.x, nearest), std::max(depths_.y, farthest > nearest ? farthest : kInfinity)};
  }
}

Box CameraFrustum::getSlice(double from, double to, const glm::dmat3& rotation) const {
  Box box;
  for (std::size_t edge = 0; edge < steps_.size(); ++edge) {
    for (const double depth : {from, to}) box.add(glm::vec3(rotation * (origins_[edge] + steps_[edge] * depth)));
  }
  return box;
}

bool CameraFrustum::isFarExceededBy(const Body& body) const {
  const glm::dvec4 center(body.center, 1.0);
  const double tenthOfWidth = 0.1 * glm::dot(planes_[0] + planes_[1], center);
  return std::ranges::any_of(std::span(planes_).first(4), [&](const glm::dvec4& plane) {
    return body.getReach(glm::vec3(plane)) - glm::dot(plane, center) > tenthOfWidth;
  });
}

CameraFrustum::Part CameraFrustum::clip(const Body& body) const {
  Part part;
  for (int face = 0; face < 6; ++face) {
    const glm::dvec3 middle = glm::dvec3(body.center) + glm::dvec3(body.halfAxes[face % 3]) * (face < 3 ? 1.0 : -1.0);
    const glm::dvec3 across = body.halfAxes[(face + 1) % 3];
    const glm::dvec3 along = body.halfAxes[(face + 2) % 3];
    Polygon polygon{
        {middle - across - along, middle + across - along, middle + across + along, middle - across + along}, 4};
    for (const glm::dvec4& plane : planes_) polygon.clip(plane);
    for (const glm::dvec3& corner : std::span(polygon.corners).first(polygon.count))
      part.corners[part.count++] = corner;
  }
  for (std::size_t edge = 0; edge < steps_.size(); ++edge) {
    const glm::vec3 corner = origins_[edge] + steps_[edge] * depths_.x;
    if (!body.contains(corner)) continue;
    part.corners[part.count++] = corner;
    part.enclosesCamera = true;
  }
  return part;
}

}  // namespace marsh
