#include "common/x11/window_state.h"

#include <X11/Xatom.h>

#include <algorithm>

#include "core/fail.h"

namespace marsh::x11 {
namespace {

using namespace std::string_view_literals;

constexpr const char* kFullscreen = "_NET_WM_STATE_FULLSCREEN";
constexpr const char* kWide = "_NET_WM_STATE_MAXIMIZED_HORZ";
constexpr const char* kTall = "_NET_WM_STATE_MAXIMIZED_VERT";

}  // namespace

void WindowStateTracker::request(WindowState state) {
  constexpr unsigned long kFromApplication = 1;
  const auto setFlags = [&](bool on, Atom first, Atom second) {
    x_.sendMessage(x_.getRoot(), window_, "_NET_WM_STATE", {on ? 1UL : 0UL, first, second, kFromApplication});
  };
  const bool mayBeHidden =
      std::exchange(requested_, state) == WindowState::Minimized || state_ == WindowState::Minimized;
  if (state == WindowState::Minimized) {
    x_.XIconifyWindow(x_.getDisplay(), window_, DefaultScreen(x_.getDisplay()));
  } else {
    if (mayBeHidden) {
      x_.XMapWindow(x_.getDisplay(), window_);
      x_.sendMessage(x_.getRoot(), window_, "_NET_ACTIVE_WINDOW", {kFromApplication});
    }
    setFlags(state == WindowState::Fullscreen, x_.getAtom(kFullscreen), 0);
    if (state != WindowState::Fullscreen)
      setFlags(state == WindowState::Maximized, x_.getAtom(kWide), x_.getAtom(kTall));
  }
  x_.XFlush(x_.getDisplay());
}

void WindowStateTracker::observe(const XEvent& event) {
  if (event.type == PropertyNotify && (event.xproperty.atom == icccmState_ || event.xproperty.atom == ewmhState_)) {
    state_ = read();
  }
}

WindowState WindowStateTracker::read() const {
  const auto icccm = x_.getProperty(window_, icccmState_).words;
  if (!icccm.empty() && icccm[0] == IconicState) return WindowState::Minimized;
  const auto flags = x_.getProperty(window_, ewmhState_).words;
  const auto has = [&](const char* flag) { return std::ranges::count(flags, x_.getAtom(flag)) > 0; };
  if (has(kFullscreen)) return WindowState::Fullscreen;
  return has(kWide) && has(kTall) ? WindowState::Maximized : WindowState::Normal;
}

void setWindowClass(const Connection& x, Window window) {
  x.setBytes(window, XA_WM_CLASS, XA_STRING, "marshlight\0Marshlight\0"sv);
}

XWindowAttributes watchHostWindow(Connection& x, Window window) {
  XWindowAttributes attributes{};
  // Each connection has a mask of its own, so the host still gets these events.
  const bool exists = x.attempt([&] {
    x.XSelectInput(x.getDisplay(), window, StructureNotifyMask | ExposureMask);
    x.XGetWindowAttributes(x.getDisplay(), window, &attributes);
  });
  if (!exists) fail("the X server has no nativeWindow {:#x}; call XSync after making it", window);
  return attributes;
}

}  // namespace marsh::x11
