#include "common/x11/connection.h"

#include <poll.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <new>

#include "core/fail.h"

namespace marsh::x11 {
namespace {

class Deadline {
 public:
  explicit Deadline(double seconds) : end_(Clock::now() + std::chrono::duration<double>(seconds)) {}

  /// Sleeps until one of `files` is ready. False if none is and the time is up.
  [[nodiscard]] bool poll(std::span<pollfd> files) const {
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(end_ - Clock::now()).count();
    return ::poll(files.data(), files.size(), left > 0 ? static_cast<int>(left) : 0) > 0 || left > 0;
  }

 private:
  using Clock = std::chrono::steady_clock;
  std::chrono::time_point<Clock, std::chrono::duration<double>> end_;
};

}  // namespace

Connection::Connection(const char* address) {
  XInitThreads();
  const std::string name = XDisplayName(address);
  if (name.empty()) fail("DISPLAY is not set");
  display_ = XOpenDisplay(address);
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

bool Connection::waitForEvents(double timeoutSeconds, int otherFile) const {
  const Deadline deadline(timeoutSeconds);
  std::array<pollfd, 2> files = {{{ConnectionNumber(display_), POLLIN, 0}, {otherFile, POLLIN, 0}}};
  while (XPending(display_) == 0 && !lost_ && !error_ && files[1].revents == 0) {
    if (!deadline.poll(files)) return false;
  }
  return true;
}

std::optional<XEvent> Connection::waitForEvent(Window window, int type, double timeoutSeconds) const {
  const Deadline deadline(timeoutSeconds);
  std::array<pollfd, 1> files = {{{ConnectionNumber(display_), POLLIN, 0}}};
  XEvent event;
  XFlush(display_);
  while (!XCheckTypedWindowEvent(display_, window, type, &event)) {
    if (lost_ || !deadline.poll(files)) return std::nullopt;
  }
  return event;
}

Window Connection::createHiddenWindow(long eventMask) const {
  XSetWindowAttributes attributes{};
  attributes.event_mask = eventMask;
  return XCreateWindow(display_, getRoot(), 0, 0, 1, 1, 0, 0, InputOnly, nullptr, CWEventMask, &attributes);
}

Property Connection::getProperty(Window window, Atom name, bool remove) const {
  constexpr long kAll = 0x1fffffff;
  Property property;
  int format = 0;
  unsigned long count = 0;
  unsigned long left = 0;
  unsigned char* data = nullptr;
  if (XGetWindowProperty(display_, window, name, 0, kAll, remove, AnyPropertyType, &property.type, &format, &count,
                         &left, &data) != Success) {
    return {};
  }
  const auto* words = reinterpret_cast<const unsigned long*>(data);
  if (format == 8) property.bytes.assign(reinterpret_cast<const char*>(data), count);
  if (format == 32) property.words.assign(words, words + count);
  XFree(data);
  return property;
}

void Connection::setBytes(Window window, Atom name, Atom type, std::string_view bytes) const {
  XChangeProperty(display_, window, name, type, 8, PropModeReplace,
                  reinterpret_cast<const unsigned char*>(bytes.data()), static_cast<int>(bytes.size()));
}

void Connection::setWords(Window window, Atom name, Atom type, std::span<const unsigned long> words) const {
  XChangeProperty(display_, window, name, type, 32, PropModeReplace,
                  reinterpret_cast<const unsigned char*>(words.data()), static_cast<int>(words.size()));
}

void Connection::sendMessage(Window to, Window subject, const char* type,
                             const std::array<unsigned long, 5>& words) const {
  XEvent event{};
  event.xclient.type = ClientMessage;
  event.xclient.window = subject;
  event.xclient.message_type = getAtom(type);
  event.xclient.format = 32;
  std::ranges::copy(words, event.xclient.data.l);
  XSendEvent(display_, to, False, to == getRoot() ? SubstructureRedirectMask | SubstructureNotifyMask : 0, &event);
}

}  // namespace marsh::x11
