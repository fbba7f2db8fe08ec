#pragma once

#include <marshlight/core/event.h>

#include "common/x11/clipboard.h"
#include "common/x11/scale_watcher.h"
#include "common/x11/window_state.h"
#include "sdl/session.h"

namespace marsh::sdl {

/// What SDL2 lacks on X11: the desktop's scale, the window manager's word on the window's state, a clipboard for long
/// text, the times of clicks, the places of drops, and living through the loss of a window or the server.
/// It has a connection of its own, beside SDL's.
class X11Companion {
 public:
  /// `host` is the host application's window, or 0.
  X11Companion(const Session& sdl, Window host);

  /// A child that fills the host's window and takes no input. SDL gets that, and so leaves the host's own alone.
  [[nodiscard]] Window getPane() const { return pane_; }
  /// Call for each new window of SDL's.
  void attach(SDL_Window* window);
  /// Call before SDL destroys its last one.
  void prepareToClose();

  /// Reads our own connection.
  void pump();
  /// Sleeps until either connection has an event, or for `seconds`.
  void wait(double seconds) const;
  /// Takes an event of SDL's connection, just before SDL does.
  void handle(const SDL_SysWMmsg& message);
  void checkConnection();

  [[nodiscard]] Window getWindow() const { return window_; }
  [[nodiscard]] bool isAlive();
  [[nodiscard]] bool isLost() const { return x_.isLost(); }
  [[nodiscard]] float getScale() const { return scale_.getScale(); }
  [[nodiscard]] WindowState getState() const { return state_ ? state_->get() : WindowState::Normal; }
  [[nodiscard]] double getClickTime() const { return clickTime_; }
  [[nodiscard]] glm::vec2 getDropPosition() const { return dropPosition_; }
  [[nodiscard]] x11::Clipboard& getClipboard() { return clipboard_; }

  void requestSize(Size size);
  void requestState(WindowState state);

 private:
  void createPane();
  void observe(const XEvent& event);

  const Session& sdl_;
  x11::Connection x_;
  x11::ScaleWatcher scale_{x_};
  x11::Clipboard clipboard_{x_};
  Atom dragPosition_ = x_.getAtom("XdndPosition");
  Display* sdlDisplay_ = nullptr;
  /// The host's, or else SDL's.
  Window window_;
  Window pane_ = 0;
  std::optional<x11::WindowStateTracker> state_;
  bool destroyed_ = false;
  double clickTime_ = 0.0;
  glm::vec2 dropPosition_{0.0f};
};

}  // namespace marsh::sdl
