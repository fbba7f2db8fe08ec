#pragma once

#include <array>

#include "common/event_queue.h"
#include "win32/message_window.h"

namespace marsh::win32 {

/// Turns key messages into events.
class Keyboard {
 public:
  explicit Keyboard(EventQueue& events) : events_(events) {}

  Answer handle(const Message& message);
  /// Windows sends no release for one Shift while the other is down, nor for a Windows key that made a shortcut.
  void releaseSilentKeys();
  [[nodiscard]] KeyModifiers getModifiers() const { return getModifiersBefore(0, false); }

 private:
  void handleKey(const Message& message);
  /// Releases the key if it is held here but not in the system's eyes.
  void releaseIfUp(Scancode scancode);
  /// The modifiers, taking the virtual key `changed` to be as `wasDown` says.
  [[nodiscard]] KeyModifiers getModifiersBefore(UINT changed, bool wasDown) const;
  BYTE& held(Scancode scancode) { return held_[static_cast<std::size_t>(scancode)]; }

  EventQueue& events_;
  /// For each scancode that is down, its virtual key.
  std::array<BYTE, 256> held_{};
  bool altGraph_ = false;
};

}  // namespace marsh::win32
