#pragma once

#include <marshlight/core/event.h>
#include <marshlight/core/ref.h>

#include <cstdint>
#include <string>
#include <string_view>

namespace marsh {

class FileSystem;
class Logger;
class SceneManager;
class Timer;
class VideoDriver;

/// Names an event receiver of one device. Never 0, and never used twice.
using ReceiverId = std::uint64_t;

/// A running engine: a window or none, and all that draws into it. Make one with `createDevice`, and use it from one
/// thread. What its getters return lives as long as it does.
class Device : public RefCounted {
 public:
  /// Call before each frame: ticks the timer, delivers events and applies a new size. False once the device is closed.
  /// Throws `Error` if the window system fails.
  virtual bool run() = 0;
  /// Makes `run` return false from now on. The window stays, and can be drawn to, until the device is destroyed.
  virtual void closeDevice() = 0;

  /// Lets other threads run.
  virtual void yield() = 0;
  virtual void sleep(double seconds) = 0;
  /// Sleeps until `run` has something to do, and returns false if `timeoutSeconds` pass first. Delivers nothing itself.
  virtual bool waitForEvents(double timeoutSeconds) = 0;

  [[nodiscard]] virtual bool isHeadless() const = 0;
  /// `caption` is UTF-8.
  virtual void setWindowCaption(std::string_view caption) = 0;
  [[nodiscard]] virtual std::string getWindowCaption() const = 0;
  /// Asks for a new size, which a later `run` applies. A window manager may choose another.
  virtual void setWindowSize(Size size) = 0;

  /// Receivers get each event in the order of their adding, and then the scene does, until one consumes it.
  /// A receiver that is added during an event starts with the next one.
  virtual ReceiverId addEventReceiver(EventReceiver receiver) = 0;
  /// Safe during an event, even from the receiver itself. False if there is no such receiver.
  virtual bool removeEventReceiver(ReceiverId id) = 0;
  /// Delivers `event` at once, as if the user had caused it, and returns whether it was consumed.
  virtual bool postEvent(const Event& event) = 0;

  [[nodiscard]] virtual VideoDriver& getVideoDriver() = 0;
  [[nodiscard]] virtual SceneManager& getSceneManager() = 0;
  [[nodiscard]] virtual FileSystem& getFileSystem() = 0;
  [[nodiscard]] virtual Timer& getTimer() = 0;
  [[nodiscard]] virtual Logger& getLogger() = 0;
};

}  // namespace marsh
