#include "sdl/window.h"

#include "core/fail.h"
#include "device/clean_text.h"
#include "sdl/x11_companion.h"

namespace marsh::sdl {
namespace {

/// 0 for an event that is about no window.
Uint32 getWindowId(const SDL_Event& event) {
  switch (event.type) {
    case SDL_FINGERDOWN:
    case SDL_FINGERUP:
    case SDL_FINGERMOTION:
      return event.tfinger.windowID;
    case SDL_DROPFILE:
    case SDL_DROPCOMPLETE:
      return event.drop.windowID;
    case SDL_WINDOWEVENT:
    case SDL_KEYDOWN:
    case SDL_KEYUP:
    case SDL_TEXTINPUT:
    case SDL_TEXTEDITING:
    case SDL_TEXTEDITING_EXT:
    case SDL_MOUSEMOTION:
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
    case SDL_MOUSEWHEEL:
      // They all begin alike.
      return event.window.windowID;
    default:
      return 0;
  }
}

}  // namespace

AppWindow::AppWindow(const Session& sdl, const CreationParameters& parameters, EventQueue& events)
    : sdl_(sdl), parameters_(parameters), events_(events) {
  if (sdl_.runsOn("x11")) {
    x11_ = std::make_unique<X11Companion>(sdl_, parameters.nativeWindow);
  } else if (isHosted()) {
    fail("a nativeWindow needs X11, but SDL runs on {}", sdl_.SDL_GetCurrentVideoDriver());
  }
  prepareFor(0);
}

AppWindow::~AppWindow() {
  if (x11_) x11_->prepareToClose();
  if (isServerLost()) sdl_.abandon(window_);
}

SDL_Window* AppWindow::create(Uint32 api) const {
  if (!isHosted()) {
    const Uint32 flags =
        SDL_WINDOW_HIDDEN | SDL_WINDOW_ALLOW_HIGHDPI | (parameters_.resizable ? SDL_WINDOW_RESIZABLE : 0);
    return sdl_.SDL_CreateWindow(toValidUtf8(parameters_.caption).c_str(), SDL_WINDOWPOS_UNDEFINED,
                                 SDL_WINDOWPOS_UNDEFINED, parameters_.size.width, parameters_.size.height, flags | api);
  }
  const char* hint =
      api == SDL_WINDOW_VULKAN ? SDL_HINT_VIDEO_FOREIGN_WINDOW_VULKAN : SDL_HINT_VIDEO_FOREIGN_WINDOW_OPENGL;
  sdl_.SDL_SetHint(hint, api ? "1" : "0");
  // NOLINTNEXTLINE(performance-no-int-to-ptr): that is how SDL takes an X11 window.
  SDL_Window* window = sdl_.SDL_CreateWindowFrom(reinterpret_cast<void*>(x11_->getPane()));
  sdl_.SDL_ResetHint(hint);
  return window;
}

void AppWindow::prepareFor(Uint32 api) {
  if (window_ && api == api_) return;
  SDL_Window* window = create(api);
  sdl_.check(window != nullptr, "make a window");
  window_.reset(window);
  api_ = api;
  if (x11_) x11_->attach(window);
  if (!isHosted() && getSize() != parameters_.size) requestSize(parameters_.size);
}

bool AppWindow::isAlive() const {
  return x11_ ? x11_->isAlive() : !compositorLost_;
}

bool AppWindow::isServerLost() const {
  return x11_ && !x11_->isAlive() && x11_->isLost();
}

void AppWindow::show() {
  sdl_.SDL_ShowWindow(get());
}

void AppWindow::setCaption(const std::string& caption) {
  if (isAlive()) sdl_.SDL_SetWindowTitle(get(), toValidUtf8(caption).c_str());
}

void AppWindow::requestSize(Size size) {
  if (!isAlive()) return;
  // SDL would take the size for granted.
  if (x11_ && parameters_.resizable) {
    x11_->requestSize(size);
    return;
  }
  const glm::ivec2 points = toPoints({size.width, size.height});
  sdl_.SDL_SetWindowSize(get(), std::max(points.x, 1), std::max(points.y, 1));
}

void AppWindow::requestState(WindowState state) {
  if (!isAlive()) return;
  const bool fills = state == WindowState::Fullscreen;
  if (state != WindowState::Minimized && fills != hasFlag(SDL_WINDOW_FULLSCREEN)) {
    sdl_.SDL_SetWindowFullscreen(get(), fills ? SDL_WINDOW_FULLSCREEN_DESKTOP : 0);
  }
  if (x11_) {
    x11_->requestState(state);
  } else if (state == WindowState::Minimized) {
    sdl_.SDL_MinimizeWindow(get());
  } else if (state == WindowState::Maximized) {
    sdl_.SDL_MaximizeWindow(get());
  } else if (state == WindowState::Normal) {
    sdl_.SDL_RestoreWindow(get());
  }
}

bool AppWindow::isTargetOf(const SDL_Event& event) const {
  return getWindowId(event) == sdl_.SDL_GetWindowID(get());
}

void AppWindow::handle(const SDL_Event& event) {
  if (event.type == SDL_SYSWMEVENT && x11_) x11_->handle(*event.syswm.msg);
  if (event.type == SDL_QUIT) handleQuit();
  if (event.type != SDL_WINDOWEVENT || !isTargetOf(event)) return;
  if (event.window.event == SDL_WINDOWEVENT_CLOSE) events_.push({.type = EventType::CloseRequested});
  if (event.window.event == SDL_WINDOWEVENT_EXPOSED) events_.push({.type = EventType::Exposed});
}

// That is how SDL says that the compositor has gone.
void AppWindow::handleQuit() {
  SDL_SysWMinfo info{};
  SDL_VERSION(&info.version);
  if (sdl_.runsOn("wayland") && sdl_.SDL_GetWindowWMInfo(get(), &info)) {
    const auto getError = SharedLibrary("libwayland-client.so.0").get<int (*)(void*)>("wl_display_get_error");
    compositorLost_ = getError(info.info.wl.display) != 0;
  }
  if (!isHosted()) events_.push({.type = EventType::CloseRequested});
}

void AppWindow::checkConnection() const {
  if (x11_) x11_->checkConnection();
  if (compositorLost_) fail("cannot run the window: the connection to the Wayland compositor was lost");
}

Size AppWindow::getSize() const {
  Size size;
  sdl_.SDL_GetWindowSizeInPixels(get(), &size.width, &size.height);
  return size;
}

WindowState AppWindow::getState() const {
  if (x11_) return x11_->getState();
  if (hasFlag(SDL_WINDOW_MINIMIZED)) return WindowState::Minimized;
  if (hasFlag(SDL_WINDOW_FULLSCREEN)) return WindowState::Fullscreen;
  return hasFlag(SDL_WINDOW_MAXIMIZED) ? WindowState::Maximized : WindowState::Normal;
}

float AppWindow::getScale() const {
  return x11_ ? x11_->getScale() : getPixelsPerPoint().x;
}

glm::vec2 AppWindow::getPixelsPerPoint() const {
  glm::ivec2 points{0};
  sdl_.SDL_GetWindowSize(get(), &points.x, &points.y);
  const Size size = getSize();
  if (size.isEmpty() || points.x <= 0 || points.y <= 0) return glm::vec2(1.0f);
  return glm::vec2(size.width, size.height) / glm::vec2(points);
}

}  // namespace marsh::sdl
