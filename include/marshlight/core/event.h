#pragma once

#include <marshlight/core/geometry.h>
#include <marshlight/core/key.h>

#include <cstdint>
#include <functional>

namespace marsh {

enum class EventType : std::uint8_t {
  MouseMoved,
  MouseDown,
  MouseUp,
  MouseWheel,
  KeyDown,
  KeyUp,
  Resized,         ///< The driver has the new size already.
  Exposed,         ///< The window has lost its picture, and needs a frame.
  CloseRequested,  ///< Closes the device, unless a receiver consumes it.
};

enum class MouseButton : std::uint8_t { Left, Right, Middle };

/// Something that the user or the window system did. `type` says which members have meaning.
struct Event {
  EventType type = EventType::MouseMoved;
  /// Mouse events: the pointer, in pixels from the top left of the window.
  glm::vec2 position{0.0f};
  /// MouseDown and MouseUp.
  MouseButton button = MouseButton::Left;
  /// MouseWheel: notches, with y positive away from the user and x positive to the right.
  glm::vec2 wheel{0.0f};
  /// Resized: the new size in pixels.
  Size size{};
  /// KeyDown and KeyUp.
  Key key = Key::Unknown;
  /// KeyDown: the key was down already, and the keyboard is repeating it.
  bool repeat = false;
  /// Mouse and key events: what was held just before the event.
  KeyModifiers modifiers{};
};

/// Returns true to consume the event, which then goes no further.
using EventReceiver = std::function<bool(const Event&)>;

}  // namespace marsh
