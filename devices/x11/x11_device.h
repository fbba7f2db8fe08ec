#pragma once

#include <marshlight/device/device_stub.h>

#include <memory>

namespace marsh {

namespace x11 {
class Input;
class TopWindow;
}  // namespace x11

/// A window on the X server that DISPLAY names.
class X11Device : public DeviceStub {
 public:
  explicit X11Device(const CreationParameters& parameters);
  ~X11Device() override;

  std::unique_ptr<GlContext> createGlContext() override;
  std::unique_ptr<VulkanPlatform> createVulkanPlatform() override;
  std::unique_ptr<PixelPresenter> createPixelPresenter() override;

 private:
  void pumpEvents() override;
  bool waitForPlatformEvents(double timeoutSeconds) override;
  void showWindow() override;
  void applyCaption(const std::string& caption) override;
  void requestSize(Size size) override;

  std::unique_ptr<x11::TopWindow> window_;
  std::unique_ptr<x11::Input> input_;
};

}  // namespace marsh
