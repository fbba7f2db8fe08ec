#pragma once

#include <marshlight/device/input_state.h>

#include <optional>
#include <vector>

namespace marsh {

/// InputTracker's part for joysticks.
class JoystickTracker {
 public:
  explicit JoystickTracker(std::vector<Joystick>& joysticks) : joysticks_(joysticks) {}

  /// An event that puts one more control of the joystick `id` at rest, if any is not.
  [[nodiscard]] std::optional<Event> getRelease(int id) const;
  /// False if `event` changes nothing, or names a joystick or a control that is not there.
  bool track(Event& event);
  void publishFrame();

 private:
  void connect(Event& event);

  std::vector<Joystick>& joysticks_;
};

}  // namespace marsh
