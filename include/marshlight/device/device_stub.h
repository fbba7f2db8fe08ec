#pragma once

#include <marshlight/device/creation_parameters.h>
#include <marshlight/device/device.h>
#include <marshlight/video/surface.h>

#include <memory>

namespace marsh {

class Backend;
class JobPool;

/// All of a device but its platform. A port derives from it, opens its window in its constructor and closes it in its
/// destructor, and overrides the hooks below and the services of `Surface`. `createPortDevice` makes it run.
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

  ReceiverId addEventReceiver(EventReceiver receiver) final;
  bool removeEventReceiver(ReceiverId id) final;
  bool postEvent(const Event& event) final;

  [[nodiscard]] VideoDriver& getVideoDriver() final;
  [[nodiscard]] SceneManager& getSceneManager() final;
  [[nodiscard]] FileSystem& getFileSystem() final;
  [[nodiscard]] Timer& getTimer() final;
  [[nodiscard]] Logger& getLogger() final;

 protected:
  /// Throws `Error` for a bad parameter, before the port opens anything.
  explicit DeviceStub(const CreationParameters& parameters);

  /// As they were at creation, but for the caption, which is the current one.
  [[nodiscard]] const CreationParameters& getParameters() const;
  /// Reports the window's size. `run` applies the last one and sends `EventType::Resized`, if it has changed.
  void notifyResized(Size size);

  /// Passes the events that are waiting to `postEvent` and `notifyResized`, and never blocks.
  virtual void pumpEvents() = 0;
  /// Sleeps until an event is waiting, or returns false after `timeoutSeconds`, which a millisecond `int` can hold.
  virtual bool waitForPlatformEvents(double timeoutSeconds) = 0;
  /// Called once the driver works, so that a failed start shows no window.
  virtual void showWindow() = 0;
  virtual void applyCaption(const std::string& caption) = 0;
  /// Asks the platform for a size, which is valid. Call `notifyResized` once it is granted.
  virtual void requestSize(Size size) = 0;

 private:
  template <class Port>
  friend class RunningDevice;
  struct State;
  using BackendFactory = std::unique_ptr<Backend> (*)(const CreationParameters&, Surface&, JobPool&, Logger&);

  /// Keeps a port abstract, so that it cannot be made without its driver.
  virtual void createWithCreatePortDevice() = 0;
  void start(BackendFactory factory);
  void stop();
  void applyPendingSize();

  std::unique_ptr<State> state_;
};

}  // namespace marsh
