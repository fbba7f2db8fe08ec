#include "x11/x11_device.h"

#include "core/fail.h"
#include "x11/glx_context.h"
#include "x11/input.h"
#include "x11/presenter.h"
#include "x11/vulkan_surface.h"
#include "x11/window.h"

namespace marsh {

X11Device::X11Device(const CreationParameters& parameters) : DeviceStub(parameters) {
  try {
    window_ = std::make_unique<x11::TopWindow>(parameters);
  } catch (const Error& error) {
    fail("cannot open a window: {}. A headless device needs no display.", error.what());
  }
  input_ = std::make_unique<x11::Input>(window_->getConnection(), *this);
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

void X11Device::pumpEvents() {
  x11::Connection& x = window_->getConnection();
  bool exposed = false;
  // Only what has arrived so far, so that a stream of events cannot hold up the frame.
  for (int left = x.XPending(x.getDisplay()); left > 0 && QLength(x.getDisplay()) > 0; --left) {
    XEvent event;
    x.XNextEvent(x.getDisplay(), &event);
    window_->observe(event);
    notifyResized(window_->getSize());
    exposed = exposed || event.type == Expose;
    if (window_->isCloseRequest(event)) postEvent({.type = EventType::CloseRequested});
    input_->handle(event);
  }
  if (!window_->isAlive() && !x.isLost()) {
    // Another program destroyed the window. The errors that follow from that are no news.
    closeDevice();
    return;
  }
  x.check("run the window");
  if (exposed) postEvent({.type = EventType::Exposed});
}

bool X11Device::waitForPlatformEvents(double timeoutSeconds) {
  return !window_->isAlive() || window_->getConnection().waitForEvents(timeoutSeconds);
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

}  // namespace marsh
