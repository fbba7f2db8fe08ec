#pragma once

#include <marshlight/core/geometry.h>

#include <cstdint>
#include <functional>

namespace marsh {

enum class EventType : std::uint8_t { MouseMoved, MouseDown, MouseUp, MouseWheel, Resized, CloseRequested };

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
};

/// Returns true to consume the event, which then goes no further.
using EventReceiver = std::function<bool(const Event&)>;

}  // namespace marsh
