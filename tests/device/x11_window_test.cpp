#include <gtest/gtest.h>
#include <marshlight/factory/create_device.h>
#include <sched.h>

#include <algorithm>
#include <filesystem>
#include <string>

#include "corner_picture.h"
#include "desktop.h"
#include "support/build_folder.h"
#include "support/expect_error.h"

namespace marsh {
namespace {

using test::Desktop;
using test::eventually;
using test::runUntil;

constexpr Size kSize{122, 90};

/// Draws one frame alone, as an idle viewer would.
bool showsAFrame(Device& device, const Desktop& desktop, Color background = test::kBackground) {
  test::drawCorner(device.getVideoDriver(), background);
  const Image expected = test::makeCornerImage(device.getVideoDriver().getScreenSize(), background);
  return eventually([&] { return desktop.capture() == expected; });
}

bool growsTo(Device& device, Size size) {
  return runUntil(device, [&] { return device.getVideoDriver().getScreenSize() == size; });
}

struct X11Drawing : testing::TestWithParam<DriverType> {
  static Ref<Device> open() { return createDevice({.driver = GetParam(), .size = kSize}); }
};

INSTANTIATE_TEST_SUITE_P(Drivers, X11Drawing,
                         testing::Values(DriverType::Software, DriverType::OpenGL, DriverType::Vulkan,
                                         DriverType::Auto),
                         [](const auto& test) { return std::string(toString(test.param)); });

TEST_P(X11Drawing, ShowsEachFrameRightWayUpAtEverySizeWithNoNoise) {
  const Desktop desktop;
  testing::internal::CaptureStderr();
  const auto device = open();
  EXPECT_TRUE(showsAFrame(*device, desktop));
  EXPECT_TRUE(showsAFrame(*device, desktop, {1, 2, 3}));
  desktop.act({"windowsize", "WINDOW", "300", "200"});
  EXPECT_TRUE(growsTo(*device, {300, 200}));
  EXPECT_TRUE(showsAFrame(*device, desktop));
  device->setWindowSize({34, 260});
  EXPECT_TRUE(growsTo(*device, {34, 260}));
  EXPECT_TRUE(showsAFrame(*device, desktop));
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
}

TEST_P(X11Drawing, WorksOnASixteenBitScreen) {
  const Desktop desktop(16);
  if (GetParam() == DriverType::Vulkan && test::failsWith(open, {"vulkan", "no sRGB format"})) {
    GTEST_SKIP() << "this Vulkan driver has no format for a 16-bit screen, and the engine says so";
  }
  EXPECT_TRUE(showsAFrame(*open(), desktop, {0, 255, 255}));
}

TEST_P(X11Drawing, SharesAThreadWithOtherDevices) {
  const Desktop desktop;
  const auto device = open();
  {
    const auto headless = createDevice({.driver = DriverType::OpenGL, .size = kSize, .headless = true});
    for (const Color color : {Color{9, 8, 7}, Color{200, 100, 0}}) {
      EXPECT_TRUE(showsAFrame(*device, desktop, color));
      test::drawCorner(headless->getVideoDriver());
      EXPECT_TRUE(headless->getVideoDriver().readPixels() == test::makeCornerImage(kSize));
    }
    test::drawCorner(open()->getVideoDriver());
  }
  EXPECT_TRUE(showsAFrame(*device, desktop));
  EXPECT_TRUE(device->run());
}

TEST_P(X11Drawing, ClosesWhenAnotherProgramDestroysTheWindow) {
  const Desktop desktop;
  const auto device = open();
  EXPECT_TRUE(showsAFrame(*device, desktop));
  desktop.act({"windowclose", "WINDOW"});
  EXPECT_TRUE(eventually([&] { return !desktop.hasWindow(); }));
  testing::internal::CaptureStderr();
  test::drawCorner(device->getVideoDriver());
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
  EXPECT_TRUE(device->waitForEvents(60.0));
  EXPECT_FALSE(device->run());
}

TEST_P(X11Drawing, LosingTheServerIsAnError) {
  Desktop desktop;
  const auto device = open();
  EXPECT_TRUE(showsAFrame(*device, desktop));
  desktop.stopServer();
  test::drawCorner(device->getVideoDriver());
  EXPECT_TRUE(device->waitForEvents(60.0));
  EXPECT_TRUE(test::failsWith([&] { device->run(); }, {"X server", "lost"}));
}

/// Draws on the software driver, and returns what the device logged.
std::string presentAndLog(const Desktop& desktop) {
  std::string log;
  const auto device = createDevice({.driver = DriverType::Software,
                                    .size = kSize,
                                    .logLevel = LogLevel::Info,
                                    .logSink = [&](LogLevel, std::string_view text) { log += text; }});
  EXPECT_TRUE(showsAFrame(*device, desktop));
  EXPECT_TRUE(device->run());
  return log;
}

TEST(X11Presenting, UsesSharedMemoryOnlyWhereTheServerHasIt) {
  EXPECT_EQ(presentAndLog(Desktop()).find("without shared memory"), std::string::npos);
  EXPECT_NE(presentAndLog(Desktop(24, {"-extension", "MIT-SHM"})).find("lacks MIT-SHM"), std::string::npos);
}

TEST(X11Presenting, WorksWhereTheServerCannotReachOurMemory) {
  const Desktop desktop;
  if (unshare(CLONE_NEWIPC) != 0) GTEST_SKIP() << "this user may not make an IPC namespace";
  EXPECT_NE(presentAndLog(desktop).find("cannot reach"), std::string::npos);
}

TEST(X11Window, WithoutGlxAutoStillDrawsAndOpenGLSaysWhy) {
  const Desktop desktop(24, {"-extension", "GLX"});
  EXPECT_TRUE(test::failsWith([] { createDevice({.driver = DriverType::OpenGL}); }, {"opengl", "lacks GLX"}));
  const DriverStatus status = probeDrivers({}).front();
  EXPECT_FALSE(status.available);
  EXPECT_NE(status.description.find("lacks GLX"), std::string::npos);
  EXPECT_TRUE(showsAFrame(*createDevice({.size = kSize}), desktop));
  EXPECT_TRUE(eventually([&] { return !desktop.hasWindow(); }));
}

TEST(X11Window, SleepsUntilItNeedsAFrame) {
  const Desktop desktop;
  const auto device = createDevice({.driver = DriverType::Software, .size = kSize});
  device->run();
  EXPECT_TRUE(showsAFrame(*device, desktop));
  EXPECT_FALSE(device->waitForEvents(0.01));

  bool exposed = false;
  device->addEventReceiver([&](const Event& event) { return exposed |= event.type == EventType::Exposed; });
  desktop.act({"windowunmap", "--sync", "WINDOW", "windowmap", "--sync", "WINDOW"});
  EXPECT_TRUE(device->waitForEvents(60.0));
  EXPECT_FALSE(exposed);
  EXPECT_TRUE(runUntil(*device, [&] { return exposed; }));
}

TEST(X11Window, OnlyItsProgramResizesAFixedWindow) {
  Desktop desktop;
  desktop.startWindowManager();
  const auto device = createDevice({.driver = DriverType::Null, .size = kSize, .resizable = false});
  desktop.waitForWindow();
  // The window manager works in order, so the close request proves that it has seen the resize.
  bool requested = false;
  device->addEventReceiver([&](const Event& event) { return requested |= event.type == EventType::CloseRequested; });
  desktop.act({"windowsize", "WINDOW", "300", "200"});
  desktop.clickClose();
  EXPECT_TRUE(runUntil(*device, [&] { return requested; }));
  EXPECT_EQ(device->getVideoDriver().getScreenSize(), kSize);
  device->setWindowSize({200, 100});
  EXPECT_TRUE(growsTo(*device, {200, 100}));
}

TEST(FirstProgram, ShowsTheFoxAndEndsWhenItIsClosed) {
  const std::string folder = MARSHLIGHT_SAMPLES "/models";
  if (!std::filesystem::exists(folder + "/Fox.glb")) GTEST_SKIP() << folder << "/Fox.glb is absent";
  Desktop desktop(24, {"-screen", "0", "1400x900x24"});
  desktop.startWindowManager();
  test::Process program({"env", "-C", folder, test::inBuildFolder("bin/tests/first_program")});
  desktop.waitForWindow();
  EXPECT_TRUE(eventually([&] {
    const Image image = desktop.capture();
    const auto isFur = [](Color color) { return color.r > color.b + 60; };
    return image.getPixel(0, 0) == kDefaultBackground && std::ranges::count_if(image.getPixels(), isFur) > 10000;
  }));
  desktop.clickClose();
  EXPECT_EQ(program.wait(), 0);
}

}  // namespace
}  // namespace marsh
