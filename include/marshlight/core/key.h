#pragma once

#include <cstdint>

namespace marsh {

/// A key by what the user's layout prints on it, whatever modifiers are held. Letters, digits, keypad digits and
/// function keys each count up without gaps.
enum class Key : std::uint8_t {
  // clang-format off
  Unknown,
  A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P, Q, R, S, T, U, V, W, X, Y, Z,
  Digit0, Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9,
  F1, F2, F3, F4, F5, F6, F7, F8, F9, F10, F11, F12,
  Escape, Enter, Tab, Backspace, Space, Insert, Delete,
  Left, Right, Up, Down, Home, End, PageUp, PageDown,
  Minus, Plus, Equals, Comma, Period, Slash, Backslash, Semicolon, Apostrophe, Grave, LeftBracket, RightBracket,
  Keypad0, Keypad1, Keypad2, Keypad3, Keypad4, Keypad5, Keypad6, Keypad7, Keypad8, Keypad9,
  KeypadPlus, KeypadMinus, KeypadMultiply, KeypadDivide, KeypadDecimal, KeypadEnter,
  LeftShift, RightShift, LeftControl, RightControl, LeftAlt, RightAlt, LeftSuper, RightSuper,
  CapsLock, NumLock, ScrollLock, PrintScreen, Pause, Menu,
  // clang-format on
};

/// A key by its place on the keyboard, whatever the layout. The names are those of a US keyboard, and the numbers are
/// USB HID usages of the keyboard page. A usage that has no name here is valid too.
enum class Scancode : std::uint8_t {  // NOLINT(readability-enum-initial-value): usages come in runs.
  // clang-format off
  Unknown,
  A = 4, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P, Q, R, S, T, U, V, W, X, Y, Z,
  Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9, Digit0,
  Enter, Escape, Backspace, Tab, Space, Minus, Equals, LeftBracket, RightBracket, Backslash,
  Semicolon = 51, Apostrophe, Grave, Comma, Period, Slash, CapsLock,
  F1, F2, F3, F4, F5, F6, F7, F8, F9, F10, F11, F12,
  PrintScreen, ScrollLock, Pause, Insert, Home, PageUp, Delete, End, PageDown, Right, Left, Down, Up,
  NumLock, KeypadDivide, KeypadMultiply, KeypadMinus, KeypadPlus, KeypadEnter,
  Keypad1, Keypad2, Keypad3, Keypad4, Keypad5, Keypad6, Keypad7, Keypad8, Keypad9, Keypad0, KeypadDecimal,
  NonUsBackslash, Menu, Power, KeypadEquals,
  F13, F14, F15, F16, F17, F18, F19, F20, F21, F22, F23, F24,
  Mute = 127, VolumeUp, VolumeDown,
  KeypadComma = 133,
  Ro = 135, Kana, Yen, Convert, NonConvert,
  Hangul = 144, Hanja,
  LeftControl = 224, LeftShift, LeftAlt, LeftSuper, RightControl, RightShift, RightAlt, RightSuper,
  // clang-format on
};

struct KeyModifiers {
  bool shift = false;
  bool control = false;
  bool alt = false;
  /// The Windows or Command key.
  bool super = false;

  bool operator==(const KeyModifiers&) const = default;
};

}  // namespace marsh
