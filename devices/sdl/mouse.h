#pragma once

#include <marshlight/device/device_stub.h>

#include "common/event_queue.h"
#include "sdl/window.h"

namespace marsh::sdl {

/// The pointer's events, look and relative mode.
class Mouse {
 public:
  Mouse(AppWindow& window, EventQueue& events) : sdl_(window.getSession()), window_(window), events_(events) {}
  ~Mouse();

  void handle(const SDL_Event& event);
  void setCursor(const CursorLook& look);
  /// Returns whether the pointer is held.
  bool setRelative(bool relative);
  /// SDL has one cursor and one relative mode for all windows. This takes them back from another device's.
  void reclaim() const;

 private:
  [[nodiscard]] Event makeEvent(EventType type, int x, int y) const;
  void handleButton(const SDL_MouseButtonEvent& button);
  void applyCursor() const;

  const Session& sdl_;
  AppWindow& window_;
  EventQueue& events_;
  Owned<SDL_Cursor> cursor_{nullptr, sdl_.SDL_FreeCursor};
  bool visible_ = true;
  bool held_ = false;
  /// Where the pointer last was while it was free, in points.
  glm::ivec2 position_{0};
};

}  // namespace marsh::sdl
