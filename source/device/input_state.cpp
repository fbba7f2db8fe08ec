#include <marshlight/device/input_state.h>

#include <algorithm>

namespace marsh {
namespace {

bool isBelow(int index, int count) {
  return index >= 0 && index < count;
}

}  // namespace

float Joystick::getAxis(int index) const {
  return isBelow(index, layout_.axes) ? axes_[index] : 0.0f;
}

glm::ivec2 Joystick::getHat(int index) const {
  return isBelow(index, layout_.hats) ? hats_[index] : glm::ivec2(0);
}

bool Joystick::isButtonDown(int index) const {
  return isBelow(index, layout_.buttons) && down_[index];
}

bool Joystick::wasButtonPressed(int index) const {
  return isBelow(index, layout_.buttons) && frame_.pressed[index];
}

bool Joystick::wasButtonReleased(int index) const {
  return isBelow(index, layout_.buttons) && frame_.released[index];
}

bool InputState::isKeyDown(Key key) const {
  return std::ranges::find(keys_, key, &HeldKey::key) != keys_.end();
}

bool InputState::isScancodeDown(Scancode scancode) const {
  return std::ranges::find(keys_, scancode, &HeldKey::scancode) != keys_.end();
}

bool InputState::wasScancodePressed(Scancode scancode) const {
  return frame_.scancodes.pressed[static_cast<std::size_t>(scancode)];
}

bool InputState::wasScancodeReleased(Scancode scancode) const {
  return frame_.scancodes.released[static_cast<std::size_t>(scancode)];
}

KeyModifiers InputState::getModifiers() const {
  return {.shift = isKeyDown(Key::LeftShift) || isKeyDown(Key::RightShift),
          .control = isKeyDown(Key::LeftControl) || isKeyDown(Key::RightControl),
          .alt = isKeyDown(Key::LeftAlt) || isKeyDown(Key::RightAlt),
          .super = isKeyDown(Key::LeftSuper) || isKeyDown(Key::RightSuper)};
}

bool InputState::wasMousePressed(MouseButton button) const {
  return frame_.buttons.pressed[static_cast<std::size_t>(button)];
}

bool InputState::wasMouseReleased(MouseButton button) const {
  return frame_.buttons.released[static_cast<std::size_t>(button)];
}

}  // namespace marsh
