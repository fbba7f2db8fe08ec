#pragma once

#include <marshlight/core/event.h>

#include <bitset>
#include <span>
#include <string>
#include <vector>

namespace marsh {

/// A finger that is down.
struct Touch {
  int id = 0;
  glm::vec2 position{0.0f};
};

/// The most axes, buttons or hats that one joystick has.
inline constexpr int kMaxJoystickControls = 256;

/// A connected joystick or game pad. A control that it does not have is at rest.
class Joystick {
 public:
  /// The `Event::id` of its events.
  [[nodiscard]] int getId() const { return id_; }
  [[nodiscard]] const std::string& getName() const { return name_; }
  [[nodiscard]] JoystickLayout getLayout() const { return layout_; }

  /// From -1 to 1, with no dead zone.
  [[nodiscard]] float getAxis(int index) const;
  /// See `Event::hat`.
  [[nodiscard]] glm::ivec2 getHat(int index) const;
  [[nodiscard]] bool isButtonDown(int index) const;
  [[nodiscard]] bool wasButtonPressed(int index) const;
  [[nodiscard]] bool wasButtonReleased(int index) const;

 private:
  friend class JoystickTracker;
  using Buttons = std::bitset<kMaxJoystickControls>;
  struct Changes {
    Buttons pressed;
    Buttons released;
  };

  int id_ = 0;
  std::string name_;
  JoystickLayout layout_;
  std::vector<float> axes_;
  std::vector<glm::ivec2> hats_;
  Buttons down_;
  Changes frame_;
  Changes pending_;
};

/// A device's input, for polling. It counts every event, consumed or not. What is down follows each event at once.
/// Presses, releases, deltas and text are those between the ends of the last two calls of `Device::run`, so each shows
/// in exactly one frame, and a tap that is shorter than a frame shows as both pressed and released.
class InputState {
 public:
  [[nodiscard]] bool hasFocus() const { return focused_; }

  [[nodiscard]] bool isKeyDown(Key key) const;
  /// Repeats do not count.
  [[nodiscard]] bool wasKeyPressed(Key key) const { return frame_.keys.pressed[static_cast<std::size_t>(key)]; }
  [[nodiscard]] bool wasKeyReleased(Key key) const { return frame_.keys.released[static_cast<std::size_t>(key)]; }
  [[nodiscard]] bool isScancodeDown(Scancode scancode) const;
  [[nodiscard]] bool wasScancodePressed(Scancode scancode) const;
  [[nodiscard]] bool wasScancodeReleased(Scancode scancode) const;
  /// The modifier keys that are down.
  [[nodiscard]] KeyModifiers getModifiers() const;
  /// The frame's `TextInput` events, joined.
  [[nodiscard]] const std::string& getText() const { return text_; }

  [[nodiscard]] bool isMouseDown(MouseButton button) const { return buttons_[static_cast<std::size_t>(button)]; }
  [[nodiscard]] bool wasMousePressed(MouseButton button) const;
  [[nodiscard]] bool wasMouseReleased(MouseButton button) const;
  [[nodiscard]] bool isMouseInside() const { return inside_; }
  /// Where the pointer was last seen, in pixels from the top left of the window.
  [[nodiscard]] glm::vec2 getMousePosition() const { return position_; }
  [[nodiscard]] glm::vec2 getMouseDelta() const { return frame_.motion; }
  /// In notches; see `Event::wheel`.
  [[nodiscard]] glm::vec2 getWheelDelta() const { return frame_.wheel; }

  /// Both lists are in the order of arrival, and valid until the next event.
  [[nodiscard]] std::span<const Touch> getTouches() const { return touches_; }
  [[nodiscard]] std::span<const Joystick> getJoysticks() const { return joysticks_; }

 private:
  friend class InputTracker;
  struct HeldKey {
    Key key;
    Scancode scancode;
  };
  struct Edges {
    std::bitset<256> pressed;
    std::bitset<256> released;
  };
  struct Changes {
    Edges keys;
    Edges scancodes;
    Edges buttons;
    glm::vec2 motion{0.0f};
    glm::vec2 wheel{0.0f};
  };

  bool focused_ = false;
  bool inside_ = false;
  std::vector<HeldKey> keys_;
  std::bitset<256> buttons_;
  glm::vec2 position_{0.0f};
  Changes frame_;
  std::string text_;
  std::vector<Touch> touches_;
  std::vector<Joystick> joysticks_;
};

}  // namespace marsh
