#pragma once

#include <marshlight/core/event.h>
#include <marshlight/core/ref.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace marsh {

class FileSystem;
class Image;
class InputState;
class Logger;
class SceneManager;
class Timer;
class VideoDriver;

/// Names an event receiver of one device. Never 0, and never used twice.
using ReceiverId = std::uint64_t;

/// A resolution and a rate of a monitor.
struct DisplayMode {
  Size size{};
  /// In hertz, or 0 where it is unknown.
  float refreshRate = 0.0f;

  bool operator==(const DisplayMode&) const = default;
};

enum class CursorShape : std::uint8_t {
  Arrow,
  Text,
  Hand,
  Crosshair,
  Wait,
  Move,
  ResizeHorizontal,
  ResizeVertical,
  ResizeFalling,  ///< From the top left to the bottom right.
  ResizeRising,   ///< From the bottom left to the top right.
  NotAllowed,
};

/// The longest side of a cursor's image, in pixels.
inline constexpr int kMaxCursorSide = 256;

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
  /// The inside of the window in pixels. Unlike the driver's screen size, it stays while the window is minimised.
  [[nodiscard]] virtual Size getWindowSize() const = 0;
  /// The X11 `Window` or Win32 `HWND`, or 0 where there is neither.
  [[nodiscard]] virtual std::uintptr_t getNativeWindow() const = 0;

  /// These four ask the window manager. A later `run` sends `WindowStateChanged` if it agrees.
  virtual void minimizeWindow() = 0;
  virtual void maximizeWindow() = 0;
  /// A minimised window returns to the state that it had, and any other to `Normal`.
  virtual void restoreWindow() = 0;
  /// False returns to the state that the window had before.
  virtual void setFullscreen(bool fullscreen) = 0;
  [[nodiscard]] virtual WindowState getWindowState() const = 0;

  /// The modes of the window's monitor, the largest and fastest first. Empty where there is no monitor.
  [[nodiscard]] virtual std::vector<DisplayMode> getDisplayModes() = 0;
  /// The present mode of the window's monitor. Its size is empty where there is no monitor.
  [[nodiscard]] virtual DisplayMode getDisplayMode() = 0;
  /// The mode that the monitor has while the window is fullscreen; with none it keeps the desktop's. A rate of 0 means
  /// the fastest. Throws `Error` for a mode that `getDisplayModes` does not list.
  virtual void setFullscreenMode(std::optional<DisplayMode> mode) = 0;

  /// Pixels for each unit of a user interface: 1 at 96 dots an inch, 2 at 192. All else in this class is in pixels.
  [[nodiscard]] virtual float getScale() const = 0;
  /// The pixels that `units` covers: just those whose position `toUnits` puts inside it.
  [[nodiscard]] virtual Rect toPixels(Rect units) const = 0;
  [[nodiscard]] virtual glm::vec2 toUnits(glm::vec2 pixels) const = 0;

  /// Keys, mouse, touches and joysticks, for polling.
  [[nodiscard]] virtual const InputState& getInput() const = 0;

  /// Turns on `TextInput` and `TextComposition` events and the input method. They are off at first, so that an input
  /// method does not take a game's keys.
  virtual void startTextInput() = 0;
  virtual void stopTextInput() = 0;
  [[nodiscard]] virtual bool isTextInputActive() const = 0;
  /// Where the caret is, so that the input method can put its candidates beside it.
  virtual void setTextInputRect(Rect caret) = 0;

  /// While the window has the focus, hides and holds the pointer, and `MouseMoved` gives deltas with no edge to stop
  /// at.
  virtual void setRelativeMouseMode(bool relative) = 0;
  [[nodiscard]] virtual bool isRelativeMouseMode() const = 0;
  virtual void setCursorShape(CursorShape shape) = 0;
  /// Throws `Error` if a side is above `kMaxCursorSide`, or `hotspot`, the pixel that points, is outside the image.
  virtual void setCursorImage(const Image& image, glm::ivec2 hotspot) = 0;
  virtual void setCursorVisible(bool visible) = 0;
  [[nodiscard]] virtual bool isCursorVisible() const = 0;

  /// Valid UTF-8 with "\n" between lines. Empty if the clipboard holds no text.
  [[nodiscard]] virtual std::string getClipboardText() = 0;
  virtual void setClipboardText(std::string_view text) = 0;

  /// Receivers get each event in the order of their adding, and then the scene does, until one consumes it.
  /// A receiver that is added during an event starts with the next one.
  virtual ReceiverId addEventReceiver(EventReceiver receiver) = 0;
  /// Safe during an event, even from the receiver itself. False if there is no such receiver.
  virtual bool removeEventReceiver(ReceiverId id) = 0;
  /// Delivers `event` at once, as if the user had caused it, and returns whether it was consumed. The device fills
  /// in `repeat`, `clicks` and `delta`, and drops an event that changes nothing, such as the release of a key that is
  /// up. `Resized`, `WindowStateChanged` and `ScaleChanged` wait for the next `run`.
  virtual bool postEvent(const Event& event) = 0;

  [[nodiscard]] virtual VideoDriver& getVideoDriver() = 0;
  [[nodiscard]] virtual SceneManager& getSceneManager() = 0;
  [[nodiscard]] virtual FileSystem& getFileSystem() = 0;
  [[nodiscard]] virtual Timer& getTimer() = 0;
  [[nodiscard]] virtual Logger& getLogger() = 0;
};

}  // namespace marsh
