#include "x11/window.h"

#include <X11/Xatom.h>
#include <marshlight/assets/image.h>

#include "core/fail.h"

namespace marsh::x11 {
namespace {

using namespace std::string_view_literals;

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

TopWindow::TopWindow(const CreationParameters& parameters)
    : visual_(chooseVisual(x_)), size_(parameters.size), resizable_(parameters.resizable) {
  Display* display = x_.getDisplay();
  const Window root = DefaultRootWindow(display);
  XSetWindowAttributes attributes{};
  attributes.colormap = x_.XCreateColormap(display, root, visual_.visual, AllocNone);
  // The old picture stays during a resize, where the default would flash black.
  attributes.bit_gravity = NorthWestGravity;
  attributes.event_mask = StructureNotifyMask | ExposureMask | FocusChangeMask | KeyPressMask | KeyReleaseMask |
                          ButtonPressMask | ButtonReleaseMask | PointerMotionMask;
  id_ = x_.XCreateWindow(display, root, 0, 0, size_.width, size_.height, 0, visual_.depth, InputOutput, visual_.visual,
                         CWColormap | CWBackPixel | CWBorderPixel | CWBitGravity | CWEventMask, &attributes);

  XWMHints hints{};
  hints.flags = InputHint;
  hints.input = True;
  x_.XSetWMHints(display, id_, &hints);
  x_.XSetWMProtocols(display, id_, &deleteWindow_, 1);
  setText(XA_WM_CLASS, XA_STRING, "marshlight\0Marshlight\0"sv);
  setSizeHints(size_);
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
  setText(x_.getAtom("_NET_WM_NAME"), utf8, caption);
  setText(XA_WM_NAME, utf8, caption);
  x_.XFlush(x_.getDisplay());
}

void TopWindow::requestSize(Size size) {
  setSizeHints(size);
  x_.XResizeWindow(x_.getDisplay(), id_, size.width, size.height);
  x_.sync();
}

void TopWindow::observe(const XEvent& event) {
  if (event.type == ConfigureNotify) size_ = {event.xconfigure.width, event.xconfigure.height};
  if (event.type == DestroyNotify) destroyed_ = true;
}

bool TopWindow::isCloseRequest(const XEvent& event) const {
  return event.type == ClientMessage && event.xclient.message_type == protocols_ &&
         static_cast<Atom>(event.xclient.data.l[0]) == deleteWindow_;
}

void TopWindow::setText(Atom property, Atom type, std::string_view text) {
  x_.XChangeProperty(x_.getDisplay(), id_, property, type, 8, PropModeReplace,
                     reinterpret_cast<const unsigned char*>(text.data()), static_cast<int>(text.size()));
}

void TopWindow::setSizeHints(Size size) {
  XSizeHints hints{};
  hints.flags = PMinSize | PMaxSize;
  hints.min_width = resizable_ ? 1 : size.width;
  hints.min_height = resizable_ ? 1 : size.height;
  hints.max_width = resizable_ ? kMaxImageSide : size.width;
  hints.max_height = resizable_ ? kMaxImageSide : size.height;
  x_.XSetWMNormalHints(x_.getDisplay(), id_, &hints);
}

}  // namespace marsh::x11
