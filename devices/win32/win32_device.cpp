#include "win32/win32_device.h"

#include <algorithm>
#include <chrono>
#include <iterator>

#include "common/wgl_context.h"
#include "core/fail.h"
#include "win32/data_transfer.h"
#include "win32/joysticks.h"
#include "win32/surfaces.h"
#include "win32/top_window.h"

namespace marsh {
namespace {

win32::Controllers findControllers(HWND window, Logger& logger) {
  win32::Controllers controllers;
  try {
    controllers = win32::findXInputPads();
    std::ranges::move(win32::findDirectInputJoysticks(window), std::back_inserter(controllers));
  } catch (const Error& error) {
    logger.log(LogLevel::Warning, fmt::format("some joysticks cannot be used: {}", error.what()));
  }
  return controllers;
}

}  // namespace

struct Win32Device::Parts {
  Parts(const CreationParameters& parameters, Logger& logger)
      : own(parameters.nativeWindow ? nullptr : std::make_unique<win32::TopWindow>(parameters, events)),
        window(own ? own->window.get() : win32::toPointer<HWND>(parameters.nativeWindow)),
        joysticks(events, [&logger](HWND listener) { return findControllers(listener, logger); }) {}

  [[nodiscard]] bool isAlive() const { return own ? own->window.get() != nullptr : IsWindow(window) != FALSE; }

  EventQueue events;
  /// Null where the window is the host's.
  std::unique_ptr<win32::TopWindow> own;
  HWND window;
  win32::Joysticks joysticks;
};

Win32Device::Win32Device(const CreationParameters& parameters)
    : DeviceStub(parameters), parts_(std::make_unique<Parts>(parameters, getLogger())) {
  if (!parts_->isAlive()) fail("createDevice: nativeWindow {:#x} is not a window", parameters.nativeWindow);
  reportWindow();
}

Win32Device::~Win32Device() = default;

std::uintptr_t Win32Device::getNativeWindow() const {
  return reinterpret_cast<std::uintptr_t>(parts_->window);
}

std::unique_ptr<GlContext> Win32Device::createGlContext() {
  return win32::createWglContext(parts_->window, getParameters().vsync);
}

std::unique_ptr<VulkanPlatform> Win32Device::createVulkanPlatform() {
  return win32::createVulkanPlatform(parts_->window);
}

std::unique_ptr<PixelPresenter> Win32Device::createPixelPresenter() {
  return win32::createPresenter(parts_->window);
}

void Win32Device::pumpEvents() {
  if (parts_->own) parts_->own->pump();
  parts_->joysticks.poll();
  parts_->events.postTo(*this);
  if (!parts_->isAlive()) closeDevice();
  reportWindow();
}

bool Win32Device::reportWindow() {
  HWND window = parts_->window;
  RECT inside{};
  if (!parts_->isAlive() || !GetClientRect(window, &inside)) return false;
  WindowState state = parts_->own ? parts_->own->frame.getState() : WindowState::Normal;
  if (IsIconic(GetAncestor(window, GA_ROOT))) state = WindowState::Minimized;
  const Size size = state == WindowState::Minimized ? getWindowSize() : Size{inside.right, inside.bottom};
  const float scale = GetDpiForWindow(window) / float{USER_DEFAULT_SCREEN_DPI};
  notifyWindowState(state);
  notifyResized(size);
  notifyScale(scale);
  return state != getWindowState() || size != getWindowSize() || scale != getScale();
}

bool Win32Device::waitForPlatformEvents(double timeoutSeconds) {
  using Clock = std::chrono::steady_clock;
  // Joysticks send no messages.
  constexpr std::int64_t kJoystickMilliseconds = 8;
  const auto deadline = Clock::now() + std::chrono::duration<double>(timeoutSeconds);
  for (;;) {
    // Messages that mean nothing to this device must not end the wait. The host's are the host's to dispatch.
    if (parts_->own) parts_->own->pump();
    parts_->joysticks.poll();
    if (!parts_->events.isEmpty() || !parts_->isAlive() || reportWindow()) return true;
    std::int64_t left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now()).count();
    if (left <= 0) return false;
    if (!parts_->joysticks.isEmpty()) left = std::min(left, kJoystickMilliseconds);
    const DWORD cause = MsgWaitForMultipleObjectsEx(0, nullptr, left, QS_ALLINPUT, MWMO_INPUTAVAILABLE);
    if (cause != WAIT_TIMEOUT && !parts_->own) return true;
  }
}

void Win32Device::showWindow() {
  ShowWindow(parts_->window, SW_SHOWNORMAL);
}

void Win32Device::applyCaption(const std::string& caption) {
  SetWindowTextW(parts_->window, win32::toWide(caption).c_str());
}

void Win32Device::requestSize(Size size) {
  parts_->own->frame.setSize(size);
}

void Win32Device::requestWindowState(WindowState state) {
  parts_->own->frame.setState(state);
  reportWindow();
}

DisplayMode Win32Device::queryDisplayMode() {
  return win32::Monitor(parts_->window).getMode();
}

std::vector<DisplayMode> Win32Device::queryDisplayModes() {
  return win32::Monitor(parts_->window).listModes();
}

void Win32Device::applyDisplayMode(const std::optional<DisplayMode>& mode) {
  parts_->own->frame.setDisplayMode(mode);
}

void Win32Device::applyTextInput(bool active, Rect caret) {
  parts_->own->text.apply(active, caret);
}

bool Win32Device::applyRelativeMouse(bool relative) {
  return parts_->own->mouse.hold(relative);
}

void Win32Device::applyCursor(const CursorLook& cursor) {
  parts_->own->cursor.apply(cursor);
}

std::string Win32Device::readClipboard() {
  return win32::readClipboard(parts_->window);
}

void Win32Device::writeClipboard(const std::string& text) {
  win32::writeClipboard(parts_->window, text);
}

}  // namespace marsh
