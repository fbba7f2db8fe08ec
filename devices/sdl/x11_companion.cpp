#include "sdl/x11_companion.h"

#include <X11/Xatom.h>

#include "core/fail.h"

namespace marsh::sdl {

X11Companion::X11Companion(const Session& sdl, Window host) : sdl_(sdl), window_(host) {
  if (host) {
    createPane();
  } else {
    sdl_.SDL_EventState(SDL_SYSWMEVENT, SDL_ENABLE);
  }
}

void X11Companion::createPane() {
  const XWindowAttributes host = x11::watchHostWindow(x_, window_);
  // The screen's own visual, which every driver serves, whatever the host's is.
  XSetWindowAttributes attributes{};
  attributes.colormap = DefaultColormapOfScreen(host.screen);
  attributes.bit_gravity = NorthWestGravity;
  pane_ = x_.XCreateWindow(x_.getDisplay(), window_, 0, 0, host.width, host.height, 0,
                           DefaultDepthOfScreen(host.screen), InputOutput, DefaultVisualOfScreen(host.screen),
                           CWColormap | CWBorderPixel | CWBitGravity, &attributes);
  // The host's own children stay in view.
  x_.XLowerWindow(x_.getDisplay(), pane_);
  x_.XMapWindow(x_.getDisplay(), pane_);
  x_.sync();
  x_.check("make a window inside the host's");
}

void X11Companion::attach(SDL_Window* window) {
  SDL_SysWMinfo info{};
  SDL_VERSION(&info.version);
  sdl_.check(sdl_.SDL_GetWindowWMInfo(window, &info), "find the X11 window");
  sdlDisplay_ = info.info.x11.display;
  // Xlib would end the process for each of these. Our own connection tells when the window or the server has gone.
  for (const int code : {BadWindow, BadDrawable}) {
    x_.XESetWireToError(sdlDisplay_, code, [](Display*, XErrorEvent*, void*) { return False; });
  }
  if (sdl_.wasStartedByDevice()) x_.XSetIOErrorExitHandler(sdlDisplay_, [](Display*, void*) {}, nullptr);

  // SDL asks for no events on a window that it did not make.
  if (pane_) x_.XSelectInput(sdlDisplay_, pane_, StructureNotifyMask | ExposureMask);
  x_.XSync(sdlDisplay_, False);
  if (pane_) return;
  window_ = info.info.x11.window;
  state_.emplace(x_, window_);
  x_.XSelectInput(x_.getDisplay(), window_, StructureNotifyMask | PropertyChangeMask);
  x11::setWindowClass(x_, window_);
  x_.sync();
}

// SDL waits for word that the window is hidden, which would never come.
void X11Companion::prepareToClose() {
  x_.sync();
  if (pane_ || isAlive() || isLost()) return;
  XEvent hidden{};
  hidden.xunmap.type = UnmapNotify;
  hidden.xunmap.window = window_;
  x_.XPutBackEvent(sdlDisplay_, &hidden);
}

void X11Companion::pump() {
  for (int left = x_.XPending(x_.getDisplay()); left > 0 && QLength(x_.getDisplay()) > 0; --left) {
    XEvent event;
    x_.XNextEvent(x_.getDisplay(), &event);
    observe(event);
  }
}

void X11Companion::observe(const XEvent& event) {
  scale_.observe(event);
  if (event.xany.window != window_) return;
  if (state_) state_->observe(event);
  if (event.type == DestroyNotify) destroyed_ = true;
  if (event.type != ConfigureNotify || !pane_) return;
  x_.XResizeWindow(x_.getDisplay(), pane_, event.xconfigure.width, event.xconfigure.height);
  x_.sync();
}

void X11Companion::wait(double seconds) const {
  if (x_.XPending(sdlDisplay_) == 0) static_cast<void>(x_.waitForEvents(seconds, ConnectionNumber(sdlDisplay_)));
}

void X11Companion::handle(const SDL_SysWMmsg& message) {
  const XEvent& event = message.msg.x11.event;
  if (event.xany.window != window_) return;
  if (event.type == ButtonPress) clickTime_ = static_cast<double>(event.xbutton.time) / 1000.0;
  if (event.type != ClientMessage || event.xclient.message_type != dragPosition_) return;
  const auto packed = static_cast<int>(event.xclient.data.l[2]);
  glm::ivec2 position{0};
  Window child = 0;
  x_.XTranslateCoordinates(x_.getDisplay(), x_.getRoot(), window_, packed >> 16, packed & 0xffff, &position.x,
                           &position.y, &child);
  dropPosition_ = position;
}

// The errors that follow from the window's destruction are no news.
void X11Companion::checkConnection() {
  if (isAlive() || isLost()) x_.check("run the window");
}

bool X11Companion::isAlive() {
  XEvent event;
  if (x_.XCheckTypedWindowEvent(x_.getDisplay(), window_, DestroyNotify, &event)) destroyed_ = true;
  return !destroyed_ && !isLost();
}

void X11Companion::requestSize(Size size) {
  x_.XResizeWindow(x_.getDisplay(), window_, size.width, size.height);
  x_.sync();
}

void X11Companion::requestState(WindowState state) {
  x_.XSync(sdlDisplay_, False);
  state_->request(state);
}

}  // namespace marsh::sdl
