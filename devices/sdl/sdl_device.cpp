#include "sdl/sdl_device.h"

#include <marshlight/device/timer.h>

#include <tuple>

#include "core/fail.h"
#include "sdl/display_modes.h"
#include "sdl/drops.h"
#include "sdl/gl_context.h"
#include "sdl/joysticks.h"
#include "sdl/keyboard.h"
#include "sdl/mouse.h"
#include "sdl/presenter.h"
#include "sdl/touches.h"
#include "sdl/vulkan_surface.h"
#include "sdl/x11_companion.h"

namespace marsh {

struct SdlDevice::Parts {
  Parts(const CreationParameters& parameters, Logger& logger)
      : session(parameters.nativeWindow != 0), window(session, parameters, events), joysticks(session, events, logger) {
    session.watch([this](const SDL_Event& event) { handle(event); });
  }
  ~Parts() { session.watch({}); }

  void handle(const SDL_Event& event) {
    joysticks.handle(event);
    window.handle(event);
    if (window.isHosted() || !window.isTargetOf(event)) return;
    keyboard.handle(event);
    mouse.handle(event);
    touches.handle(event);
    drops.handle(event);
  }

  void pump() const {
    sdl::X11Companion* x11 = window.getX11();
    if (x11) x11->pump();
    if (!x11 || !x11->isLost()) session.pump();
  }

  void wait(double seconds) const {
    // SDL learns of joysticks and their motion only by asking.
    constexpr double kSearchInterval = 1.0;
    constexpr double kMotionInterval = 0.004;
    if (const sdl::X11Companion* x11 = window.getX11()) {
      x11->wait(std::min(seconds, joysticks.isEmpty() ? kSearchInterval : kMotionInterval));
    } else {
      session.wait(seconds);
    }
  }

  using Report = std::tuple<Size, WindowState, float>;
  [[nodiscard]] Report getReport() const { return {window.getSize(), window.getState(), window.getScale()}; }
  [[nodiscard]] bool hasNews() const {
    return !events.isEmpty() || joysticks.needsUpdate() || !window.isAlive() || getReport() != reported;
  }

  Report reported;
  sdl::Session session;
  EventQueue events;
  sdl::AppWindow window;
  sdl::Joysticks joysticks;
  sdl::Keyboard keyboard{window, events};
  sdl::Mouse mouse{window, events};
  sdl::Touches touches{window, events};
  sdl::Drops drops{window, events};
};

SdlDevice::SdlDevice(const CreationParameters& parameters) : DeviceStub(parameters) {
  try {
    parts_ = std::make_unique<Parts>(getParameters(), getLogger());
  } catch (const Error& error) {
    if (parameters.nativeWindow) fail("cannot draw into the host's window: {}", error.what());
    fail("cannot open a window: {}. A headless device needs no display.", error.what());
  }
  reportWindow();
}

SdlDevice::~SdlDevice() = default;

std::uintptr_t SdlDevice::getNativeWindow() const {
  const sdl::X11Companion* x11 = parts_->window.getX11();
  return x11 ? x11->getWindow() : 0;
}

std::unique_ptr<GlContext> SdlDevice::createGlContext() {
  return sdl::createGlContext(parts_->window, getParameters().vsync);
}

std::unique_ptr<VulkanPlatform> SdlDevice::createVulkanPlatform() {
  return sdl::createVulkanPlatform(parts_->window);
}

std::unique_ptr<PixelPresenter> SdlDevice::createPixelPresenter() {
  return sdl::createPresenter(parts_->window);
}

void SdlDevice::pumpEvents() {
  parts_->pump();
  parts_->window.checkConnection();
  if (!parts_->window.isAlive()) {
    closeDevice();
    return;
  }
  parts_->joysticks.update();
  parts_->mouse.reclaim();
  reportWindow();
  parts_->events.postTo(*this);
}

void SdlDevice::reportWindow() {
  parts_->reported = parts_->getReport();
  const auto [size, state, scale] = parts_->reported;
  notifyResized(size);
  notifyWindowState(state);
  notifyScale(scale);
}

bool SdlDevice::waitForPlatformEvents(double timeoutSeconds) {
  const double deadline = getTimer().getRealTime() + timeoutSeconds;
  for (parts_->pump(); !parts_->hasNews(); parts_->pump()) {
    const double left = deadline - getTimer().getRealTime();
    if (left <= 0.0) return false;
    parts_->wait(left);
  }
  return true;
}

void SdlDevice::showWindow() {
  parts_->window.show();
}

void SdlDevice::applyCaption(const std::string& caption) {
  parts_->window.setCaption(caption);
}

void SdlDevice::requestSize(Size size) {
  parts_->window.requestSize(size);
}

void SdlDevice::requestWindowState(WindowState state) {
  parts_->window.requestState(state);
}

DisplayMode SdlDevice::queryDisplayMode() {
  return sdl::getDisplayMode(parts_->window);
}

std::vector<DisplayMode> SdlDevice::queryDisplayModes() {
  return sdl::listDisplayModes(parts_->window);
}

void SdlDevice::applyDisplayMode(const std::optional<DisplayMode>& mode) {
  sdl::setDisplayMode(parts_->window, mode);
}

void SdlDevice::applyTextInput(bool active, Rect caret) {
  parts_->keyboard.setTextInput(active, caret);
}

bool SdlDevice::applyRelativeMouse(bool relative) {
  return parts_->mouse.setRelative(relative);
}

void SdlDevice::applyCursor(const CursorLook& cursor) {
  parts_->mouse.setCursor(cursor);
}

std::string SdlDevice::readClipboard() {
  if (sdl::X11Companion* x11 = parts_->window.getX11()) return x11->getClipboard().read();
  const std::unique_ptr<char, void (*)(void*)> text(parts_->session.SDL_GetClipboardText(), parts_->session.SDL_free);
  return text ? text.get() : "";
}

void SdlDevice::writeClipboard(const std::string& text) {
  if (sdl::X11Companion* x11 = parts_->window.getX11()) {
    x11->getClipboard().write(text);
  } else {
    parts_->session.check(parts_->session.SDL_SetClipboardText(text.c_str()) == 0, "write to the clipboard");
  }
}

}  // namespace marsh
