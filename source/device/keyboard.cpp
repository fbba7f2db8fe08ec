#include <marshlight/device/keyboard.h>

#include <algorithm>
#include <array>

namespace marsh {
namespace {

struct Place {
  std::string_view name = "Unknown";
  Scancode scancode = Scancode::Unknown;
  Key usKey = Key::Unknown;
  unsigned evdev = 0;
  unsigned set1 = 0;
};

// A KEY has the same name in Key and in Scancode. A PLACE is in Scancode alone.
// clang-format off
#define KEY(name, evdev, set1) {#name, Scancode::name, Key::name, evdev, set1}
#define PLACE(name, evdev, set1) {#name, Scancode::name, Key::Unknown, evdev, set1}
constexpr Place kPlaces[] = {
    {},
    KEY(A, 30, 0x1e), KEY(B, 48, 0x30), KEY(C, 46, 0x2e), KEY(D, 32, 0x20), KEY(E, 18, 0x12), KEY(F, 33, 0x21),
    KEY(G, 34, 0x22), KEY(H, 35, 0x23), KEY(I, 23, 0x17), KEY(J, 36, 0x24), KEY(K, 37, 0x25), KEY(L, 38, 0x26),
    KEY(M, 50, 0x32), KEY(N, 49, 0x31), KEY(O, 24, 0x18), KEY(P, 25, 0x19), KEY(Q, 16, 0x10), KEY(R, 19, 0x13),
    KEY(S, 31, 0x1f), KEY(T, 20, 0x14), KEY(U, 22, 0x16), KEY(V, 47, 0x2f), KEY(W, 17, 0x11), KEY(X, 45, 0x2d),
    KEY(Y, 21, 0x15), KEY(Z, 44, 0x2c), KEY(Digit1, 2, 0x02), KEY(Digit2, 3, 0x03), KEY(Digit3, 4, 0x04),
    KEY(Digit4, 5, 0x05), KEY(Digit5, 6, 0x06), KEY(Digit6, 7, 0x07), KEY(Digit7, 8, 0x08), KEY(Digit8, 9, 0x09),
    KEY(Digit9, 10, 0x0a), KEY(Digit0, 11, 0x0b), KEY(Enter, 28, 0x1c), KEY(Escape, 1, 0x01), KEY(Backspace, 14, 0x0e),
    KEY(Tab, 15, 0x0f), KEY(Space, 57, 0x39), KEY(Minus, 12, 0x0c), KEY(Equals, 13, 0x0d), KEY(LeftBracket, 26, 0x1a),
    KEY(RightBracket, 27, 0x1b), KEY(Backslash, 43, 0x2b), KEY(Semicolon, 39, 0x27), KEY(Apostrophe, 40, 0x28),
    KEY(Grave, 41, 0x29), KEY(Comma, 51, 0x33), KEY(Period, 52, 0x34), KEY(Slash, 53, 0x35), KEY(CapsLock, 58, 0x3a),
    KEY(F1, 59, 0x3b), KEY(F2, 60, 0x3c), KEY(F3, 61, 0x3d), KEY(F4, 62, 0x3e), KEY(F5, 63, 0x3f), KEY(F6, 64, 0x40),
    KEY(F7, 65, 0x41), KEY(F8, 66, 0x42), KEY(F9, 67, 0x43), KEY(F10, 68, 0x44), KEY(F11, 87, 0x57), KEY(F12, 88, 0x58),
    KEY(PrintScreen, 99, 0xe037), KEY(ScrollLock, 70, 0x46), KEY(Pause, 119, 0x45), KEY(Insert, 110, 0xe052),
    KEY(Home, 102, 0xe047), KEY(PageUp, 104, 0xe049), KEY(Delete, 111, 0xe053), KEY(End, 107, 0xe04f),
    KEY(PageDown, 109, 0xe051), KEY(Right, 106, 0xe04d), KEY(Left, 105, 0xe04b), KEY(Down, 108, 0xe050),
    KEY(Up, 103, 0xe048), KEY(NumLock, 69, 0xe045), KEY(KeypadDivide, 98, 0xe035), KEY(KeypadMultiply, 55, 0x37),
    KEY(KeypadMinus, 74, 0x4a), KEY(KeypadPlus, 78, 0x4e), KEY(KeypadEnter, 96, 0xe01c), KEY(Keypad1, 79, 0x4f),
    KEY(Keypad2, 80, 0x50), KEY(Keypad3, 81, 0x51), KEY(Keypad4, 75, 0x4b), KEY(Keypad5, 76, 0x4c),
    KEY(Keypad6, 77, 0x4d), KEY(Keypad7, 71, 0x47), KEY(Keypad8, 72, 0x48), KEY(Keypad9, 73, 0x49),
    KEY(Keypad0, 82, 0x52), KEY(KeypadDecimal, 83, 0x53), PLACE(NonUsBackslash, 86, 0x56), KEY(Menu, 127, 0xe05d),
    PLACE(Power, 116, 0xe05e), PLACE(KeypadEquals, 117, 0x59), PLACE(F13, 183, 0x64), PLACE(F14, 184, 0x65),
    PLACE(F15, 185, 0x66), PLACE(F16, 186, 0x67), PLACE(F17, 187, 0x68), PLACE(F18, 188, 0x69), PLACE(F19, 189, 0x6a),
    PLACE(F20, 190, 0x6b), PLACE(F21, 191, 0x6c), PLACE(F22, 192, 0x6d), PLACE(F23, 193, 0x6e), PLACE(F24, 194, 0x76),
    PLACE(Mute, 113, 0xe020), PLACE(VolumeUp, 115, 0xe030), PLACE(VolumeDown, 114, 0xe02e),
    PLACE(KeypadComma, 121, 0x7e), PLACE(Ro, 89, 0x73), PLACE(Kana, 93, 0x70), PLACE(Yen, 124, 0x7d),
    PLACE(Convert, 92, 0x79), PLACE(NonConvert, 94, 0x7b), PLACE(Hangul, 122, 0x72), PLACE(Hanja, 123, 0x71),
    KEY(LeftControl, 29, 0x1d), KEY(LeftShift, 42, 0x2a), KEY(LeftAlt, 56, 0x38), KEY(LeftSuper, 125, 0xe05b),
    KEY(RightControl, 97, 0xe01d), KEY(RightShift, 54, 0x36), KEY(RightAlt, 100, 0xe038), KEY(RightSuper, 126, 0xe05c),
};
// clang-format on

template <class Value>
const Place& findPlace(Value Place::* member, Value value) {
  const Place* place = std::ranges::find(kPlaces, value, member);
  return place == std::end(kPlaces) ? kPlaces[0] : *place;
}

Key offsetKey(Key first, char32_t offset) {
  return static_cast<Key>(static_cast<char32_t>(first) + offset);
}

}  // namespace

std::string_view toString(Key key) {
  // No key of a US keyboard has it.
  return key == Key::Plus ? "Plus" : findPlace(&Place::usKey, key).name;
}

std::string_view toString(Scancode scancode) {
  return findPlace(&Place::scancode, scancode).name;
}

Scancode scancodeFromEvdev(unsigned code) {
  return findPlace(&Place::evdev, code).scancode;
}

Scancode scancodeFromSet1(unsigned code) {
  return findPlace(&Place::set1, code).scancode;
}

Key getUsKey(Scancode scancode) {
  return findPlace(&Place::scancode, scancode).usKey;
}

Key keyFromLabel(char32_t label, Scancode place) {
  constexpr char32_t kLastLatinLetter = 0x2af;
  return label > kLastLatinLetter ? getUsKey(place) : keyFromCharacter(label);
}

Key keyFromCharacter(char32_t character) {
  if (character >= 'a' && character <= 'z') return offsetKey(Key::A, character - 'a');
  if (character >= 'A' && character <= 'Z') return offsetKey(Key::A, character - 'A');
  if (character >= '0' && character <= '9') return offsetKey(Key::Digit0, character - '0');
  if (character == ' ') return Key::Space;
  // In the order of Key.
  constexpr std::u32string_view kSigns = U"-+=,./\\;'`[]";
  const std::size_t sign = kSigns.find(character);
  return sign == std::u32string_view::npos ? Key::Unknown : offsetKey(Key::Minus, sign);
}

}  // namespace marsh
