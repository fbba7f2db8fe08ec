#include <marshlight/device/device_stub.h>
#include <marshlight/device/timer.h>
#include <marshlight/io/file_system.h>
#include <marshlight/scene/scene_manager.h>
#include <marshlight/video/video_driver.h>

#include <algorithm>
#include <chrono>
#include <optional>
#include <thread>
#include <utility>

#include "core/fail.h"
#include "core/job_pool.h"
#include "device/event_receivers.h"
#include "video/backend.h"

namespace marsh {
namespace {

Size checkedSize(const char* call, Size size) {
  if (size.isEmpty() || size.width > kMaxImageSide || size.height > kMaxImageSide) {
    fail("{}: the size is {}x{}, but each side must be from 1 to {}", call, size.width, size.height, kMaxImageSide);
  }
  return size;
}

/// Calls `wait(seconds)` until it returns true or the time is used up, in parts that no platform's clock overflows on.
template <class Wait>
bool waitInParts(const char* call, double seconds, const Wait& wait) {
  constexpr double kLongestPart = 86400.0;
  if (!(seconds >= 0.0)) fail("{}: cannot wait for {} seconds", call, seconds);
  do {
    if (wait(std::min(seconds, kLongestPart))) return true;
    seconds -= kLongestPart;
  } while (seconds > 0.0);
  return false;
}

}  // namespace

struct DeviceStub::State {
  explicit State(const CreationParameters& given)
      : parameters(given),
        windowSize(checkedSize("createDevice", given.size)),
        logger(given.logLevel, given.logSink),
        jobs(given.threads) {}

  [[nodiscard]] bool hasPendingSize() const { return windowSize != announcedSize; }

  CreationParameters parameters;
  Size windowSize;
  Size announcedSize = windowSize;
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

DeviceStub::DeviceStub(const CreationParameters& parameters) : state_(std::make_unique<State>(parameters)) {}

DeviceStub::~DeviceStub() = default;

void DeviceStub::start(BackendFactory factory) {
  State& state = *state_;
  try {
    state.announcedSize = state.windowSize;
    state.driver.emplace(factory(state.parameters, *this, state.jobs, state.logger), state.windowSize, state.jobs,
                         state.logger);
    state.scene.emplace(*state.driver, state.files, state.jobs, state.logger);
    state.running = true;
  } catch (...) {
    stop();
    throw;
  }
}

void DeviceStub::stop() {
  state_->running = false;
  state_->closed = true;
  state_->receivers.clear();
  state_->scene.reset();
  state_->driver.reset();
}

bool DeviceStub::run() {
  if (state_->closed) return false;
  // A receiver may drop the last reference.
  const Ref<Device> self(this);
  state_->timer.tick();
  pumpEvents();
  applyPendingSize();
  return !state_->closed;
}

void DeviceStub::applyPendingSize() {
  if (!state_->hasPendingSize()) return;
  state_->driver->resize(state_->windowSize);
  state_->announcedSize = state_->windowSize;
  postEvent({.type = EventType::Resized, .size = state_->windowSize});
}

void DeviceStub::closeDevice() {
  state_->closed = true;
}

void DeviceStub::yield() {
  std::this_thread::yield();
}

void DeviceStub::sleep(double seconds) {
  waitInParts("sleep", seconds, [](double part) {
    std::this_thread::sleep_for(std::chrono::duration<double>(part));
    return false;
  });
}

bool DeviceStub::waitForEvents(double timeoutSeconds) {
  return waitInParts("waitForEvents", timeoutSeconds, [this](double part) {
    return state_->closed || state_->hasPendingSize() || waitForPlatformEvents(part);
  });
}

bool DeviceStub::isHeadless() const {
  return state_->parameters.headless;
}

void DeviceStub::setWindowCaption(std::string_view caption) {
  if (caption == state_->parameters.caption) return;
  state_->parameters.caption = caption;
  applyCaption(state_->parameters.caption);
}

std::string DeviceStub::getWindowCaption() const {
  return state_->parameters.caption;
}

void DeviceStub::setWindowSize(Size size) {
  requestSize(checkedSize("setWindowSize", size));
}

void DeviceStub::notifyResized(Size size) {
  state_->windowSize = {std::clamp(size.width, 0, kMaxImageSide), std::clamp(size.height, 0, kMaxImageSide)};
}

ReceiverId DeviceStub::addEventReceiver(EventReceiver receiver) {
  return state_->receivers.add(std::move(receiver));
}

bool DeviceStub::removeEventReceiver(ReceiverId id) {
  return state_->receivers.remove(id);
}

bool DeviceStub::postEvent(const Event& event) {
  if (!state_->running) return false;
  const Ref<Device> self(this);
  if (state_->receivers.dispatch(event) || state_->scene->handleEvent(event)) return true;
  if (event.type == EventType::CloseRequested) closeDevice();
  return false;
}

VideoDriver& DeviceStub::getVideoDriver() {
  if (!state_->driver) fail("getVideoDriver: a port's constructor and destructor have no driver");
  return *state_->driver;
}

SceneManager& DeviceStub::getSceneManager() {
  if (!state_->scene) fail("getSceneManager: a port's constructor and destructor have no scene");
  return *state_->scene;
}

FileSystem& DeviceStub::getFileSystem() {
  return state_->files;
}

Timer& DeviceStub::getTimer() {
  return state_->timer;
}

Logger& DeviceStub::getLogger() {
  return state_->logger;
}

const CreationParameters& DeviceStub::getParameters() const {
  return state_->parameters;
}

}  // namespace marsh
