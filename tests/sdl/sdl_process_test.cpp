// How the device treats the one SDL that a process has.
#include <SDL.h>
#include <gtest/gtest.h>

#include <csignal>

#include "device/corner_picture.h"
#include "device/scoped_variable.h"
#include "recorded_device.h"
#include "support/expect_error.h"

namespace marsh {
namespace {

TEST(SdlProcess, AHeadlessDeviceLeavesSdlAlone) {
  const auto device = createDevice({.driver = DriverType::Software, .headless = true});
  EXPECT_TRUE(device->run());
  EXPECT_EQ(SDL_WasInit(0), 0U);
}

TEST(SdlProcess, KeepsSignalsAndTheScreenSaverAndEndsWithTheLastDevice) {
  const test::Desktop desktop;
  {
    const test::RecordedDevice window;
    window.device->run();
    EXPECT_TRUE(SDL_IsScreenSaverEnabled());
    for (const int number : {SIGINT, SIGTERM}) EXPECT_EQ(std::signal(number, SIG_DFL), SIG_DFL);
  }
  EXPECT_EQ(SDL_WasInit(0), 0U);
}

TEST(SdlProcess, WithNoDisplayNamesTheCause) {
  const test::ScopedVariable wayland("WAYLAND_DISPLAY", nullptr);
  test::Desktop desktop;
  desktop.stopServer();
  EXPECT_TRUE(test::failsWith([] { createDevice(); }, {"accepts a connection at DISPLAY=:", "headless"}));
  const test::ScopedVariable display("DISPLAY", nullptr);
  EXPECT_TRUE(test::failsWith([] { createDevice(); }, {"DISPLAY is not set", "WAYLAND_DISPLAY is not set"}));
  EXPECT_EQ(SDL_WasInit(0), 0U);
}

TEST(SdlProcess, OnABareServerOpenGLSaysWhyAndAutoStillDraws) {
  const test::Desktop desktop(24, {"-extension", "GLX", "-extension", "MIT-SHM"});
  EXPECT_TRUE(test::failsWith([] { createDevice({.driver = DriverType::OpenGL}); }, {"opengl", "GLX"}));
  const auto device = createDevice({.size = {60, 40}});
  test::drawCorner(device->getVideoDriver());
  EXPECT_TRUE(test::eventually([&] { return desktop.capture() == test::makeCornerImage({60, 40}); }));
}

TEST(SdlProcess, AHostThatRunsSdlItselfKeepsItsEvents) {
  const test::Desktop desktop;
  ASSERT_EQ(SDL_InitSubSystem(SDL_INIT_VIDEO), 0);
  {
    const auto host = createDevice({.driver = DriverType::Null, .size = {60, 40}});
    const auto guest = createDevice({.driver = DriverType::Software, .nativeWindow = host->getNativeWindow()});
    desktop.act({"key", "a"});
    EXPECT_TRUE(test::runUntil(*guest, [] { return SDL_HasEvent(SDL_KEYUP); }));
    test::drawCorner(guest->getVideoDriver());
    EXPECT_TRUE(desktop.capture() == test::makeCornerImage({60, 40}));
  }
  EXPECT_NE(SDL_WasInit(SDL_INIT_VIDEO), 0U);
  SDL_QuitSubSystem(SDL_INIT_VIDEO);
}

}  // namespace
}  // namespace marsh
