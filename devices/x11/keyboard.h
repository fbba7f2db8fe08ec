#pragma once

#include <marshlight/device/device.h>

#include <array>
#include <optional>

#include "common/x11/connection.h"

namespace marsh::x11 {

KeyModifiers translateModifiers(unsigned state);

/// Posts key and focus events.
class Keyboard {
 public:
  Keyboard(Connection& connection, Device& device);

  void handle(XEvent& event);
  /// For an event that an input method's server has taken. It sends a press back later if it has no use for it.
  void handleWithheld(const XEvent& event);

 private:
  struct KeyStatus {
    std::optional<Key> held;
    /// A release can overtake a press that is with the server.
    Time withheldAt = 0;
    bool releasedSince = false;
  };

  void press(const XKeyEvent& key);
  void release(unsigned keycode, unsigned state);
  void changeFocus(const XFocusChangeEvent& focus);
  [[nodiscard]] Key translateKey(const XKeyEvent& key) const;

  Connection& x_;
  Device& device_;
  /// By keycode.
  std::array<KeyStatus, 256> keys_{};
};

}  // namespace marsh::x11
