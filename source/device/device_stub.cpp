#include <marshlight/device/device_stub.h>

#include <algorithm>
#include <chrono>
#include <thread>
#include <utility>

#include "core/fail.h"
#include "device/device_state.h"
#include "video/backend.h"

namespace marsh {
namespace {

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

DeviceStub::DeviceStub(const CreationParameters& parameters) : state_(std::make_unique<State>(parameters)) {
  if (parameters.headless && parameters.nativeWindow) fail("createDevice: a headless device takes no nativeWindow");
}

DeviceStub::~DeviceStub() = default;

void DeviceStub::start(BackendFactory factory) {
  State& state = *state_;
  try {
    state.window = state.reported;
    state.driver.emplace(factory(state.parameters, *this, state.jobs, state.logger), state.window.getScreenSize(),
                         state.jobs, state.logger);
    state.scene.emplace(*state.driver, state.files, state.jobs, state.logger);
    state.running = true;
  } catch (...) {
    stop();
    throw;
  }
}

void DeviceStub::reveal() {
  if (!state_->ownsWindow()) return;
  showWindow();
  if (state_->parameters.fullscreen) setFullscreen(true);
}

void DeviceStub::stop() {
  state_->running = false;
  state_->closed = true;
  try {
    updateRelativeMouse();
    updateDisplayMode();
  } catch (const Error& error) {
    state_->logger.log(LogLevel::Warning, error.what());
  }
  state_->receivers.clear();
  state_->scene.reset();
  state_->driver.reset();
}

bool DeviceStub::run() {
  if (state_->closed) return false;
  // A receiver may drop the last reference.
  const Ref<Device> self(this);
  paceFrame();
  state_->timer.tick();
  pumpEvents();
  applyWindowChanges();
  updateRelativeMouse();
  state_->input.publishFrame();
  if (!state_->closed) getSceneManager().advance(state_->timer.getDeltaTime());
  return !state_->closed;
}

// The wait comes before the events are read, so that it adds nothing to their delay.
void DeviceStub::paceFrame() {
  State& state = *state_;
  const std::uint64_t frames = state.driver->getFrameCount();
  if (std::exchange(state.pacedFrames, frames) == frames || isHeadless()) return;
  const bool lacksVsync = state.parameters.vsync && state.driver->getType() == DriverType::Software;
  if (!lacksVsync && !state.driver->getScreenSize().isEmpty()) return;
  if (!state.refreshRate) state.refreshRate = queryDisplayMode().refreshRate;
  sleep(state.pacer.getWait(state.timer.getRealTime(), *state.refreshRate));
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
    return state_->closed || state_->window != state_->reported || waitForPlatformEvents(part);
  });
}

bool DeviceStub::waitForPlatformEvents(double timeoutSeconds) {
  constexpr double kNap = 0.01;
  sleep(std::min(timeoutSeconds, kNap));
  return true;
}

bool DeviceStub::isHeadless() const {
  return state_->parameters.headless;
}

std::unique_ptr<GlContext> DeviceStub::createGlContext() {
  fail("this device offers no OpenGL context");
}

ReceiverId DeviceStub::addEventReceiver(EventReceiver receiver) {
  return state_->receivers.add(std::move(receiver));
}

bool DeviceStub::removeEventReceiver(ReceiverId id) {
  return state_->receivers.remove(id);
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
