#include "x11/x11_device.h"

#include "common/linux_joysticks.h"
#include "common/x11/clipboard.h"
#include "common/x11/scale_watcher.h"
#include "core/fail.h"
#include "x11/cursors.h"
#include "x11/drop_target.h"
#include "x11/extended_input.h"
#include "x11/glx_context.h"
#include "x11/input_method.h"
#include "x11/keyboard.h"
#include "x11/monitors.h"
#include "x11/pointer.h"
#include "x11/presenter.h"
#include "x11/vulkan_surface.h"
#include "x11/window.h"

namespace marsh {
namespace {

/// A part that the device can do without: null, with the reason logged, where it cannot be had.
template <class Part, class... Arguments>
std::unique_ptr<Part> makeOptional(Logger& logger, const char* feature, Arguments&... arguments) {
  try {
    return std::make_unique<Part>(arguments...);
  } catch (const Error& error) {
    logger.log(LogLevel::Info, fmt::format("running without {}: {}", feature, error.what()));
    return nullptr;
  }
}

}  // namespace

struct X11Device::Input {
  Input(x11::TopWindow& window, Device& device)
      : keyboard(window.getConnection(), device),
        method(window, device),
        cursors(window),
        drops(window, device),
        extended(makeOptional<x11::ExtendedInput>(device.getLogger(), "raw mouse motion and touch", window, device)) {}

  void handle(XEvent& event, Device& device) {
    const bool withheld = method.filter(event);
    // A dead key is a key all the same, but the Enter that picks an input method's candidate is not the program's.
    if (withheld && method.isServer()) {
      keyboard.handleWithheld(event);
    } else {
      keyboard.handle(event);
    }
    if (withheld) return;
    method.handle(event);
    x11::postPointerEvent(event, device);
    drops.handle(event);
    if (extended) extended->handle(event);
  }

  x11::Keyboard keyboard;
  x11::InputMethod method;
  x11::Cursors cursors;
  x11::DropTarget drops;
  std::unique_ptr<x11::ExtendedInput> extended;
};

X11Device::X11Device(const CreationParameters& parameters, const std::string& joystickFolder) : DeviceStub(parameters) {
  try {
    window_ = std::make_unique<x11::TopWindow>(parameters);
  } catch (const Error& error) {
    fail("cannot open a window: {}. A headless device needs no display.", error.what());
  }
  scale_ = std::make_unique<x11::ScaleWatcher>(window_->getConnection());
  clipboard_ = std::make_unique<x11::Clipboard>(window_->getConnection());
  joysticks_ = std::make_unique<LinuxJoysticks>(joystickFolder);
  monitors_ = makeOptional<x11::Monitors>(getLogger(), "display modes", *window_);
  if (!parameters.nativeWindow) input_ = std::make_unique<Input>(*window_, *this);
  reportWindow();
}

X11Device::~X11Device() = default;

std::unique_ptr<GlContext> X11Device::createGlContext() {
  return x11::createGlxContext(*window_, getParameters().vsync);
}

std::unique_ptr<VulkanPlatform> X11Device::createVulkanPlatform() {
  return x11::createVulkanPlatform(*window_);
}

std::unique_ptr<PixelPresenter> X11Device::createPixelPresenter() {
  return x11::createPresenter(*window_, getLogger());
}

std::uintptr_t X11Device::getNativeWindow() const {
  return window_->getId();
}

void X11Device::reportWindow() {
  notifyResized(window_->getSize());
  notifyWindowState(window_->getState());
  notifyScale(scale_->getScale());
}

void X11Device::pumpEvents() {
  x11::Connection& x = window_->getConnection();
  bool exposed = false;
  // Only what has arrived so far, so that a stream of events cannot hold up the frame.
  for (int left = x.XPending(x.getDisplay()); left > 0 && QLength(x.getDisplay()) > 0; --left) {
    XEvent event;
    x.XNextEvent(x.getDisplay(), &event);
    window_->observe(event);
    scale_->observe(event);
    reportWindow();
    exposed = exposed || event.type == Expose;
    if (window_->isCloseRequest(event)) postEvent({.type = EventType::CloseRequested});
    if (input_) input_->handle(event, *this);
  }
  joysticks_->pump(*this);
  if (!window_->isAlive() && !x.isLost()) {
    // Another program destroyed the window. The errors that follow from that are no news.
    closeDevice();
    return;
  }
  x.check("run the window");
  if (exposed) postEvent({.type = EventType::Exposed});
}

bool X11Device::waitForPlatformEvents(double timeoutSeconds) {
  return !window_->isAlive() || window_->getConnection().waitForEvents(timeoutSeconds, joysticks_->getFile());
}

void X11Device::showWindow() {
  window_->show();
}

void X11Device::applyCaption(const std::string& caption) {
  window_->setCaption(caption);
}

void X11Device::requestSize(Size size) {
  window_->requestSize(size);
}

void X11Device::requestWindowState(WindowState state) {
  window_->requestState(state);
}

DisplayMode X11Device::queryDisplayMode() {
  return monitors_ ? monitors_->getMode() : DisplayMode();
}

std::vector<DisplayMode> X11Device::queryDisplayModes() {
  return monitors_ ? monitors_->getModes() : std::vector<DisplayMode>();
}

void X11Device::applyDisplayMode(const std::optional<DisplayMode>& mode) {
  if (monitors_) monitors_->setMode(mode);
}

void X11Device::applyTextInput(bool active, Rect caret) {
  input_->method.setActive(active, caret);
}

bool X11Device::applyRelativeMouse(bool relative) {
  return input_->extended && input_->extended->holdPointer(relative);
}

void X11Device::applyCursor(const CursorLook& cursor) {
  input_->cursors.apply(cursor);
}

std::string X11Device::readClipboard() {
  return clipboard_->read();
}

void X11Device::writeClipboard(const std::string& text) {
  clipboard_->write(text);
}

}  // namespace marsh
