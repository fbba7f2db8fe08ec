#pragma once

#include <marshlight/core/geometry.h>
#include <marshlight/core/logger.h>
#include <marshlight/video/driver_type.h>

#include <cstdint>
#include <string>

namespace marsh {

/// What `createDevice` makes.
struct CreationParameters {
  /// A driver that is named here is never replaced by another.
  DriverType driver = DriverType::Auto;
  /// The inside of the window in pixels, each side from 1 to `kMaxImageSide`.
  Size size{1280, 720};
  /// Draws into memory, with no window and no display.
  bool headless = false;
  /// The window's title, in UTF-8.
  std::string caption = "Marshlight";
  /// Whether the user may resize the window.
  bool resizable = true;
  /// Holds frames to the monitor's rate: a GPU driver waits for the monitor, and `run` paces the software driver.
  bool vsync = true;
  /// Starts by filling the monitor. `size` is then for when the window leaves fullscreen.
  bool fullscreen = false;
  /// A window of the host application's to draw into: an X11 `Window` or a Win32 `HWND`. The host keeps its events,
  /// title, state and cursor, passes input to `Device::postEvent`, and destroys the window after the device.
  /// The size is the window's own. 0 makes the device open a window.
  std::uintptr_t nativeWindow = 0;
  /// The threads that draw and load, the caller's included; 0 means one for each core.
  int threads = 0;
  /// The software driver's instruction set.
  SimdLevel simd = SimdLevel::Best;
  LogLevel logLevel = LogLevel::Warning;
  /// Empty for standard error.
  LogSink logSink{};
};

}  // namespace marsh
