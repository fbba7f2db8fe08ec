#include "x11/window.h"

#include <X11/Xatom.h>
#include <marshlight/assets/image.h>

#include "core/fail.h"

namespace marsh::x11 {
namespace {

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
  state_.emplace(x_, id_);
}

void TopWindow::adopt(Window window) {
  id_ = window;
  const XWindowAttributes attributes = watchHostWindow(x_, id_);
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
  setWindowClass(x_, id_);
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
  setSizeHints(!resizable_ && getState() != WindowState::Fullscreen);
  x_.XResizeWindow(x_.getDisplay(), id_, size.width, size.height);
  x_.sync();
}

void TopWindow::requestState(WindowState state) {
  // Window managers keep a window of fixed size from filling the screen.
  if (state != WindowState::Minimized) setSizeHints(!resizable_ && state == WindowState::Normal);
  state_->request(state);
}

void TopWindow::observe(const XEvent& event) {
  if (event.type == GenericEvent || event.xany.window != id_) return;
  state_->observe(event);
  if (event.type == ConfigureNotify) size_ = {event.xconfigure.width, event.xconfigure.height};
  if (event.type == DestroyNotify) destroyed_ = true;
}

bool TopWindow::isCloseRequest(const XEvent& event) const {
  return event.type == ClientMessage && event.xclient.message_type == protocols_ &&
         static_cast<Atom>(event.xclient.data.l[0]) == deleteWindow_;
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
