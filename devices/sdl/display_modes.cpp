#include "sdl/display_modes.h"

namespace marsh::sdl {
namespace {

DisplayMode translate(const SDL_DisplayMode& mode) {
  return {{mode.w, mode.h}, static_cast<float>(mode.refresh_rate)};
}

}  // namespace

DisplayMode getDisplayMode(const AppWindow& window) {
  const Session& sdl = window.getSession();
  SDL_DisplayMode mode{};
  if (sdl.SDL_GetCurrentDisplayMode(sdl.SDL_GetWindowDisplayIndex(window.get()), &mode) != 0) return {};
  // On Wayland, the desktop's mode is in points.
  const glm::ivec2 pixels = window.toPixels({mode.w, mode.h}) + 0.5f;
  return {{pixels.x, pixels.y}, translate(mode).refreshRate};
}

std::vector<DisplayMode> listDisplayModes(const AppWindow& window) {
  const Session& sdl = window.getSession();
  const int display = sdl.SDL_GetWindowDisplayIndex(window.get());
  std::vector<DisplayMode> modes;
  for (int index = 0; index < sdl.SDL_GetNumDisplayModes(display); ++index) {
    if (SDL_DisplayMode mode{}; sdl.SDL_GetDisplayMode(display, index, &mode) == 0) modes.push_back(translate(mode));
  }
  return modes;
}

void setDisplayMode(const AppWindow& window, const std::optional<DisplayMode>& mode) {
  if (!window.isAlive()) return;
  const Session& sdl = window.getSession();
  Uint32 flags = SDL_WINDOW_FULLSCREEN_DESKTOP;
  if (mode) {
    const SDL_DisplayMode wanted{0, mode->size.width, mode->size.height, static_cast<int>(mode->refreshRate), nullptr};
    sdl.SDL_SetWindowDisplayMode(window.get(), &wanted);
    flags = SDL_WINDOW_FULLSCREEN;
  } else if (!window.hasFlag(SDL_WINDOW_FULLSCREEN) || window.getState() == WindowState::Normal) {
    flags = 0;
  }
  sdl.check(sdl.SDL_SetWindowFullscreen(window.get(), flags) == 0, "change the display mode");
}

}  // namespace marsh::sdl
