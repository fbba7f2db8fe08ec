#pragma once

#include <gtest/gtest.h>
#include <marshlight/device/input_state.h>
#include <marshlight/factory/create_device.h>

#include "remote_desktop.h"

namespace marsh::test {

inline constexpr Size kWindowSize{240, 160};

/// A device's window on the shared desktop. Whenever a test waits, the device runs and its events are kept.
class WindowFixture : public testing::Test {
 public:
  WindowFixture();

  /// Opens `device` under a caption that no other test has, and waits until it has the focus.
  void open(CreationParameters parameters = {.driver = DriverType::Null, .size = kWindowSize});
  bool runUntil(const std::function<bool()>& condition);
  /// The kept events of one type.
  [[nodiscard]] std::vector<Event> eventsOf(EventType type) const;
  /// Waits for the `count`th event of a type and returns it. Throws if it does not come.
  Event await(EventType type, std::size_t count = 1);
  /// Forgets the kept events, runs xdotool, and waits.
  Event perform(const Words& arguments, EventType type, std::size_t count = 1);
  /// Moves the pointer and waits until the device has seen it there.
  void pointAt(int x, int y);
  /// Waits until both the device and the window manager have the state.
  bool reaches(WindowState state);
  [[nodiscard]] const InputState& getInput() const { return device->getInput(); }

  std::vector<Event> events;
  /// Called after each `Device::run`.
  std::function<void()> onFrame = [] {};
  Ref<Device> device;
  RemoteDesktop desktop;

 private:
  void runFrame() const;
};

}  // namespace marsh::test
