#include "x11/pointer.h"

#include <array>

#include "x11/keyboard.h"

namespace marsh::x11 {
namespace {

template <class PointerEvent>
Event makeMouseEvent(EventType type, const PointerEvent& pointer) {
  return {.type = type,
          .position = {pointer.x, pointer.y},
          .time = pointer.time / 1000.0,
          .modifiers = translateModifiers(pointer.state)};
}

void postButton(const XButtonEvent& button, Device& device) {
  constexpr std::array kButtons = {MouseButton::Left, MouseButton::Middle, MouseButton::Right, MouseButton::Back,
                                   MouseButton::Forward};
  // X reports a notch of the wheel as a click of the buttons 4 to 7.
  const std::array<glm::vec2, 4> notches = {{{0, 1}, {0, -1}, {-1, 0}, {1, 0}}};
  const bool pressed = button.type == ButtonPress;
  Event event = makeMouseEvent(pressed ? EventType::MouseDown : EventType::MouseUp, button);
  const std::size_t index = button.button - (button.button < Button4 ? Button1 : Button1 + notches.size());
  if (button.button - Button4 < notches.size()) {
    event.type = EventType::MouseWheel;
    event.wheel = notches[button.button - Button4];
    if (pressed) device.postEvent(event);
  } else if (index < kButtons.size()) {
    event.button = kButtons[index];
    device.postEvent(event);
  }
}

}  // namespace

void postPointerEvent(const XEvent& event, Device& device) {
  switch (event.type) {
    case MotionNotify:
      device.postEvent(makeMouseEvent(EventType::MouseMoved, event.xmotion));
      break;
    case ButtonPress:
    case ButtonRelease:
      postButton(event.xbutton, device);
      break;
    case EnterNotify:
      device.postEvent(makeMouseEvent(EventType::MouseEntered, event.xcrossing));
      // A window that opens under the pointer gets no motion.
      if (event.xcrossing.mode == NotifyNormal)
        device.postEvent(makeMouseEvent(EventType::MouseMoved, event.xcrossing));
      break;
    case LeaveNotify:
      // A window manager grabs the pointer for a moment at each click.
      if (event.xcrossing.mode != NotifyGrab) device.postEvent(makeMouseEvent(EventType::MouseLeft, event.xcrossing));
      break;
    default:
      break;
  }
}

}  // namespace marsh::x11
