#pragma once

#include <marshlight/device/device_stub.h>

namespace marsh {

/// A window on Windows 10 or later.
class Win32Device : public DeviceStub {
 public:
  explicit Win32Device(const CreationParameters& parameters);
  ~Win32Device() override;

  [[nodiscard]] std::uintptr_t getNativeWindow() const override;

  std::unique_ptr<GlContext> createGlContext() override;
  std::unique_ptr<VulkanPlatform> createVulkanPlatform() override;
  std::unique_ptr<PixelPresenter> createPixelPresenter() override;

 private:
  /// Keeps windows.h, with its macros, from the factory.
  struct Parts;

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

  /// Tells the stub the window's size, state and scale, and returns whether they differ from those in effect.
  bool reportWindow();

  std::unique_ptr<Parts> parts_;
};

}  // namespace marsh
