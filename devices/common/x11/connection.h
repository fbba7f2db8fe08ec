#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "common/x11/xlib.h"

namespace marsh::x11 {

/// A window's property. Its format decides which of `bytes` and `words` has the value.
struct Property {
  /// 0 if there is no such property.
  Atom type = 0;
  std::string bytes;
  std::vector<unsigned long> words;
};

/// One device's connection to the X server. Its errors are kept for `check`, where Xlib would end the process.
class Connection : public Xlib {
 public:
  /// Opens the display `address`, or else the one that DISPLAY names, or throws Error.
  explicit Connection(const char* address = nullptr);
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection();

  [[nodiscard]] Display* getDisplay() const { return display_; }
  [[nodiscard]] Window getRoot() const { return DefaultRootWindow(display_); }
  [[nodiscard]] Atom getAtom(const char* name) const { return XInternAtom(display_, name, False); }
  [[nodiscard]] bool isLost() const { return lost_; }

  /// Waits until the server has done all requests.
  void sync() const { XSync(display_, False); }
  /// Describes the first error that has arrived since the last call, if any.
  std::optional<std::string> takeError();
  /// Throws Error if the connection is lost or an error has arrived. `action` continues "cannot".
  void check(const char* action);
  /// Runs `requests` and says whether they worked. It is for those that are no fault of ours if they fail, such as
  /// any on another program's window, which may go at any time.
  template <class Requests>
  bool attempt(const Requests& requests) {
    sync();
    const auto earlier = std::exchange(error_, std::nullopt);
    requests();
    sync();
    return !std::exchange(error_, earlier);
  }

  /// Sleeps until there is an event, the connection is lost or `otherFile` can be read. False after `timeoutSeconds`.
  [[nodiscard]] bool waitForEvents(double timeoutSeconds, int otherFile = -1) const;
  /// Takes the next event of one type for one window, and leaves the others queued.
  [[nodiscard]] std::optional<XEvent> waitForEvent(Window window, int type, double timeoutSeconds) const;

  /// A window that is never shown, to own and receive selections.
  [[nodiscard]] Window createHiddenWindow(long eventMask) const;
  [[nodiscard]] Property getProperty(Window window, Atom name, bool remove = false) const;
  void setBytes(Window window, Atom name, Atom type, std::string_view bytes) const;
  void setWords(Window window, Atom name, Atom type, std::span<const unsigned long> words) const;
  /// Sends a client message about `subject`. One to the root window goes to the window manager.
  void sendMessage(Window to, Window subject, const char* type, const std::array<unsigned long, 5>& words) const;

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
