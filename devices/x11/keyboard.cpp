#include "x11/keyboard.h"

#include <X11/keysym.h>
#include <marshlight/device/keyboard.h>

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

/// Every server that is in use numbers its keys as Linux does.
Scancode translateKeycode(unsigned keycode) {
  return scancodeFromEvdev(keycode - 8);
}

}  // namespace

KeyModifiers translateModifiers(unsigned state) {
  return {.shift = (state & ShiftMask) != 0,
          .control = (state & ControlMask) != 0,
          .alt = (state & Mod1Mask) != 0,
          .super = (state & Mod4Mask) != 0};
}

Keyboard::Keyboard(Connection& connection, Device& device) : x_(connection), device_(device) {
  // Otherwise each repeat comes with a release.
  x_.XkbSetDetectableAutoRepeat(x_.getDisplay(), True, nullptr);
  // Xlib follows changes of the layout only from its first look-up on.
  x_.XkbKeycodeToKeysym(x_.getDisplay(), XkbMinLegalKeyCode, 0, 0);
}

void Keyboard::handle(XEvent& event) {
  if (event.type == KeyPress) press(event.xkey);
  if (event.type == KeyRelease) release(event.xkey.keycode, event.xkey.state);
  if (event.type == FocusIn || event.type == FocusOut) changeFocus(event.xfocus);
  if (event.type == MappingNotify) x_.XRefreshKeyboardMapping(&event.xmapping);
}

void Keyboard::handleWithheld(const XEvent& event) {
  if (event.type == KeyRelease) release(event.xkey.keycode, event.xkey.state);
  if (event.type != KeyPress) return;
  KeyStatus& status = keys_.at(event.xkey.keycode);
  status.withheldAt = event.xkey.time;
  status.releasedSince = false;
}

void Keyboard::press(const XKeyEvent& key) {
  // An input method delivers its text as the key 0.
  if (key.keycode == 0) return;
  KeyStatus& status = keys_.at(key.keycode);
  const bool overtaken = status.releasedSince && status.withheldAt == key.time;
  if (!status.held) status.held = translateKey(key);
  device_.postEvent({.type = EventType::KeyDown,
                     .key = *status.held,
                     .scancode = translateKeycode(key.keycode),
                     .modifiers = translateModifiers(key.state)});
  if (overtaken) release(key.keycode, key.state);
}

void Keyboard::release(unsigned keycode, unsigned state) {
  KeyStatus& status = keys_.at(keycode);
  status.releasedSince = true;
  const std::optional<Key> held = std::exchange(status.held, std::nullopt);
  if (!held) return;
  device_.postEvent({.type = EventType::KeyUp,
                     .key = *held,
                     .scancode = translateKeycode(keycode),
                     .modifiers = translateModifiers(state)});
}

void Keyboard::changeFocus(const XFocusChangeEvent& focus) {
  if (focus.detail == NotifyInferior || focus.detail == NotifyPointer) return;
  // A grab, such as the window manager's for a shortcut, takes the releases but leaves the focus.
  if (focus.type == FocusOut) {
    for (unsigned keycode = 0; keycode < keys_.size(); ++keycode) release(keycode, 0);
  }
  if (focus.mode == NotifyGrab || focus.mode == NotifyUngrab) return;
  device_.postEvent({.type = focus.type == FocusIn ? EventType::FocusGained : EventType::FocusLost});
}

// Where the active layout has no Latin letters, the user's other layouts name the key, so that shortcuts still work.
Key Keyboard::translateKey(const XKeyEvent& key) const {
  const int active = static_cast<int>(XkbGroupForCoreState(key.state));
  for (const int group : {active, 0, 1, 2, 3}) {
    const auto symbolAt = [&](int level) { return x_.XkbKeycodeToKeysym(x_.getDisplay(), key.keycode, group, level); };
    if (const Key found = findKey(symbolAt(0), symbolAt(1)); found != Key::Unknown) return found;
  }
  return Key::Unknown;
}

}  // namespace marsh::x11
