#pragma once

#include <marshlight/core/event.h>

#include "common/x11/connection.h"

namespace marsh::x11 {

/// Asks the window manager for a window's state, and follows what it grants.
class WindowStateTracker {
 public:
  /// `connection` must get the window's property events.
  WindowStateTracker(Connection& connection, Window window) : x_(connection), window_(window) {}

  [[nodiscard]] WindowState get() const { return state_; }
  void request(WindowState state);
  /// `event` is one of the window's.
  void observe(const XEvent& event);

 private:
  [[nodiscard]] WindowState read() const;

  Connection& x_;
  Window window_;
  Atom icccmState_ = x_.getAtom("WM_STATE");
  Atom ewmhState_ = x_.getAtom("_NET_WM_STATE");
  WindowState state_ = WindowState::Normal;
  WindowState requested_ = WindowState::Normal;
};

/// Names the window's program to the window manager.
void setWindowClass(const Connection& x, Window window);
/// Asks for the size and exposure events of the host application's window. Throws Error if there is none.
XWindowAttributes watchHostWindow(Connection& x, Window window);

}  // namespace marsh::x11
