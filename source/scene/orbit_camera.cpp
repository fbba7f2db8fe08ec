#include <marshlight/scene/orbit_camera.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "scene/checks.h"
#include "scene/framing.h"
#include "scene/orientation.h"
#include "scene/scene_contents.h"

namespace marsh {
namespace {

constexpr float kPi = std::numbers::pi_v<float>;
constexpr float kPortraitFieldOfView = 0.6f;
constexpr double kZoomPerNotch = 1.15;
/// These keep every distance and its square within a float.
constexpr double kMinDistance = 1e-15;
constexpr double kMaxDistance = 1e18;

glm::dmat3 toOrientation(double yaw, double pitch) {
  const glm::dvec3 right(std::cos(yaw), 0.0, -std::sin(yaw));
  const glm::dvec3 backward(std::sin(yaw) * std::cos(pitch), std::sin(pitch), std::cos(yaw) * std::cos(pitch));
  return {right, glm::cross(backward, right), backward};
}

double getViewHeight(const Lens& lens, double distance) {
  return 2.0 * distance * std::tan(lens.fieldOfView / 2.0);
}

}  // namespace

Ref<OrbitCamera> OrbitCamera::create() {
  return new OrbitCamera;
}

OrbitCamera::OrbitCamera() : CameraNode({.fieldOfView = kPortraitFieldOfView}) {
  place();
}

void OrbitCamera::frameScene() {
  adoptOutsideMove();
  framesAutomatically_ = true;
  drawnRevision_.reset();
  if (SceneContents* scene = getSceneContents()) follow(*scene, scene->getBounds(), true);
}

void OrbitCamera::setTarget(const glm::vec3& target) {
  checkFinite("OrbitCamera::setTarget: the target", target);
  adoptOutsideMove();
  target_ = target;
  placeByHand();
}

void OrbitCamera::setDistance(float distance) {
  checkPositive("OrbitCamera::setDistance: the distance", distance);
  adoptOutsideMove();
  distance_ = distance;
  placeByHand();
}

void OrbitCamera::setAngles(float yaw, float pitch) {
  if (!std::isfinite(yaw) || !std::isfinite(pitch)) {
    fail("OrbitCamera::setAngles: the angles must be finite, not {} and {}", yaw, pitch);
  }
  adoptOutsideMove();
  yaw_ = yaw;
  pitch_ = std::clamp(pitch, -kPi / 2.0f, kPi / 2.0f);
  place();
}

bool OrbitCamera::handleEvent(const Event& event) {
  if (!isFinite(glm::vec3{event.position, event.wheel.y})) return false;
  switch (event.type) {
    case EventType::MouseDown:
      drag_ = Drag{event.button, event.position};
      return true;
    case EventType::MouseUp:
      if (!drag_ || drag_->button != event.button) return false;
      drag_.reset();
      return true;
    case EventType::MouseMoved:
      if (drag_) dragTo(event.position);
      return drag_.has_value();
    case EventType::MouseWheel:
      if (event.wheel.y != 0.0f) zoom(event.wheel.y);
      return event.wheel.y != 0.0f;
    default:
      return false;
  }
}

void OrbitCamera::dragTo(const glm::vec2& position) {
  // In heights of the picture.
  const glm::vec2 travel =
      (position - std::exchange(drag_->position, position)) / static_cast<float>(pictureSize_.height);
  if (travel == glm::vec2(0.0f)) return;
  adoptOutsideMove();
  if (drag_->button == MouseButton::Left) {
    setAngles(std::remainder(yaw_ - travel.x * kPi, 2.0f * kPi), pitch_ + travel.y * kPi);
  } else {
    // What is as far away as the target stays under the pointer.
    target_ += toOrientation(yaw_, pitch_) * glm::dvec3(-travel.x, travel.y, 0.0) * getViewHeight(getLens(), distance_);
  }
  placeByHand();
}

void OrbitCamera::zoom(float notches) {
  adoptOutsideMove();
  // The limits keep the scene findable, and the camera apart from its target in float.
  const double size = framedBounds_.isEmpty() ? 0.0 : glm::length(glm::dvec3(framedBounds_.getSize()));
  const double nearest = std::max(size * 1e-6, glm::length(target_) * 1e-6);
  const double furthest = size > 0.0 ? size * 1e4 : kMaxDistance;
  distance_ = std::clamp(distance_ * std::pow(kZoomPerNotch, -notches), std::min(nearest, distance_),
                         std::max(furthest, distance_));
  placeByHand();
}

void OrbitCamera::prepareToDraw(SceneContents& scene, Size target) {
  adoptOutsideMove();
  const bool reshaped = std::exchange(pictureSize_, target) != target;
  const bool contentsChanged = drawnRevision_ != scene.getRevision();
  const Box bounds = scene.getBounds();
  const bool boundsChanged = bounds.min != framedBounds_.min || bounds.max != framedBounds_.max;
  const bool due = !drawnRevision_ || reshaped || (boundsChanged && (contentsChanged || framedBounds_.isEmpty()));
  drawnRevision_ = scene.getRevision();
  follow(scene, bounds, framesAutomatically_ && due);
}

void OrbitCamera::follow(SceneContents& scene, const Box& bounds, bool frame) {
  if (frame && !bounds.isEmpty()) {
    const Framing framing = findFraming(scene, toOrientation(yaw_, pitch_), getLens(), pictureSize_);
    target_ = framing.target;
    distance_ = framing.distance;
  }
  if (frame || !framesAutomatically_) framedBounds_ = bounds;
  place();
  fitLens(bounds);
}

void OrbitCamera::fitLens(const Box& bounds) {
  const glm::dvec3 backward = toOrientation(yaw_, pitch_)[2];
  const double eye = glm::dot(backward, target_) + distance_;
  // The target counts as part of the scene, so that the range is never empty.
  double nearest = distance_;
  double furthest = distance_;
  if (!bounds.isEmpty()) {
    nearest = std::min(nearest, eye - getReach(bounds, backward));
    furthest = std::min(std::max(furthest, eye + getReach(bounds, -backward)), kMaxDistance);
  }
  // There is room on both sides for draws that are not nodes.
  Lens lens = getLens();
  lens.height = static_cast<float>(getViewHeight(lens, distance_));
  lens.farPlane = static_cast<float>(furthest * (bounds.isEmpty() ? 100.0 : 4.0));
  const double closest = std::min(distance_ * 0.01, furthest * 0.001);
  lens.nearPlane = static_cast<float>(lens.orthographic ? std::max(nearest, -kMaxDistance) - furthest
                                                        : std::max(bounds.isEmpty() ? 0.0 : nearest * 0.25, closest));
  setLens(lens);
}

void OrbitCamera::placeByHand() {
  framesAutomatically_ = false;
  place();
}

void OrbitCamera::place() {
  distance_ = std::clamp(distance_, kMinDistance, kMaxDistance);
  const glm::dmat3 orientation = toOrientation(yaw_, pitch_);
  setWorldPosition(target_ + orientation[2] * distance_);
  lookAlong(-orientation[2], orientation[1]);
  placedPosition_ = getPosition();
  placedRotation_ = getRotation();
}

// Node's own calls, such as setPosition and lookAt, work on this camera too: the orbit goes on from where they left it.
void OrbitCamera::adoptOutsideMove() {
  const bool turned = getRotation() != placedRotation_;
  if (!turned && getPosition() == placedPosition_) return;
  const glm::dvec3 eye = getWorldPosition();
  glm::dvec3 backward = getOrientation(getWorldTransform())[2];
  if (turned || eye == target_) {
    const double depth = glm::dot(eye - target_, backward);
    if (depth > 0.0) distance_ = depth;
    target_ = eye - backward * distance_;
  } else {
    distance_ = glm::distance(eye, target_);
    backward = (eye - target_) / distance_;
  }
  yaw_ = static_cast<float>(std::atan2(backward.x, backward.z));
  pitch_ = static_cast<float>(std::asin(std::clamp(backward.y, -1.0, 1.0)));
  placeByHand();
}

}  // namespace marsh
