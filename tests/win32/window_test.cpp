// What the device conformance suite does not ask, since only Windows could get it wrong.
#include <gtest/gtest.h>
#include <marshlight/device/input_state.h>
#include <marshlight/factory/create_device.h>

#include "device/corner_picture.h"
#include "device/desktop.h"
#include "support/expect_error.h"

namespace marsh::test {
namespace {

constexpr Size kSize{320, 200};

TEST(Win32Window, ShowsThePictureAfterAutoHasTriedOtherDrivers) {
  const Desktop desktop;
  const auto device = createDevice({.size = kSize});
  EXPECT_TRUE(runUntil(*device, [&] {
    drawCorner(device->getVideoDriver());
    return desktop.capture() == makeCornerImage(kSize);
  }));
}

// The menu's loop would take the keys that follow.
TEST(Win32Window, AltAndF10OpenNoMenu) {
  const Desktop desktop;
  const auto device = createDevice({.driver = DriverType::Null, .size = kSize});
  desktop.act({"windowactivate", "--sync", "WINDOW"});
  ASSERT_TRUE(runUntil(*device, [&] { return device->getInput().hasFocus(); }));
  for (const char* key : {"Alt_L", "F10"}) {
    desktop.act({"key", key, "Escape"});
    EXPECT_TRUE(runUntil(*device, [&] { return device->getInput().wasKeyPressed(Key::Escape); })) << key;
  }
}

TEST(Win32Window, ANativeWindowMustBeOne) {
  EXPECT_TRUE(failsWith([] { createDevice({.nativeWindow = 0x7fff1234}); }, {"nativeWindow", "not a window"}));
}

}  // namespace
}  // namespace marsh::test
