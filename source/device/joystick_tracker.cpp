#include "device/joystick_tracker.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "device/clean_text.h"

namespace marsh {

std::optional<Event> JoystickTracker::getRelease(int id) const {
  const auto joystick = std::ranges::find(joysticks_, id, &Joystick::id_);
  if (joystick == joysticks_.end()) return std::nullopt;
  for (int index = 0; index < kMaxJoystickControls; ++index) {
    const auto release = [&](EventType type) { return Event{.type = type, .id = id, .index = index}; };
    if (joystick->isButtonDown(index)) return release(EventType::JoystickButtonUp);
    if (joystick->getAxis(index) != 0.0f) return release(EventType::JoystickAxisMoved);
    if (joystick->getHat(index) != glm::ivec2(0)) return release(EventType::JoystickHatMoved);
  }
  return std::nullopt;
}

bool JoystickTracker::track(Event& event) {
  const auto joystick = std::ranges::find(joysticks_, event.id, &Joystick::id_);
  if (joystick == joysticks_.end()) {
    if (event.type != EventType::JoystickConnected) return false;
    connect(event);
    return true;
  }
  const auto isAmong = [&](int count) { return event.index >= 0 && event.index < count; };
  switch (event.type) {
    case EventType::JoystickDisconnected:
      joysticks_.erase(joystick);
      return true;
    case EventType::JoystickAxisMoved:
      if (!isAmong(joystick->layout_.axes) || std::isnan(event.value)) return false;
      event.value = std::clamp(event.value, -1.0f, 1.0f);
      return std::exchange(joystick->axes_[event.index], event.value) != event.value;
    case EventType::JoystickHatMoved:
      if (!isAmong(joystick->layout_.hats)) return false;
      event.hat = {std::clamp(event.hat.x, -1, 1), std::clamp(event.hat.y, -1, 1)};
      return std::exchange(joystick->hats_[event.index], event.hat) != event.hat;
    case EventType::JoystickButtonDown:
    case EventType::JoystickButtonUp: {
      const bool down = event.type == EventType::JoystickButtonDown;
      if (!isAmong(joystick->layout_.buttons) || joystick->down_[event.index] == down) return false;
      joystick->down_[event.index] = down;
      (down ? joystick->pending_.pressed : joystick->pending_.released).set(event.index);
      return true;
    }
    default:
      return false;
  }
}

void JoystickTracker::connect(Event& event) {
  for (int* count : {&event.layout.axes, &event.layout.buttons, &event.layout.hats}) {
    *count = std::clamp(*count, 0, kMaxJoystickControls);
  }
  event.text = toPrintable(event.text);
  Joystick& joystick = joysticks_.emplace_back();
  joystick.id_ = event.id;
  joystick.name_ = event.text;
  joystick.layout_ = event.layout;
  joystick.axes_.assign(event.layout.axes, 0.0f);
  joystick.hats_.assign(event.layout.hats, glm::ivec2(0));
}

void JoystickTracker::publishFrame() {
  for (Joystick& joystick : joysticks_) joystick.frame_ = std::exchange(joystick.pending_, {});
}

}  // namespace marsh
