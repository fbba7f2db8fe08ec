#include "win32/joysticks.h"

#include <dbt.h>

#include <algorithm>

namespace marsh::win32 {

Joysticks::Joysticks(EventQueue& events, Finder find) : events_(events), find_(std::move(find)) {
  DEV_BROADCAST_DEVICEINTERFACE_W filter{};
  filter.dbcc_size = sizeof filter;
  filter.dbcc_devicetype = DBT_DEVTYP_DEVICEINTERFACE;
  notification_.reset(RegisterDeviceNotificationW(listener_.get(), &filter, DEVICE_NOTIFY_ALL_INTERFACE_CLASSES));
  listener_.setHandler([this](const Message& message) {
    if (message.id == WM_DEVICECHANGE) changed_ = true;
    return message.id == WM_CLOSE ? Answer(0) : Answer();
  });
}

void Joysticks::poll() {
  if (std::exchange(changed_, false)) search();
  std::erase_if(connected_, [this](Connected& joystick) { return !update(joystick); });
}

void Joysticks::search() {
  for (auto& controller : find_(listener_.get())) {
    const auto isSame = [&](const Connected& known) { return known.controller->identity == controller->identity; };
    if (std::ranges::any_of(connected_, isSame)) continue;
    events_.push(
        {.type = EventType::JoystickConnected, .text = controller->name, .id = nextId_, .layout = controller->layout});
    connected_.push_back({nextId_++, std::move(controller), {}});
  }
}

bool Joysticks::update(Connected& joystick) {
  Controls now;
  if (!joystick.controller->read(now)) {
    events_.push({.type = EventType::JoystickDisconnected, .id = joystick.id});
    return false;
  }
  const Controls old = std::exchange(joystick.controls, now);
  const JoystickLayout layout = joystick.controller->layout;
  for (int axis = 0; axis < layout.axes; ++axis) {
    if (now.axes[axis] == old.axes[axis]) continue;
    events_.push({.type = EventType::JoystickAxisMoved, .id = joystick.id, .index = axis, .value = now.axes[axis]});
  }
  for (int button = 0; button < layout.buttons; ++button) {
    if (now.buttons[button] == old.buttons[button]) continue;
    const EventType type = now.buttons[button] ? EventType::JoystickButtonDown : EventType::JoystickButtonUp;
    events_.push({.type = type, .id = joystick.id, .index = button});
  }
  for (int hat = 0; hat < layout.hats; ++hat) {
    if (now.hats[hat] == old.hats[hat]) continue;
    events_.push({.type = EventType::JoystickHatMoved, .id = joystick.id, .index = hat, .hat = now.hats[hat]});
  }
  return true;
}

}  // namespace marsh::win32
