#include "scene/collision/surroundings.h"

#include "scene/collision/sphere_sweep.h"

namespace marsh::collision {
namespace {

Impact identify(const PlacedMesh& mesh, const Triangle& triangle) {
  return {.node = &mesh.getNode(), .instance = mesh.getInstance(), .triangle = triangle.number};
}

}  // namespace

template <class Visit>
void Surroundings::trace(const Probe& probe, const Visit& visit) {
  const auto traceMesh = [&](const PlacedMesh& mesh) {
    mesh.trace(probe, [&](const Triangle& triangle) { visit(mesh, triangle); });
  };
  const double margin = getLargest(radii_);
  if (probe.length > 2.0 * margin) return search_.trace(probe, traceMesh);

  const glm::dvec3 halfway = probe.direction * (probe.length / 2.0);
  const glm::dvec3 middle = probe.origin + halfway;
  const glm::dvec3 reach = glm::abs(halfway) + probe.reach;
  std::vector<HeldMesh>& nearby = search_.getScratch();
  if (!region_ || glm::any(glm::greaterThan(glm::abs(middle - region_->origin) + reach, region_->reach))) {
    region_ = Probe{.origin = middle, .reach = reach + margin};
    nearby.clear();
    search_.trace(*region_, [&](const PlacedMesh& mesh) { nearby.push_back({mesh}); });
  }
  for (const HeldMesh& held : nearby) traceMesh(held.placed);
}

Triangle Surroundings::toSphereSpace(Triangle triangle) const {
  for (glm::dvec3* corner : {&triangle.a, &triangle.b, &triangle.c}) *corner /= radii_;
  return triangle;
}

Impact Surroundings::describe(const PlacedMesh& mesh, const Triangle& triangle, const glm::dvec3& center,
                              const glm::dvec3& place) const {
  const glm::dvec3 nearest = findNearestPoint(triangle, place);
  const glm::dvec3 front = triangle.getNormal();
  glm::dvec3 away = place - nearest;
  if (glm::length(away) < 1e-9) away = front != glm::dvec3(0.0) ? front : glm::dvec3(0.0, 1.0, 0.0);
  Impact impact = identify(mesh, triangle);
  impact.point = center + nearest * radii_;
  impact.normal = glm::normalize(away / radii_);
  // Beside an edge it is on neither side.
  impact.fromBehind = !mesh.isDoubleSided() && glm::dot(away, front) < -0.999 * glm::length(away) * glm::length(front);
  return impact;
}

std::optional<Impact> Surroundings::sweep(const glm::dvec3& center, const glm::dvec3& motion, const Node* except) {
  const double length = glm::length(motion);
  const double lengthInRadii = glm::length(motion / radii_);
  const glm::dvec3 direction = motion / radii_ / lengthInRadii;
  Probe probe{center, motion / length, length, radii_};
  double limit = lengthInRadii;
  std::optional<Impact> first;
  trace(probe, [&](const PlacedMesh& mesh, const Triangle& inWorld) {
    if (&mesh.getNode() == except || (first && limit == 0.0)) return;
    const Triangle triangle = toSphereSpace(inWorld);
    const std::optional<double> travel = sweepSphere(triangle, direction, limit);
    if (!travel) return;
    limit = *travel;
    first = describe(mesh, triangle, center, direction * limit);
    first->distance = limit / lengthInRadii;
    probe.length = first->distance * length;
  });
  return first;
}

std::optional<Impact> Surroundings::findDeepest(const glm::dvec3& center) {
  double least = 1.0 - kGraze / 2.0;
  std::optional<Impact> deepest;
  trace({.origin = center, .reach = radii_}, [&](const PlacedMesh& mesh, const Triangle& inWorld) {
    const Triangle triangle = toSphereSpace(inWorld);
    const double distance = glm::length(findNearestPoint(triangle));
    if (!(distance < least)) return;
    deepest = describe(mesh, triangle, center, glm::dvec3(0.0));
    deepest->distance = least = distance;
  });
  return deepest;
}

std::optional<Impact> Surroundings::cast(const glm::dvec3& origin, const glm::dvec3& direction, double length,
                                         const Impact* onSameMeshAs) {
  Probe probe{origin, direction, length};
  std::optional<Impact> first;
  trace(probe, [&](const PlacedMesh& mesh, const Triangle& triangle) {
    if (onSameMeshAs && (&mesh.getNode() != onSameMeshAs->node || mesh.getInstance() != onSameMeshAs->instance)) return;
    const std::optional<Crossing> crossing = findCrossing(triangle, direction);
    if (!crossing || !(crossing->distance > 0.0 && crossing->distance <= probe.length)) return;
    first = identify(mesh, triangle);
    first->distance = probe.length = crossing->distance;
    first->point = origin + direction * crossing->distance;
    first->normal = -direction;
    first->fromBehind = crossing->backFace && !mesh.isDoubleSided();
  });
  return first;
}

bool Surroundings::isOnLevelFace(const glm::dvec3& point, const glm::dvec3& up, double minCosine) {
  const double tolerance = getLargest(radii_) * 1e-4;
  bool found = false;
  trace({.origin = point, .reach = glm::dvec3(tolerance)}, [&](const PlacedMesh& /*mesh*/, const Triangle& triangle) {
    found = found || (std::abs(glm::dot(glm::normalize(triangle.getNormal()), up)) >= minCosine &&
                      glm::length(findNearestPoint(triangle)) <= tolerance);
  });
  return found;
}

}  // namespace marsh::collision
