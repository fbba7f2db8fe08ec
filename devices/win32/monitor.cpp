#include "win32/monitor.h"

#include "core/fail.h"

namespace marsh::win32 {
namespace {

DEVMODEW makeSettings() {
  DEVMODEW settings{};
  settings.dmSize = sizeof settings;
  return settings;
}

DisplayMode toMode(const DEVMODEW& settings) {
  // 0 and 1 both stand for the hardware's own rate.
  return {{static_cast<int>(settings.dmPelsWidth), static_cast<int>(settings.dmPelsHeight)},
          settings.dmDisplayFrequency > 1 ? static_cast<float>(settings.dmDisplayFrequency) : 0.0f};
}

}  // namespace

Monitor::Monitor(HWND window) {
  info_.cbSize = sizeof info_;
  GetMonitorInfoW(MonitorFromWindow(window, MONITOR_DEFAULTTONEAREST), &info_);
}

DisplayMode Monitor::getMode() const {
  DEVMODEW settings = makeSettings();
  return EnumDisplaySettingsW(info_.szDevice, ENUM_CURRENT_SETTINGS, &settings) ? toMode(settings) : DisplayMode{};
}

std::vector<DisplayMode> Monitor::listModes() const {
  std::vector<DisplayMode> modes;
  DEVMODEW settings = makeSettings();
  for (DWORD index = 0; EnumDisplaySettingsW(info_.szDevice, index, &settings); ++index) {
    if (settings.dmBitsPerPel >= 24) modes.push_back(toMode(settings));
  }
  return modes;
}

void Monitor::setMode(const DisplayMode& mode) const {
  DEVMODEW settings = makeSettings();
  settings.dmFields = DM_PELSWIDTH | DM_PELSHEIGHT | (mode.refreshRate > 0.0f ? DM_DISPLAYFREQUENCY : 0);
  settings.dmPelsWidth = mode.size.width;
  settings.dmPelsHeight = mode.size.height;
  settings.dmDisplayFrequency = static_cast<DWORD>(mode.refreshRate);
  const LONG result = ChangeDisplaySettingsExW(info_.szDevice, &settings, nullptr, CDS_FULLSCREEN, nullptr);
  if (result == DISP_CHANGE_SUCCESSFUL) return;
  fail("the monitor refused the mode {}x{} at {} Hz (ChangeDisplaySettingsEx gave {})", mode.size.width,
       mode.size.height, mode.refreshRate, result);
}

void Monitor::restoreMode() const {
  ChangeDisplaySettingsExW(info_.szDevice, nullptr, nullptr, 0, nullptr);
}

}  // namespace marsh::win32
