#pragma once

#include <marshlight/core/event.h>
#include <marshlight/device/creation_parameters.h>

#include <string>

#include "common/x11/window_state.h"

namespace marsh::x11 {

/// The window that is drawn into, on a connection of its own. The server destroys it when that closes, unless it is the
/// host application's.
class TopWindow {
 public:
  /// The window starts hidden.
  explicit TopWindow(const CreationParameters& parameters);

  [[nodiscard]] Connection& getConnection() { return x_; }
  [[nodiscard]] Window getId() const { return id_; }
  [[nodiscard]] const XVisualInfo& getVisual() const { return visual_; }
  /// As the last event that was passed to `observe` gave it.
  [[nodiscard]] Size getSize() const { return size_; }
  [[nodiscard]] WindowState getState() const { return state_->get(); }
  /// False once another program has destroyed the window or the server has gone. It does not wait for news.
  [[nodiscard]] bool isAlive();

  void show();
  void setCaption(const std::string& caption);
  void requestSize(Size size);
  void requestState(WindowState state);

  /// Notes what `event` says about the window's size, state and life.
  void observe(const XEvent& event);
  [[nodiscard]] bool isCloseRequest(const XEvent& event) const;

 private:
  void create(const CreationParameters& parameters);
  void adopt(Window window);
  void setSizeHints(bool fixed);

  Connection x_;
  XVisualInfo visual_{};
  Atom protocols_ = x_.getAtom("WM_PROTOCOLS");
  Atom deleteWindow_ = x_.getAtom("WM_DELETE_WINDOW");
  Window id_ = 0;
  Size size_;
  Size requestedSize_ = size_;
  std::optional<WindowStateTracker> state_;
  bool resizable_;
  bool destroyed_ = false;
};

}  // namespace marsh::x11
