#include <marshlight/scene/first_person_camera.h>

#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <numbers>

#include "scene/nodes/node_checks.h"

namespace marsh {
namespace {

constexpr glm::vec3 kRight{1.0f, 0.0f, 0.0f};
constexpr glm::vec3 kUp{0.0f, 1.0f, 0.0f};

bool holds(const std::vector<Scancode>& keys, Scancode key) {
  return std::ranges::find(keys, key) != keys.end();
}

}  // namespace

Ref<FirstPersonCamera> FirstPersonCamera::create(FirstPersonOptions options, const Lens& lens) {
  return new FirstPersonCamera(std::move(options), lens);
}

FirstPersonCamera::FirstPersonCamera(FirstPersonOptions options, const Lens& lens) : CameraNode(lens) {
  setOptions(std::move(options));
  scheduleUpdate();
}

void FirstPersonCamera::setOptions(FirstPersonOptions options) {
  checkNotNegative("FirstPersonCamera: the speed", options.speed);
  checkNotNegative("FirstPersonCamera: the run factor", options.runFactor);
  checkNotNegative("FirstPersonCamera: the look speed", options.lookSpeed);
  options_ = std::move(options);
}

// The angles are read from the rotation, so that Node's own calls work too. The right axis gives the yaw even when the
// camera looks straight down.
float FirstPersonCamera::getYaw() const {
  const glm::vec3 right = glm::normalize(getRotation()) * kRight;
  return std::atan2(-right.z, right.x);
}

float FirstPersonCamera::getPitch() const {
  const glm::vec3 forward = glm::normalize(getRotation()) * glm::vec3(0.0f, 0.0f, -1.0f);
  return std::atan2(forward.y, std::hypot(forward.x, forward.z));
}

void FirstPersonCamera::setAngles(float yaw, float pitch) {
  constexpr float kQuarterTurn = std::numbers::pi_v<float> / 2.0f;
  for (const float angle : {yaw, pitch}) checkFiniteNumber("FirstPersonCamera::setAngles: each angle", angle);
  setRotation(glm::angleAxis(yaw, kUp) * glm::angleAxis(std::clamp(pitch, -kQuarterTurn, kQuarterTurn), kRight));
}

void FirstPersonCamera::releaseInput() {
  heldKeys_.reset();
  heldButtons_.reset();
}

bool FirstPersonCamera::handleEvent(const Event& event) {
  switch (event.type) {
    case EventType::KeyDown:
    case EventType::KeyUp:
      return handleKey(event);
    case EventType::MouseDown:
    case EventType::MouseUp:
      heldButtons_[static_cast<std::size_t>(event.button)] = event.type == EventType::MouseDown;
      return true;
    case EventType::MouseMoved:
      return handleMotion(event);
    case EventType::FocusLost:
      releaseInput();
      return false;
    default:
      return false;
  }
}

bool FirstPersonCamera::handleKey(const Event& event) {
  const bool down = event.type == EventType::KeyDown;
  heldKeys_[static_cast<std::size_t>(event.scancode)] = down;
  const auto isIn = [&](const std::vector<Scancode>& action) { return holds(action, event.scancode); };
  const FirstPersonKeys& keys = options_.keys;
  if (!options_.flying && jumpHandler_ && isIn(keys.jump)) {
    // A copy, since the handler may replace itself.
    if (down && !event.repeat) std::function<void()>{jumpHandler_}();
    return true;
  }
  return isIn(keys.forward) || isIn(keys.back) || isIn(keys.left) || isIn(keys.right) || isIn(keys.run) ||
         (options_.flying && (isIn(keys.up) || isIn(keys.down)));
}

bool FirstPersonCamera::handleMotion(const Event& event) {
  // Only in relative mode does the mouse travel while the pointer stands still.
  const bool isRelative = std::exchange(pointer_, event.position) == event.position;
  const glm::vec2 turn = event.delta * options_.lookSpeed;
  if ((!isRelative && heldButtons_.none()) || !isFinite(turn) || turn == glm::vec2(0.0f)) return false;
  setAngles(getYaw() - turn.x, getPitch() + (options_.invertY ? turn.y : -turn.y));
  return true;
}

bool FirstPersonCamera::isHeld(const std::vector<Scancode>& keys) const {
  return std::ranges::any_of(keys, [&](Scancode key) { return heldKeys_[static_cast<std::size_t>(key)]; });
}

void FirstPersonCamera::update(float seconds) {
  if (heldKeys_.none()) return;
  const FirstPersonKeys& keys = options_.keys;
  const auto along = [&](const std::vector<Scancode>& more, const std::vector<Scancode>& less) {
    return (isHeld(more) ? 1.0f : 0.0f) - (isHeld(less) ? 1.0f : 0.0f);
  };
  const glm::quat heading = options_.flying ? glm::normalize(getRotation()) : glm::angleAxis(getYaw(), kUp);
  glm::vec3 way = heading * glm::vec3(along(keys.right, keys.left), 0.0f, along(keys.back, keys.forward));
  if (options_.flying) way.y += along(keys.up, keys.down);
  const float speed = options_.speed * (isHeld(keys.run) ? options_.runFactor : 1.0f);
  if (way != glm::vec3(0.0f)) setPosition(getPosition() + way * (speed * seconds / std::max(glm::length(way), 1.0f)));
}

}  // namespace marsh
