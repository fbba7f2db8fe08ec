#pragma once

#include <marshlight/core/geometry.h>
#include <marshlight/core/key.h>

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace marsh {

enum class EventType : std::uint8_t {
  MouseMoved,
  MouseDown,
  MouseUp,
  MouseWheel,
  MouseEntered,
  MouseLeft,
  KeyDown,
  KeyUp,
  TextInput,        ///< Finished text, after dead keys and the input method. See `Device::startTextInput`.
  TextComposition,  ///< Text that the input method is still working on. It replaces the last, and is empty at the end.
  TouchDown,
  TouchMoved,
  TouchUp,
  JoystickConnected,
  JoystickDisconnected,
  JoystickAxisMoved,
  JoystickButtonDown,
  JoystickButtonUp,
  JoystickHatMoved,
  FilesDropped,
  FocusGained,
  FocusLost,  ///< Comes after a release for each key, mouse button and touch that was down.
  Resized,    ///< The driver has the new size already.
  WindowStateChanged,
  ScaleChanged,
  Exposed,         ///< The window has lost its picture, and needs a frame.
  CloseRequested,  ///< Closes the device, unless a receiver consumes it.
};

enum class MouseButton : std::uint8_t { Left, Right, Middle, Back, Forward };

/// Nothing is drawn to a window while it is `Minimized`.
enum class WindowState : std::uint8_t { Normal, Minimized, Maximized, Fullscreen };

/// How many controls of each kind a joystick has.
struct JoystickLayout {
  int axes = 0;
  int buttons = 0;
  int hats = 0;

  bool operator==(const JoystickLayout&) const = default;
};

/// Something that the user or the window system did. `type` says which members have meaning.
struct Event {
  EventType type = EventType::MouseMoved;
  /// Mouse and touch events and FilesDropped: in pixels from the top left of the window.
  glm::vec2 position{0.0f};
  /// MouseMoved and TouchMoved: how far it went. In relative mouse mode, `position` stands still.
  glm::vec2 delta{0.0f};
  /// MouseDown and MouseUp.
  MouseButton button = MouseButton::Left;
  /// MouseDown and MouseUp: 1 for a single click, 2 for the second of a double click, and so on.
  int clicks = 0;
  /// MouseDown: when it happened, in seconds on the window system's clock, for counting clicks. 0 means now.
  double time = 0.0;
  /// MouseWheel: notches, with y positive away from the user and x positive to the right.
  glm::vec2 wheel{0.0f};
  /// Resized: the new size in pixels.
  Size size{};
  /// WindowStateChanged.
  WindowState state = WindowState::Normal;
  /// ScaleChanged: the new `Device::getScale`.
  float scale = 1.0f;
  /// KeyDown and KeyUp: the key by its label.
  Key key = Key::Unknown;
  /// KeyDown and KeyUp: the key by its place.
  Scancode scancode = Scancode::Unknown;
  /// KeyDown: the key was down already, and the keyboard is repeating it.
  bool repeat = false;
  /// Mouse and key events: what was held just before the event.
  KeyModifiers modifiers{};
  /// Text events: valid UTF-8 with no control characters. JoystickConnected: the joystick's name.
  std::string text{};
  /// TextComposition: the caret, in bytes from the start of `text`.
  int caret = 0;
  /// FilesDropped: all the files and folders of one drop.
  std::vector<std::string> paths{};
  /// Touch events: the finger, while it is down. Joystick events: the joystick, while it is connected.
  int id = 0;
  /// JoystickConnected.
  JoystickLayout layout{};
  /// Joystick events: which axis, button or hat, from 0.
  int index = 0;
  /// JoystickAxisMoved: from -1, which is left or up on a stick, to 1.
  float value = 0.0f;
  /// JoystickHatMoved: each -1, 0 or 1, with x positive to the right and y positive down, as on a stick.
  glm::ivec2 hat{0};
};

/// Returns true to consume the event, which then goes no further.
using EventReceiver = std::function<bool(const Event&)>;

}  // namespace marsh
