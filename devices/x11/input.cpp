#include "x11/input.h"

#include <X11/keysym.h>

namespace marsh::x11 {
namespace {

/// The symbols from `first` to `last` are the keys that count up from `key`.
struct KeyRange {
  KeySym first;
  Key key;
  KeySym last = first;
};

// The earlier entry wins for a key that has several of these symbols, such as the French "4" with its apostrophe.
// clang-format off
constexpr KeyRange kKeys[] = {
    {XK_a, Key::A, XK_z}, {XK_0, Key::Digit0, XK_9}, {XK_KP_0, Key::Keypad0, XK_KP_9}, {XK_F1, Key::F1, XK_F12},
    {XK_Escape, Key::Escape}, {XK_Return, Key::Enter}, {XK_Tab, Key::Tab}, {XK_BackSpace, Key::Backspace},
    {XK_space, Key::Space}, {XK_Insert, Key::Insert}, {XK_Delete, Key::Delete},
    {XK_Left, Key::Left}, {XK_Right, Key::Right}, {XK_Up, Key::Up}, {XK_Down, Key::Down},
    {XK_Home, Key::Home}, {XK_End, Key::End}, {XK_Page_Up, Key::PageUp}, {XK_Page_Down, Key::PageDown},
    {XK_minus, Key::Minus}, {XK_equal, Key::Equals}, {XK_plus, Key::Plus}, {XK_comma, Key::Comma},
    {XK_period, Key::Period}, {XK_slash, Key::Slash}, {XK_backslash, Key::Backslash}, {XK_semicolon, Key::Semicolon},
    {XK_apostrophe, Key::Apostrophe}, {XK_grave, Key::Grave},
    {XK_bracketleft, Key::LeftBracket}, {XK_bracketright, Key::RightBracket},
    {XK_KP_Add, Key::KeypadPlus}, {XK_KP_Subtract, Key::KeypadMinus}, {XK_KP_Multiply, Key::KeypadMultiply},
    {XK_KP_Divide, Key::KeypadDivide}, {XK_KP_Delete, Key::KeypadDecimal}, {XK_KP_Enter, Key::KeypadEnter},
    {XK_Shift_L, Key::LeftShift}, {XK_Shift_R, Key::RightShift},
    {XK_Control_L, Key::LeftControl}, {XK_Control_R, Key::RightControl},
    {XK_Alt_L, Key::LeftAlt}, {XK_Alt_R, Key::RightAlt}, {XK_ISO_Level3_Shift, Key::RightAlt},
    {XK_Super_L, Key::LeftSuper}, {XK_Super_R, Key::RightSuper},
    {XK_Caps_Lock, Key::CapsLock}, {XK_Num_Lock, Key::NumLock}, {XK_Scroll_Lock, Key::ScrollLock},
    {XK_Print, Key::PrintScreen}, {XK_Pause, Key::Pause}, {XK_Menu, Key::Menu},
};
// clang-format on

Key findKey(KeySym plain, KeySym shifted) {
  for (const KeyRange& range : kKeys) {
    for (const KeySym symbol : {plain, shifted}) {
      if (symbol >= range.first && symbol <= range.last) {
        return static_cast<Key>(static_cast<KeySym>(range.key) + symbol - range.first);
      }
    }
  }
  return Key::Unknown;
}

KeyModifiers translateModifiers(unsigned state) {
  return {.shift = (state & ShiftMask) != 0,
          .control = (state & ControlMask) != 0,
          .alt = (state & Mod1Mask) != 0,
          .super = (state & Mod4Mask) != 0};
}

template <class PointerEvent>
Event makeMouseEvent(EventType type, const PointerEvent& pointer) {
  return {.type = type, .position = {pointer.x, pointer.y}, .modifiers = translateModifiers(pointer.state)};
}

}  // namespace

Input::Input(Connection& connection, Device& device) : x_(connection), device_(device) {
  // Otherwise each repeat comes with a release.
  x_.XkbSetDetectableAutoRepeat(x_.getDisplay(), True, nullptr);
  // Xlib follows changes of the layout only from its first look-up on.
  x_.XkbKeycodeToKeysym(x_.getDisplay(), XkbMinLegalKeyCode, 0, 0);
}

void Input::handle(XEvent& event) {
  switch (event.type) {
    case MotionNotify:
      device_.postEvent(makeMouseEvent(EventType::MouseMoved, event.xmotion));
      break;
    case ButtonPress:
    case ButtonRelease:
      handleButton(event.xbutton);
      break;
    case KeyPress:
      pressKey(event.xkey);
      break;
    case KeyRelease:
      releaseKey(event.xkey.keycode, event.xkey.state);
      break;
    case FocusOut:
      // The real releases will go to another window.
      for (unsigned keycode = 0; keycode < held_.size(); ++keycode) releaseKey(keycode, 0);
      break;
    case MappingNotify:
      x_.XRefreshKeyboardMapping(&event.xmapping);
      break;
    default:
      break;
  }
}

void Input::handleButton(const XButtonEvent& button) {
  constexpr std::array kButtons = {MouseButton::Left, MouseButton::Middle, MouseButton::Right};
  // X reports a notch of the wheel as a click of the buttons 4 to 7.
  const std::array<glm::vec2, 4> notches = {{{0, 1}, {0, -1}, {-1, 0}, {1, 0}}};
  const bool pressed = button.type == ButtonPress;
  Event event = makeMouseEvent(pressed ? EventType::MouseDown : EventType::MouseUp, button);
  if (button.button - Button1 < kButtons.size()) {
    event.button = kButtons[button.button - Button1];
    device_.postEvent(event);
  } else if (pressed && button.button - Button4 < notches.size()) {
    event.type = EventType::MouseWheel;
    event.wheel = notches[button.button - Button4];
    device_.postEvent(event);
  }
}

void Input::pressKey(const XKeyEvent& key) {
  std::optional<Key>& held = held_.at(key.keycode);
  const bool repeat = held.has_value();
  if (!repeat) held = translateKey(key);
  device_.postEvent(
      {.type = EventType::KeyDown, .key = *held, .repeat = repeat, .modifiers = translateModifiers(key.state)});
}

void Input::releaseKey(unsigned keycode, unsigned state) {
  std::optional<Key>& held = held_.at(keycode);
  if (!held) return;
  const Event event{.type = EventType::KeyUp, .key = *held, .modifiers = translateModifiers(state)};
  held.reset();
  device_.postEvent(event);
}

// Where the active layout has no Latin letters, the user's other layouts name the key, so that shortcuts still work.
Key Input::translateKey(const XKeyEvent& key) const {
  const int active = static_cast<int>(XkbGroupForCoreState(key.state));
  for (const int group : {active, 0, 1, 2, 3}) {
    const auto symbolAt = [&](int level) { return x_.XkbKeycodeToKeysym(x_.getDisplay(), key.keycode, group, level); };
    if (const Key found = findKey(symbolAt(0), symbolAt(1)); found != Key::Unknown) return found;
  }
  return Key::Unknown;
}

}  // namespace marsh::x11
