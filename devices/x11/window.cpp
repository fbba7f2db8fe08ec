#include "x11/window.h"

#include <X11/Xatom.h>
#include <marshlight/assets/image.h>

#include <algorithm>

#include "core/fail.h"

namespace marsh::x11 {
namespace {

using namespace std::string_view_literals;

constexpr const char* kFullscreen = "_NET_WM_STATE_FULLSCREEN";
constexpr const char* kWide = "_NET_WM_STATE_MAXIMIZED_HORZ";
constexpr const char* kTall = "_NET_WM_STATE_MAXIMIZED_VERT";

/// The screen's default visual where it has 8 bits a channel, since drivers serve that one best.
XVisualInfo chooseVisual(const Connection& x) {
  Display* display = x.getDisplay();
  const int screen = DefaultScreen(display);
  XVisualInfo info{};
  for (const int depth : {24, DefaultDepth(display, screen)}) {
    if (!x.XMatchVisualInfo(display, screen, depth, TrueColor, &info)) continue;
    Visual* standard = DefaultVisual(display, screen);
    if (depth == DefaultDepth(display, screen) && standard->c_class == TrueColor) info.visual = standard;
    info.visualid = info.visual->visualid;
    return info;
  }
  fail("the X server {} has no true-colour visual", DisplayString(display));
}

}  // namespace

TopWindow::TopWindow(const CreationParameters& parameters) : size_(parameters.size), resizable_(parameters.resizable) {
  if (parameters.nativeWindow) {
    adopt(parameters.nativeWindow);
  } else {
    create(parameters);
  }
}

void TopWindow::adopt(Window window) {
  id_ = window;
  XWindowAttributes attributes{};
  // Each connection has a mask of its own, so the host still gets these events.
  const bool exists = x_.attempt([&] {
    x_.XSelectInput(x_.getDisplay(), id_, StructureNotifyMask | ExposureMask);
    x_.XGetWindowAttributes(x_.getDisplay(), id_, &attributes);
  });
  if (!exists) fail("the X server has no nativeWindow {:#x}; call XSync after making it", window);
  if (attributes.c_class != InputOutput || attributes.visual->c_class != TrueColor) {
    fail("the nativeWindow {:#x} has no true-colour visual", window);
  }
  visual_.visual = attributes.visual;
  visual_.visualid = attributes.visual->visualid;
  visual_.screen = static_cast<int>(attributes.screen - ScreenOfDisplay(x_.getDisplay(), 0));
  visual_.depth = attributes.depth;
  size_ = {attributes.width, attributes.height};
}

void TopWindow::create(const CreationParameters& parameters) {
  visual_ = chooseVisual(x_);
  Display* display = x_.getDisplay();
  const Window root = DefaultRootWindow(display);
  XSetWindowAttributes attributes{};
  attributes.colormap = x_.XCreateColormap(display, root, visual_.visual, AllocNone);
  // The old picture stays during a resize, where the default would flash black.
  attributes.bit_gravity = NorthWestGravity;
  attributes.event_mask = StructureNotifyMask | ExposureMask | FocusChangeMask | KeyPressMask | KeyReleaseMask |
                          ButtonPressMask | ButtonReleaseMask | PointerMotionMask | EnterWindowMask | LeaveWindowMask |
                          PropertyChangeMask;
  id_ = x_.XCreateWindow(display, root, 0, 0, size_.width, size_.height, 0, visual_.depth, InputOutput, visual_.visual,
                         CWColormap | CWBackPixel | CWBorderPixel | CWBitGravity | CWEventMask, &attributes);

  XWMHints hints{};
  hints.flags = InputHint;
  hints.input = True;
  x_.XSetWMHints(display, id_, &hints);
  x_.XSetWMProtocols(display, id_, &deleteWindow_, 1);
  x_.setBytes(id_, XA_WM_CLASS, XA_STRING, "marshlight\0Marshlight\0"sv);
  setSizeHints(!resizable_);
  setCaption(parameters.caption);
  x_.sync();
  x_.check("create the window");
}

bool TopWindow::isAlive() {
  XEvent event;
  if (x_.XCheckTypedWindowEvent(x_.getDisplay(), id_, DestroyNotify, &event)) observe(event);
  return !destroyed_ && !x_.isLost();
}

void TopWindow::show() {
  x_.XMapWindow(x_.getDisplay(), id_);
  x_.sync();
}

void TopWindow::setCaption(const std::string& caption) {
  const Atom utf8 = x_.getAtom("UTF8_STRING");
  x_.setBytes(id_, x_.getAtom("_NET_WM_NAME"), utf8, caption);
  x_.setBytes(id_, XA_WM_NAME, utf8, caption);
  x_.XFlush(x_.getDisplay());
}

void TopWindow::requestSize(Size size) {
  requestedSize_ = size;
  setSizeHints(!resizable_ && state_ != WindowState::Fullscreen);
  x_.XResizeWindow(x_.getDisplay(), id_, size.width, size.height);
  x_.sync();
}

void TopWindow::requestState(WindowState state) {
  constexpr unsigned long kFromApplication = 1;
  const auto setFlags = [&](bool on, Atom first, Atom second) {
    x_.sendMessage(x_.getRoot(), id_, "_NET_WM_STATE", {on ? 1UL : 0UL, first, second, kFromApplication});
  };
  const bool mayBeHidden =
      std::exchange(requestedState_, state) == WindowState::Minimized || state_ == WindowState::Minimized;
  if (state == WindowState::Minimized) {
    x_.XIconifyWindow(x_.getDisplay(), id_, visual_.screen);
  } else {
    if (mayBeHidden) {
      x_.XMapWindow(x_.getDisplay(), id_);
      x_.sendMessage(x_.getRoot(), id_, "_NET_ACTIVE_WINDOW", {kFromApplication});
    }
    // Window managers keep a window of fixed size from filling the screen.
    setSizeHints(!resizable_ && state == WindowState::Normal);
    setFlags(state == WindowState::Fullscreen, x_.getAtom(kFullscreen), 0);
    if (state != WindowState::Fullscreen)
      setFlags(state == WindowState::Maximized, x_.getAtom(kWide), x_.getAtom(kTall));
  }
  x_.XFlush(x_.getDisplay());
}

void TopWindow::observe(const XEvent& event) {
  if (event.type == GenericEvent || event.xany.window != id_) return;
  if (event.type == PropertyNotify && (event.xproperty.atom == icccmState_ || event.xproperty.atom == ewmhState_)) {
    state_ = readState();
  }
  if (event.type == ConfigureNotify) size_ = {event.xconfigure.width, event.xconfigure.height};
  if (event.type == DestroyNotify) destroyed_ = true;
}

bool TopWindow::isCloseRequest(const XEvent& event) const {
  return event.type == ClientMessage && event.xclient.message_type == protocols_ &&
         static_cast<Atom>(event.xclient.data.l[0]) == deleteWindow_;
}

WindowState TopWindow::readState() const {
  const auto icccm = x_.getProperty(id_, icccmState_).words;
  if (!icccm.empty() && icccm[0] == IconicState) return WindowState::Minimized;
  const auto flags = x_.getProperty(id_, ewmhState_).words;
  const auto has = [&](const char* flag) { return std::ranges::count(flags, x_.getAtom(flag)) > 0; };
  if (has(kFullscreen)) return WindowState::Fullscreen;
  return has(kWide) && has(kTall) ? WindowState::Maximized : WindowState::Normal;
}

void TopWindow::setSizeHints(bool fixed) {
  const Size size = requestedSize_;
  XSizeHints hints{};
  hints.flags = PMinSize | PMaxSize;
  hints.min_width = fixed ? size.width : 1;
  hints.min_height = fixed ? size.height : 1;
  hints.max_width = fixed ? size.width : kMaxImageSide;
  hints.max_height = fixed ? size.height : kMaxImageSide;
  x_.XSetWMNormalHints(x_.getDisplay(), id_, &hints);
}

}  // namespace marsh::x11
