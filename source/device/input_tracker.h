#pragma once

#include <marshlight/device/input_state.h>

#include <array>
#include <optional>

#include "device/joystick_tracker.h"

namespace marsh {

/// Keeps the polled state, and makes the events of every platform follow the same rules.
class InputTracker {
 public:
  InputTracker();
  InputTracker(const InputTracker&) = delete;
  InputTracker& operator=(const InputTracker&) = delete;

  [[nodiscard]] const InputState& getState() const { return state_; }

  /// An event that must come before `event`, to end something that is still down. Post it and ask again.
  [[nodiscard]] std::optional<Event> getReleaseBefore(const Event& event) const;
  /// Notes `event` and fills in what follows from earlier ones. False if it changes nothing and must be dropped.
  bool track(Event& event, float scale);
  /// Shows the presses, releases and deltas since the last call.
  void publishFrame();

  /// Whether the platform holds the pointer for relative mode.
  [[nodiscard]] bool isPointerHeld() const { return pointerHeld_; }
  void setPointerHeld(bool held);

  bool takesText = false;

 private:
  struct Click {
    MouseButton button;
    glm::vec2 position;
    double time;
  };

  bool trackKey(Event& event);
  bool trackText(Event& event);
  bool trackMotion(Event& event);
  bool trackButton(Event& event, float scale);
  bool trackTouch(Event& event);
  void placePointer(Event& event);

  InputState state_;
  JoystickTracker joysticks_{state_.joysticks_};
  InputState::Changes pending_;
  std::string pendingText_;
  bool composing_ = false;
  bool pointerHeld_ = false;
  /// False while a delta from the last position would be a jump.
  bool knowsPosition_ = false;
  std::optional<Click> lastClick_;
  /// By button.
  std::array<int, 256> clicks_{};
};

}  // namespace marsh
