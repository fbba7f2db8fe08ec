#pragma once

#include <marshlight/device/creation_parameters.h>

#include "win32/message_window.h"
#include "win32/monitor.h"

namespace marsh::win32 {

/// The border, size and state of a top-level window.
class Frame {
 public:
  static DWORD getStyle(bool resizable);

  explicit Frame(HWND window, bool resizable) : window_(window), style_(getStyle(resizable)) {}

  [[nodiscard]] WindowState getState() const;
  void setState(WindowState state);
  /// The size of the inside while the state is `Normal`.
  void setSize(Size size);
  /// Puts the window in the middle of its monitor, with its title on the screen.
  void center() const;
  void setDisplayMode(const std::optional<DisplayMode>& mode);
  [[nodiscard]] Answer handle(const Message& message);

 private:
  [[nodiscard]] POINT addBorder(Size size) const;
  [[nodiscard]] WINDOWPLACEMENT getPlacement() const;
  void setStyle(DWORD style) const;
  void place(const RECT& bounds) const;
  void coverMonitor() const;

  HWND window_;
  DWORD style_;
  /// Set while the window is fullscreen, or minimised from there.
  std::optional<WINDOWPLACEMENT> beforeFullscreen_;
  /// Kept from fullscreen through the maximised state, since a late notice of the full size can overwrite the system's.
  std::optional<RECT> normalBounds_;
  std::optional<Monitor> changedMonitor_;
};

}  // namespace marsh::win32
