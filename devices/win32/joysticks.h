#pragma once

#include "common/event_queue.h"
#include "win32/controller.h"
#include "win32/message_window.h"

namespace marsh::win32 {

/// Keeps the list of joysticks up to date, and turns their changes into events.
class Joysticks {
 public:
  using Finder = std::function<Controllers(HWND)>;

  /// `find` lists what is plugged in. It is slow, so it runs only at first and when Windows reports a change.
  Joysticks(EventQueue& events, Finder find);

  void poll();
  [[nodiscard]] bool isEmpty() const { return connected_.empty(); }

 private:
  struct Connected {
    int id;
    std::unique_ptr<Controller> controller;
    Controls controls;
  };

  void search();
  /// False once the joystick is gone.
  bool update(Connected& joystick);

  EventQueue& events_;
  Finder find_;
  /// Hears of new devices even where the application's window is the host's.
  MessageWindow listener_{WS_POPUP};
  Owned<HDEVNOTIFY, &UnregisterDeviceNotification> notification_;
  std::vector<Connected> connected_;
  bool changed_ = true;
  int nextId_ = 1;
};

}  // namespace marsh::win32
