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

struct KeyModifiers {
  bool shift = false;
  bool control = false;
  bool alt = false;
  /// The Windows or Command key.
  bool super = false;

  bool operator==(const KeyModifiers&) const = default;
};

}  // namespace marsh
