#pragma once

#include <marshlight/scene/camera_node.h>

#include <glm/mat3x3.hpp>

namespace marsh {

/// The smallest box around the vertices that the scene's visible nodes draw.
Box computeTightBounds(SceneContents& scene);

/// Where an orbiting camera stands.
struct Framing {
  glm::dvec3 target;
  double distance;
};

/// The nearest place from which a camera turned by `orientation` sees every vertex, centred and with a small margin.
/// An orthographic lens is taken to be as high as a perspective one is at the target. The scene must not be empty.
Framing findFraming(SceneContents& scene, const glm::dmat3& orientation, const Lens& lens, Size picture);

/// The largest `dot(direction, point)` of any point in `box`, which is not empty.
double getReach(const Box& box, const glm::dvec3& direction);

}  // namespace marsh
