#pragma once

#include <marshlight/device/device_stub.h>

#include <memory>

namespace marsh {

class LinuxJoysticks;

namespace x11 {
class Clipboard;
class Monitors;
class ScaleWatcher;
class TopWindow;
}  // namespace x11

/// A window on the X server that DISPLAY names.
class X11Device : public DeviceStub {
 public:
  explicit X11Device(const CreationParameters& parameters, const std::string& joystickFolder = "/dev/input");
  ~X11Device() override;

  std::unique_ptr<GlContext> createGlContext() override;
  std::unique_ptr<VulkanPlatform> createVulkanPlatform() override;
  std::unique_ptr<PixelPresenter> createPixelPresenter() override;
  [[nodiscard]] std::uintptr_t getNativeWindow() const override;

 private:
  struct Input;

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
  void reportWindow();

  std::unique_ptr<x11::TopWindow> window_;
  std::unique_ptr<x11::ScaleWatcher> scale_;
  std::unique_ptr<x11::Clipboard> clipboard_;
  std::unique_ptr<LinuxJoysticks> joysticks_;
  /// Null where the server or the system lacks XRandR.
  std::unique_ptr<x11::Monitors> monitors_;
  /// Null in a host's window.
  std::unique_ptr<Input> input_;
};

}  // namespace marsh
