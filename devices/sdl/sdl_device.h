#pragma once

#include <marshlight/device/device_stub.h>

namespace marsh {

/// A window through SDL2, on X11 or Wayland.
class SdlDevice : public DeviceStub {
 public:
  explicit SdlDevice(const CreationParameters& parameters);
  ~SdlDevice() override;

  [[nodiscard]] std::uintptr_t getNativeWindow() const override;
  std::unique_ptr<GlContext> createGlContext() override;
  std::unique_ptr<VulkanPlatform> createVulkanPlatform() override;
  std::unique_ptr<PixelPresenter> createPixelPresenter() override;

 protected:
  void pumpEvents() override;
  bool waitForPlatformEvents(double timeoutSeconds) override;
  void showWindow() override;
  void applyCaption(const std::string& caption) override;
  void requestSize(Size size) override;
  void requestWindowState(WindowState state) override;
  DisplayMode queryDisplayMode() override;
  std::vector<DisplayMode> queryDisplayModes() override;
  void applyDisplayMode(const std::optional<DisplayMode>& mode) override;
  void applyTextInput(bool active, Rect caret) override;
  bool applyRelativeMouse(bool relative) override;
  void applyCursor(const CursorLook& cursor) override;
  std::string readClipboard() override;
  void writeClipboard(const std::string& text) override;

 private:
  struct Parts;
  void reportWindow();

  std::unique_ptr<Parts> parts_;
};

}  // namespace marsh
