#pragma once

#include <marshlight/device/creation_parameters.h>

#include <string>

#include "x11/connection.h"

namespace marsh::x11 {

/// A top-level window on a connection of its own. The server destroys it when that closes.
class TopWindow {
 public:
  /// The window starts hidden.
  explicit TopWindow(const CreationParameters& parameters);

  [[nodiscard]] Connection& getConnection() { return x_; }
  [[nodiscard]] Window getId() const { return id_; }
  [[nodiscard]] const XVisualInfo& getVisual() const { return visual_; }
  /// As the last event that was passed to `observe` gave it.
  [[nodiscard]] Size getSize() const { return size_; }
  /// False once another program has destroyed the window or the server has gone. It does not wait for news.
  [[nodiscard]] bool isAlive();

  void show();
  void setCaption(const std::string& caption);
  void requestSize(Size size);

  /// Notes what `event` says about the window's size and life.
  void observe(const XEvent& event);
  [[nodiscard]] bool isCloseRequest(const XEvent& event) const;

 private:
  void setText(Atom property, Atom type, std::string_view text);
  void setSizeHints(Size size);

  Connection x_;
  XVisualInfo visual_;
  Atom protocols_ = x_.getAtom("WM_PROTOCOLS");
  Atom deleteWindow_ = x_.getAtom("WM_DELETE_WINDOW");
  Window id_ = 0;
  Size size_;
  bool resizable_;
  bool destroyed_ = false;
};

}  // namespace marsh::x11
