#pragma once

#include <marshlight/assets/image.h>
#include <marshlight/device/creation_parameters.h>
#include <marshlight/device/device.h>
#include <marshlight/video/surface.h>

#include <memory>

namespace marsh {

class Backend;
class JobPool;

/// How the pointer looks over the window.
struct CursorLook {
  bool visible = true;
  CursorShape shape = CursorShape::Arrow;
  /// Takes the place of `shape` unless it is empty. Its alpha is straight.
  Image image{};
  glm::ivec2 hotspot{0};
};

/// All of a device but its platform. A port derives from it, opens its window in its constructor and closes it in its
/// destructor, and overrides the hooks below and the services of `Surface`. `createPortDevice` makes it run.
///
/// A port only translates. The stub keeps the polled state, flags repeats, counts clicks, works out deltas, releases
/// what is held when the focus or a joystick goes, drops what changes nothing, cleans text, and paces frames.
///
/// Given `CreationParameters::nativeWindow`, a port draws into that window, reports its size and scale, and posts no
/// keyboard, mouse or focus events. The stub then calls none of the hooks that change the window or the pointer.
class DeviceStub : public Device, public Surface {
 public:
  ~DeviceStub() override;

  bool run() final;
  void closeDevice() final;
  void yield() final;
  void sleep(double seconds) final;
  bool waitForEvents(double timeoutSeconds) final;

  [[nodiscard]] bool isHeadless() const final;
  void setWindowCaption(std::string_view caption) final;
  [[nodiscard]] std::string getWindowCaption() const final;
  void setWindowSize(Size size) final;
  [[nodiscard]] Size getWindowSize() const final;
  /// A port that opens an X11 or Win32 window overrides this.
  [[nodiscard]] std::uintptr_t getNativeWindow() const override;

  void minimizeWindow() final;
  void maximizeWindow() final;
  void restoreWindow() final;
  void setFullscreen(bool fullscreen) final;
  [[nodiscard]] WindowState getWindowState() const final;

  [[nodiscard]] std::vector<DisplayMode> getDisplayModes() final;
  [[nodiscard]] DisplayMode getDisplayMode() final;
  void setFullscreenMode(std::optional<DisplayMode> mode) final;

  [[nodiscard]] float getScale() const final;
  [[nodiscard]] Rect toPixels(Rect units) const final;
  [[nodiscard]] glm::vec2 toUnits(glm::vec2 pixels) const final;

  [[nodiscard]] const InputState& getInput() const final;
  void startTextInput() final;
  void stopTextInput() final;
  [[nodiscard]] bool isTextInputActive() const final;
  void setTextInputRect(Rect caret) final;

  void setRelativeMouseMode(bool relative) final;
  [[nodiscard]] bool isRelativeMouseMode() const final;
  void setCursorShape(CursorShape shape) final;
  void setCursorImage(const Image& image, glm::ivec2 hotspot) final;
  void setCursorVisible(bool visible) final;
  [[nodiscard]] bool isCursorVisible() const final;

  [[nodiscard]] std::string getClipboardText() final;
  void setClipboardText(std::string_view text) final;

  ReceiverId addEventReceiver(EventReceiver receiver) final;
  bool removeEventReceiver(ReceiverId id) final;
  bool postEvent(const Event& event) final;

  [[nodiscard]] VideoDriver& getVideoDriver() final;
  [[nodiscard]] SceneManager& getSceneManager() final;
  [[nodiscard]] FileSystem& getFileSystem() final;
  [[nodiscard]] Timer& getTimer() final;
  [[nodiscard]] Logger& getLogger() final;

  /// Throws `Error`, for a port that has no OpenGL.
  std::unique_ptr<GlContext> createGlContext() override;

 protected:
  /// Throws `Error` for a bad parameter, before the port opens anything.
  explicit DeviceStub(const CreationParameters& parameters);

  /// As they were at creation, but for the caption, which is the current one.
  [[nodiscard]] const CreationParameters& getParameters() const;
  /// These three report what the window is now, from the constructor on and as often as is handy. `run` applies the
  /// last values and sends an event for each that has changed.
  void notifyResized(Size size);
  void notifyWindowState(WindowState state);
  void notifyScale(float scale);

  /// Passes the events that are waiting to `postEvent`, and never blocks. Events that are posted from the constructor
  /// are lost, so the first call announces the joysticks that are plugged in already.
  virtual void pumpEvents() = 0;

  // The other hooks are optional. Unless a comment says more, the default does nothing.

  /// Sleeps until an event is waiting, or returns false after `timeoutSeconds`, which a millisecond `int` can hold.
  /// The default naps and returns true.
  virtual bool waitForPlatformEvents(double timeoutSeconds);
  /// Called once the driver works, so that a failed start shows no window.
  virtual void showWindow() {}
  virtual void applyCaption(const std::string& /*caption*/) {}
  /// Asks the platform for a size, which is valid. Call `notifyResized` once it is granted.
  virtual void requestSize(Size /*size*/) {}
  /// Asks the platform for a state, from any other. Call `notifyWindowState` once it is granted.
  virtual void requestWindowState(WindowState /*state*/) {}

  /// The present mode of the window's monitor.
  virtual DisplayMode queryDisplayMode() { return {}; }
  /// All modes of that monitor, in any order and with any repeats.
  virtual std::vector<DisplayMode> queryDisplayModes() { return {}; }
  /// Gives the monitor a listed mode, and keeps the window, which is fullscreen, filling it. With none, puts back the
  /// desktop's mode: the stub calls that when the window leaves fullscreen and before the port's destructor.
  virtual void applyDisplayMode(const std::optional<DisplayMode>& /*mode*/) {}

  /// Turns the input method on or off, or moves its caret. The stub drops text events while it is off.
  virtual void applyTextInput(bool /*active*/, Rect /*caret*/) {}
  /// Holds or frees the pointer; the stub hides it, and frees it while the focus is away. While it is held, post
  /// `MouseMoved` with `delta` alone. Returns whether it is held now; if not, the stub asks again at each `run`.
  virtual bool applyRelativeMouse(bool /*relative*/) { return false; }
  virtual void applyCursor(const CursorLook& /*cursor*/) {}
  /// UTF-8. The stub repairs what is read and turns "\r\n" into "\n". The defaults keep the text within the device.
  virtual std::string readClipboard();
  virtual void writeClipboard(const std::string& text);

 private:
  template <class Port>
  friend class RunningDevice;
  struct State;
  using BackendFactory = std::unique_ptr<Backend> (*)(const CreationParameters&, Surface&, JobPool&, Logger&);

  /// Keeps a port abstract, so that it cannot be made without its driver.
  virtual void createWithCreatePortDevice() = 0;
  void start(BackendFactory factory);
  void reveal();
  void stop();
  void paceFrame();
  void changeWindowState(WindowState state);
  void applyWindowChanges();
  void updateDisplayMode();
  void updateTextInput();
  void updateRelativeMouse();
  void updateCursor();

  std::unique_ptr<State> state_;
};

}  // namespace marsh
