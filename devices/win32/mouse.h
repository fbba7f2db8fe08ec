#pragma once

#include <bitset>

#include "win32/keyboard.h"

namespace marsh::win32 {

/// Turns the pointer's messages into events.
class Mouse {
 public:
  Mouse(HWND window, const Keyboard& keyboard, EventQueue& events)
      : window_(window), keyboard_(keyboard), events_(events) {}

  /// Starts or ends relative mode, and returns whether it is on.
  bool hold(bool held);
  Answer handle(const Message& message);

 private:
  [[nodiscard]] Event makeEvent(EventType type) const;
  void move(POINT position);
  void changeButton(MouseButton button, bool down, POINT position);
  void releaseButtons();
  void turnWheel(const Message& message);
  void readRawMotion(HRAWINPUT handle);
  void setInside(bool inside);
  void clip() const;
  [[nodiscard]] bool ownsRawInput() const;

  HWND window_;
  const Keyboard& keyboard_;
  EventQueue& events_;
  POINT position_{};
  std::bitset<5> buttons_;
  bool inside_ = false;
  bool held_ = false;
  bool sizing_ = false;
  std::optional<glm::vec2> lastAbsolute_;
};

}  // namespace marsh::win32
