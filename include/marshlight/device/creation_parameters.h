#pragma once

#include <marshlight/core/geometry.h>
#include <marshlight/core/logger.h>
#include <marshlight/video/driver_type.h>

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
  /// Whether a GPU driver waits for the monitor before it shows a frame.
  bool vsync = true;
  /// The threads that draw and load, the caller's included; 0 means one for each core.
  int threads = 0;
  /// The software driver's instruction set.
  SimdLevel simd = SimdLevel::Best;
  LogLevel logLevel = LogLevel::Warning;
  /// Empty for standard error.
  LogSink logSink{};
};

}  // namespace marsh
