#pragma once

#include <marshlight/device/device_stub.h>
#include <marshlight/device/timer.h>
#include <marshlight/io/file_system.h>
#include <marshlight/scene/scene_manager.h>
#include <marshlight/video/video_driver.h>

#include <optional>

#include "core/job_pool.h"
#include "device/event_receivers.h"
#include "device/frame_pacer.h"
#include "device/input_tracker.h"

namespace marsh {

/// Throws Error, naming `call`, for a size that no window may have.
Size checkedWindowSize(const char* call, Size size);

struct WindowStatus {
  Size size;
  WindowState state = WindowState::Normal;
  float scale = 1.0f;

  [[nodiscard]] Size getScreenSize() const { return state == WindowState::Minimized ? Size{} : size; }
  bool operator==(const WindowStatus&) const = default;
};

struct DeviceStub::State {
  explicit State(const CreationParameters& given)
      : parameters(given),
        reported{checkedWindowSize("createDevice", given.size)},
        logger(given.logLevel, given.logSink),
        jobs(given.threads) {}

  [[nodiscard]] bool ownsWindow() const { return parameters.nativeWindow == 0; }
  /// Hands `event` to the receivers and then the scene, and returns whether it was consumed.
  bool deliver(const Event& event) { return receivers.dispatch(event) || scene->handleEvent(event); }

  CreationParameters parameters;
  /// What the port last said, and what the program has been told.
  WindowStatus reported;
  WindowStatus window = reported;
  WindowState beforeMinimized = WindowState::Normal;
  WindowState beforeFullscreen = WindowState::Normal;
  /// What was last asked for or granted, whichever is newer.
  WindowState expectedState = WindowState::Normal;
  std::optional<DisplayMode> fullscreenMode;
  std::optional<DisplayMode> appliedMode;

  FramePacer pacer;
  std::uint64_t pacedFrames = 0;
  std::optional<float> refreshRate;

  InputTracker input;
  Rect caret;
  bool wantsRelativeMouse = false;
  CursorLook cursor;
  std::string clipboard;

  bool closed = false;
  Logger logger;
  JobPool jobs;
  FileSystem files;
  Timer timer;
  std::optional<VideoDriver> driver;
  std::optional<SceneManager> scene;
  EventReceivers receivers;
  /// False while the device is being built or destroyed.
  bool running = false;
};

}  // namespace marsh
