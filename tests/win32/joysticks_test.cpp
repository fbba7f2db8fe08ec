#include "win32/joysticks.h"

#include <dbt.h>
#include <gtest/gtest.h>
#include <marshlight/device/input_state.h>
#include <marshlight/factory/create_device.h>

namespace marsh::win32 {
namespace {

/// Plugged in while `hardware` has a value.
class FakeStick final : public Controller {
 public:
  explicit FakeStick(const std::optional<Controls>& hardware) : hardware_(hardware) {
    name = identity = "Stick";
    layout = {.axes = 2, .buttons = 3, .hats = 1};
  }

  bool read(Controls& controls) override {
    if (hardware_) controls = *hardware_;
    return hardware_.has_value();
  }

 private:
  const std::optional<Controls>& hardware_;
};

TEST(Win32Joysticks, ComeAndGoWithWindowsNotices) {
  const auto device = createDevice({.driver = DriverType::Null, .headless = true});
  std::optional<Controls> hardware;
  HWND listener = nullptr;
  int searches = 0;
  EventQueue events;
  Joysticks joysticks(events, [&](HWND window) {
    listener = window;
    ++searches;
    Controllers found;
    if (hardware) found.push_back(std::make_unique<FakeStick>(hardware));
    return found;
  });
  const auto poll = [&] {
    joysticks.poll();
    events.postTo(*device);
    return device->getInput().getJoysticks();
  };
  const auto notify = [&] { SendMessageW(listener, WM_DEVICECHANGE, DBT_DEVNODES_CHANGED, 0); };
  EXPECT_TRUE(poll().empty());

  hardware.emplace();
  notify();
  ASSERT_EQ(poll().size(), 1U);
  hardware->axes[1] = -0.5f;
  hardware->buttons[2] = true;
  hardware->hats[0] = {1, -1};
  const Joystick stick = poll()[0];
  EXPECT_EQ(stick.getName(), "Stick");
  EXPECT_EQ(stick.getAxis(1), -0.5f);
  EXPECT_TRUE(stick.isButtonDown(2));
  EXPECT_TRUE(stick.getHat(0) == glm::ivec2(1, -1));
  EXPECT_EQ(searches, 2);

  notify();
  EXPECT_EQ(poll().size(), 1U);
  hardware.reset();
  EXPECT_TRUE(poll().empty());
  hardware.emplace();
  notify();
  ASSERT_EQ(poll().size(), 1U);
  EXPECT_NE(poll()[0].getId(), stick.getId());
}

}  // namespace
}  // namespace marsh::win32
