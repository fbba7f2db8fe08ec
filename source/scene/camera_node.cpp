#include <marshlight/scene/camera_node.h>

#include <glm/matrix.hpp>

#include <cmath>
#include <numbers>

#include "scene/checks.h"
#include "scene/orientation.h"

namespace marsh {

Ref<CameraNode> CameraNode::create(const Lens& lens) {
  return new CameraNode(lens);
}

CameraNode::CameraNode(const Lens& lens) {
  setLens(lens);
}

void CameraNode::setLens(const Lens& lens) {
  if (!(lens.fieldOfView > 0.0f && lens.fieldOfView < std::numbers::pi_v<float>)) {
    fail("CameraNode: the field of view must be between 0 and pi radians, not {}", lens.fieldOfView);
  }
  if (lens.orthographic) {
    checkPositive("CameraNode: the height", lens.height);
    if (!std::isfinite(lens.farPlane - lens.nearPlane)) fail("CameraNode: an orthographic lens needs finite planes");
  } else {
    checkPositive("CameraNode: the near plane", lens.nearPlane);
  }
  if (!(lens.farPlane > lens.nearPlane)) {
    fail("CameraNode: the far plane, {}, must be beyond the near plane, {}", lens.farPlane, lens.nearPlane);
  }
  lens_ = lens;
}

glm::mat4 CameraNode::getViewMatrix() const {
  const glm::mat4 world = getWorldTransform();
  // The shift is worked out from the rounded rotation, so that inverting the result gives the position back.
  const glm::mat3 rotation(glm::transpose(getOrientation(world)));
  glm::mat4 view(rotation);
  view[3] = glm::vec4(glm::dmat3(rotation) * -glm::dvec3(world[3]), 1.0f);
  return view;
}

glm::mat4 CameraNode::getProjectionMatrix(Size target) const {
  if (target.isEmpty()) fail("CameraNode::getProjectionMatrix: the size {}x{} is empty", target.width, target.height);
  const double nearPlane = lens_.nearPlane;
  const double farPlane = lens_.farPlane;
  glm::dmat4 projection(0.0);
  if (lens_.orthographic) {
    projection[1][1] = 2.0 / lens_.height;
    projection[2][2] = 1.0 / (nearPlane - farPlane);
    projection[3][3] = 1.0;
  } else {
    projection[1][1] = 1.0 / std::tan(lens_.fieldOfView / 2.0);
    projection[2][2] = 1.0 / (nearPlane / farPlane - 1.0);
    projection[2][3] = -1.0;
  }
  projection[0][0] = projection[1][1] * target.height / target.width;
  projection[3][2] = projection[2][2] * nearPlane;
  return glm::mat4(projection);
}

}  // namespace marsh
