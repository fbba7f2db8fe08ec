#pragma once

#include <marshlight/device/device.h>

#include "common/windows_api.h"

namespace marsh::win32 {

/// The monitor that shows most of a window.
class Monitor {
 public:
  explicit Monitor(HWND window);

  [[nodiscard]] RECT getBounds() const { return info_.rcMonitor; }
  /// What the taskbar leaves.
  [[nodiscard]] RECT getWorkArea() const { return info_.rcWork; }
  [[nodiscard]] DisplayMode getMode() const;
  [[nodiscard]] std::vector<DisplayMode> listModes() const;
  /// Windows itself undoes this if the process ends. Throws Error.
  void setMode(const DisplayMode& mode) const;
  void restoreMode() const;

 private:
  MONITORINFOEXW info_{};
};

}  // namespace marsh::win32
