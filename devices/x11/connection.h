#pragma once

#include <optional>
#include <string>

#include "x11/xlib.h"

namespace marsh::x11 {

/// One device's connection to the X server. Its errors are kept for `check`, where Xlib would end the process.
class Connection : public Xlib {
 public:
  /// Opens the display that DISPLAY names, or throws Error.
  Connection();
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection();

  [[nodiscard]] Display* getDisplay() const { return display_; }
  [[nodiscard]] Atom getAtom(const char* name) const { return XInternAtom(display_, name, False); }
  [[nodiscard]] bool isLost() const { return lost_; }

  /// Waits until the server has done all requests.
  void sync() const { XSync(display_, False); }
  /// Describes the first error that has arrived since the last call, if any.
  std::optional<std::string> takeError();
  /// Throws Error if the connection is lost or an error has arrived. `action` continues "cannot".
  void check(const char* action);
  /// Sleeps until there is an event or the connection is lost. False after `timeoutSeconds`.
  [[nodiscard]] bool waitForEvents(double timeoutSeconds) const;

 private:
  static Connection* find(Display* display);
  static int keepOwner(XExtData* data);
  static Bool recordError(Display* display, XErrorEvent* error, void* wire);
  static int reportForeignLoss(Display* display);
  void catchErrors();

  Display* display_ = nullptr;
  std::optional<XErrorEvent> error_;
  bool lost_ = false;
};

}  // namespace marsh::x11
