#include "x11/connection.h"

#include <poll.h>

#include <array>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <new>

#include "core/fail.h"

namespace marsh::x11 {

Connection::Connection() {
  XInitThreads();
  const std::string name = XDisplayName(nullptr);
  if (name.empty()) fail("DISPLAY is not set");
  display_ = XOpenDisplay(nullptr);
  if (!display_) fail("no X server accepts a connection at DISPLAY={}", name);
  catchErrors();
}

Connection::~Connection() {
  XCloseDisplay(display_);
}

void Connection::catchErrors() {
  // Xlib's callbacks carry no pointer of ours, so it is hung on the display, which frees the link when it closes.
  auto* link = static_cast<XExtData*>(std::calloc(1, sizeof(XExtData)));
  if (!link) throw std::bad_alloc();
  link->free_private = keepOwner;
  link->private_data = reinterpret_cast<XPointer>(this);
  XAddToExtensionList(XEHeadOfExtensionList({.display = display_}), link);

  // Unlike XSetErrorHandler, this touches neither other devices nor the program's own connections.
  for (int code = 1; code <= LastExtensionError; ++code) XESetWireToError(display_, code, recordError);

  XSetIOErrorExitHandler(display_, [](Display*, void* self) { static_cast<Connection*>(self)->lost_ = true; }, this);
  // The process-wide handler runs before that one, and Xlib's default exits. A handler of the program's own stays.
  const XIOErrorHandler previous = XSetIOErrorHandler(nullptr);
  const XIOErrorHandler standard = XSetIOErrorHandler(reportForeignLoss);
  if (previous != standard) XSetIOErrorHandler(previous);
}

int Connection::keepOwner(XExtData*) {
  return 0;
}

Connection* Connection::find(Display* display) {
  for (XExtData* link = reinterpret_cast<_XPrivDisplay>(display)->ext_data; link; link = link->next) {
    if (link->free_private == keepOwner) return reinterpret_cast<Connection*>(link->private_data);
  }
  return nullptr;
}

Bool Connection::recordError(Display* display, XErrorEvent* error, void*) {
  Connection* connection = find(display);
  if (connection && !connection->error_) connection->error_ = *error;
  return False;
}

// Xlib exits after this for a connection that is not ours, as it would have, so the reason must still be printed.
int Connection::reportForeignLoss(Display* display) {
  if (!find(display)) std::fprintf(stderr, "The connection to the X server %s was lost.\n", DisplayString(display));
  return 0;
}

std::optional<std::string> Connection::takeError() {
  if (!error_) return std::nullopt;
  const XErrorEvent error = *error_;
  error_.reset();
  std::array<char, 256> text{};
  XGetErrorText(display_, error.error_code, text.data(), text.size());
  return fmt::format("{} in request {}.{}", text.data(), error.request_code, error.minor_code);
}

void Connection::check(const char* action) {
  if (lost_) fail("cannot {}: the connection to the X server {} was lost", action, DisplayString(display_));
  if (const auto error = takeError()) fail("cannot {}: the X server reports {}", action, *error);
}

bool Connection::waitForEvents(double timeoutSeconds) const {
  using Clock = std::chrono::steady_clock;
  const auto deadline = Clock::now() + std::chrono::duration<double>(timeoutSeconds);
  while (XPending(display_) == 0 && !lost_ && !error_) {
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now()).count();
    if (left <= 0) return false;
    pollfd socket{.fd = ConnectionNumber(display_), .events = POLLIN, .revents = 0};
    poll(&socket, 1, static_cast<int>(left));
  }
  return true;
}

}  // namespace marsh::x11
