#pragma once

#include "win32/cursor.h"
#include "win32/frame.h"
#include "win32/mouse.h"
#include "win32/text_input.h"

namespace marsh::win32 {

/// A window of the device's own, and the parts that share its messages.
class TopWindow {
 public:
  /// The window starts hidden.
  TopWindow(const CreationParameters& parameters, EventQueue& events);
  ~TopWindow();

  /// Dispatches the messages that wait for any window of this thread, the input method's included.
  void pump();

  MessageWindow window;
  Frame frame;
  Keyboard keyboard;
  TextInput text;
  Mouse mouse;
  Cursor cursor;

 private:
  Answer handle(const Message& message);
  Answer handleNotice(const Message& message);

  EventQueue& events_;
};

}  // namespace marsh::win32
