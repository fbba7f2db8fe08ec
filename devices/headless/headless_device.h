#pragma once

#include <marshlight/device/device_stub.h>

namespace marsh {

/// A device with no window. Its only events are those that are posted.
class HeadlessDevice : public DeviceStub {
 public:
  explicit HeadlessDevice(const CreationParameters& parameters) : DeviceStub(parameters) {}

  std::unique_ptr<GlContext> createGlContext() override;
  std::unique_ptr<VulkanPlatform> createVulkanPlatform() override;
  std::unique_ptr<PixelPresenter> createPixelPresenter() override { return nullptr; }

 private:
  void pumpEvents() override {}
  bool waitForPlatformEvents(double timeoutSeconds) override;
  void requestSize(Size size) override { notifyResized(size); }
  void requestWindowState(WindowState state) override { notifyWindowState(state); }
};

}  // namespace marsh
