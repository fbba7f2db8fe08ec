#pragma once

#include <marshlight/scene/orbit_camera.h>

#include <functional>

namespace marsh::cli {

/// Hands `visit` the meshes of `top` and its descendants, but for those that are hidden or under `leftOut`.
/// Returns how many nodes that took.
std::size_t visitAllMeshes(const Node& top, const MeshVisitor& visit, const Node* leftOut = nullptr);

/// Something to look at, which may move.
struct Subject {
  /// Hands over its meshes, as they are at a moment from 0 to `duration`. Returns how many nodes it has.
  std::function<std::size_t(double seconds, const MeshVisitor& visit)> visitAt;
  double duration = 0.0;
};

/// The box around the subject's vertices, at some dozens of its moments, or fewer if it is huge.
Box findBounds(const Subject& subject);

/// Moves `camera` as near as it can be, at its present angles, with the subject in the picture at every moment. If it
/// `turns`, that holds at every yaw too, as it circles the vertical line through `center`.
void frameSubject(OrbitCamera& camera, Size picture, const Subject& subject, const glm::vec3& center, bool turns);

}  // namespace marsh::cli
