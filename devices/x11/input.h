#pragma once

#include <marshlight/device/device.h>

#include <array>
#include <optional>

#include "x11/connection.h"

namespace marsh::x11 {

/// Turns the keyboard's and the pointer's X events into the engine's.
class Input {
 public:
  Input(Connection& connection, Device& device);

  /// Posts what `event` means to the device, if it is input.
  void handle(XEvent& event);

 private:
  void handleButton(const XButtonEvent& button);
  void pressKey(const XKeyEvent& key);
  void releaseKey(unsigned keycode, unsigned state);
  [[nodiscard]] Key translateKey(const XKeyEvent& key) const;

  Connection& x_;
  Device& device_;
  /// By keycode. A release reports the key of its press, even if the layout changed in between.
  std::array<std::optional<Key>, 256> held_{};
};

}  // namespace marsh::x11
