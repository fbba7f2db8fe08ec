#include <marshlight/scene/camera_node.h>

#include <glm/matrix.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "scene/checks.h"
#include "scene/orientation.h"

namespace marsh {
namespace {

/// A picture, as it lies in the camera's space: one unit away for a perspective lens.
struct Picture {
  Picture(const char* call, const Lens& lens, const Rect& viewport)
      : middle(viewport.x + viewport.width / 2.0, viewport.y + viewport.height / 2.0),
        pixelSize(glm::dvec2(1.0, -1.0) * (lens.orthographic ? lens.height : 2.0 * std::tan(lens.fieldOfView / 2.0))),
        startDepth(std::min(lens.nearPlane, 0.0f)) {
    if (viewport.isEmpty()) fail("{}: the viewport's size {}x{} is empty", call, viewport.width, viewport.height);
    pixelSize /= viewport.height;
  }

  glm::dvec2 middle;
  glm::dvec2 pixelSize;
  double startDepth;
};

}  // namespace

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

Ray CameraNode::screenToRay(const glm::vec2& pixel, const Rect& viewport) const {
  if (!isFinite(pixel)) fail("CameraNode::screenToRay: the pixel must be finite, not ({}, {})", pixel.x, pixel.y);
  const Picture picture("CameraNode::screenToRay", lens_, viewport);
  const glm::mat4 world = getWorldTransform();
  const glm::dmat3 axes = getOrientation(world);
  const glm::dvec2 across = (glm::dvec2(pixel) - picture.middle) * picture.pixelSize;
  if (lens_.orthographic) return {glm::dvec3(world[3]) + axes * glm::dvec3(across, -picture.startDepth), -axes[2]};
  return {world[3], glm::normalize(axes * glm::dvec3(across, -1.0))};
}

std::optional<glm::vec2> CameraNode::worldToScreen(const glm::vec3& point, const Rect& viewport) const {
  checkFinite("CameraNode::worldToScreen: the point", point);
  const Picture picture("CameraNode::worldToScreen", lens_, viewport);
  const glm::mat4 world = getWorldTransform();
  const glm::dvec3 local = (glm::dvec3(point) - glm::dvec3(world[3])) * getOrientation(world);
  const glm::dvec2 across = glm::dvec2(local) / (lens_.orthographic ? 1.0 : -local.z);
  const glm::vec2 pixel = picture.middle + across / picture.pixelSize;
  if (-local.z < picture.startDepth || !isFinite(pixel)) return std::nullopt;
  return pixel;
}

}  // namespace marsh
