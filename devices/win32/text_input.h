#pragma once

#include "common/event_queue.h"
#include "win32/message_window.h"

namespace marsh::win32 {

/// Turns characters and the input method's messages into text events.
class TextInput {
 public:
  /// The input method starts off.
  TextInput(HWND window, EventQueue& events);

  void apply(bool active, Rect caret);
  Answer handle(const Message& message);

 private:
  void addCharacter(wchar_t unit);
  void readComposition(LPARAM changes);
  void placeCandidates() const;

  HWND window_;
  EventQueue& events_;
  bool active_ = false;
  Rect caret_{};
  wchar_t highSurrogate_ = 0;
};

}  // namespace marsh::win32
