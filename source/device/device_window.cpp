// DeviceStub's window: caption, size, state, display mode and scale.
#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

#include "core/fail.h"
#include "device/device_state.h"

namespace marsh {

Size checkedWindowSize(const char* call, Size size) {
  if (size.isEmpty() || size.width > kMaxImageSide || size.height > kMaxImageSide) {
    fail("{}: the size is {}x{}, but each side must be from 1 to {}", call, size.width, size.height, kMaxImageSide);
  }
  return size;
}

void DeviceStub::setWindowCaption(std::string_view caption) {
  if (caption == state_->parameters.caption) return;
  state_->parameters.caption = caption;
  if (state_->ownsWindow()) applyCaption(state_->parameters.caption);
}

std::string DeviceStub::getWindowCaption() const {
  return state_->parameters.caption;
}

void DeviceStub::setWindowSize(Size size) {
  checkedWindowSize("setWindowSize", size);
  if (state_->ownsWindow()) requestSize(size);
}

Size DeviceStub::getWindowSize() const {
  return state_->window.size;
}

std::uintptr_t DeviceStub::getNativeWindow() const {
  return state_->parameters.nativeWindow;
}

void DeviceStub::minimizeWindow() {
  changeWindowState(WindowState::Minimized);
}

void DeviceStub::maximizeWindow() {
  changeWindowState(WindowState::Maximized);
}

void DeviceStub::restoreWindow() {
  changeWindowState(state_->expectedState == WindowState::Minimized ? state_->beforeMinimized : WindowState::Normal);
}

void DeviceStub::setFullscreen(bool fullscreen) {
  State& state = *state_;
  if (fullscreen) {
    changeWindowState(WindowState::Fullscreen);
  } else if (state.expectedState == WindowState::Fullscreen) {
    changeWindowState(state.beforeFullscreen);
  } else if (state.beforeMinimized == WindowState::Fullscreen) {
    state.beforeMinimized = state.beforeFullscreen;
  }
}

void DeviceStub::changeWindowState(WindowState state) {
  if (!state_->ownsWindow()) return;
  state_->expectedState = state;
  requestWindowState(state);
}

WindowState DeviceStub::getWindowState() const {
  return state_->window.state;
}

std::vector<DisplayMode> DeviceStub::getDisplayModes() {
  std::vector<DisplayMode> modes = queryDisplayModes();
  std::ranges::sort(modes, std::greater(), [](const DisplayMode& mode) {
    return std::tuple(mode.size.width, mode.size.height, mode.refreshRate);
  });
  modes.erase(std::ranges::unique(modes).begin(), modes.end());
  return modes;
}

DisplayMode DeviceStub::getDisplayMode() {
  return queryDisplayMode();
}

void DeviceStub::setFullscreenMode(std::optional<DisplayMode> mode) {
  if (mode) {
    const std::vector<DisplayMode> modes = getDisplayModes();
    // An exact rate wins, and 60 finds 59.94.
    auto found = std::ranges::find(modes, *mode);
    if (found == modes.end()) {
      found = std::ranges::find_if(modes, [&](const DisplayMode& listed) {
        return listed.size == mode->size &&
               (mode->refreshRate == 0.0f || std::abs(listed.refreshRate - mode->refreshRate) < 0.5f);
      });
    }
    if (found == modes.end()) {
      fail("setFullscreenMode: the monitor has no mode of {}x{} at {} Hz; see getDisplayModes", mode->size.width,
           mode->size.height, mode->refreshRate);
    }
    mode = *found;
  }
  state_->fullscreenMode = mode;
  updateDisplayMode();
}

void DeviceStub::updateDisplayMode() {
  State& state = *state_;
  const bool fills = state.running && state.ownsWindow() && state.window.state == WindowState::Fullscreen;
  const std::optional<DisplayMode> wanted = fills ? state.fullscreenMode : std::nullopt;
  if (std::exchange(state.appliedMode, wanted) == wanted) return;
  state.refreshRate.reset();
  applyDisplayMode(wanted);
}

float DeviceStub::getScale() const {
  return state_->window.scale;
}

Rect DeviceStub::toPixels(Rect units) const {
  // The first pixel that toUnits puts at or past an edge. The product alone can round to its neighbour.
  const auto firstPixel = [scale = getScale()](int edge) {
    const float pixel = std::round(edge * scale);
    return static_cast<int>(pixel / scale < edge ? pixel + 1 : pixel);
  };
  const int x = firstPixel(units.x);
  const int y = firstPixel(units.y);
  return {x, y, firstPixel(units.x + units.width) - x, firstPixel(units.y + units.height) - y};
}

glm::vec2 DeviceStub::toUnits(glm::vec2 pixels) const {
  return pixels / getScale();
}

void DeviceStub::notifyResized(Size size) {
  state_->reported.size = {std::clamp(size.width, 0, kMaxImageSide), std::clamp(size.height, 0, kMaxImageSide)};
}

void DeviceStub::notifyWindowState(WindowState state) {
  if (std::exchange(state_->reported.state, state) == state) return;
  state_->expectedState = state;
  if (state == WindowState::Minimized) return;
  state_->beforeMinimized = state;
  if (state != WindowState::Fullscreen) state_->beforeFullscreen = state;
}

void DeviceStub::notifyScale(float scale) {
  if (std::isfinite(scale) && scale > 0.0f) state_->reported.scale = scale;
}

void DeviceStub::applyWindowChanges() {
  State& state = *state_;
  if (state.window == state.reported) return;
  const WindowStatus now = state.reported;
  state.driver->resize(now.getScreenSize());
  const WindowStatus old = std::exchange(state.window, now);
  state.refreshRate.reset();
  updateDisplayMode();
  if (now.scale != old.scale) state.deliver({.type = EventType::ScaleChanged, .scale = now.scale});
  if (now.state != old.state) state.deliver({.type = EventType::WindowStateChanged, .state = now.state});
  if (now.size != old.size) state.deliver({.type = EventType::Resized, .size = now.size});
  if (old.state == WindowState::Minimized && now.state != old.state) state.deliver({.type = EventType::Exposed});
}

}  // namespace marsh
