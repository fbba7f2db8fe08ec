#include <algorithm>

#include "device/corner_picture.h"
#include "window_fixture.h"

namespace marsh {
namespace {

using enum EventType;
using test::kWindowSize;

constexpr Size kScreenSize{1024, 768};

struct Window : test::WindowFixture {
  bool growsTo(Size size) {
    return runUntil(
        [&] { return device->getVideoDriver().getScreenSize() == size && desktop.capture().getSize() == size; });
  }
  bool screenBecomes(Size size) {
    return runUntil([&] { return desktop.askPair({"get_screen_size"}) == glm::ivec2(size.width, size.height); });
  }
};

TEST_F(Window, HasItsCaptionInUtf8) {
  open();
  device->setWindowCaption("Błotnik 鬼火 100%s");
  EXPECT_NO_THROW(desktop.ask({"watch", "Błotnik 鬼火 100%s"}));
}

TEST_F(Window, TheCloseButtonClosesItUnlessVetoed) {
  open();
  const ReceiverId veto = device->addEventReceiver([](const Event&) { return true; });
  desktop.ask({"close"});
  await(CloseRequested);
  EXPECT_TRUE(device->run());
  device->removeEventReceiver(veto);
  desktop.ask({"close"});
  await(CloseRequested, 2);
  EXPECT_FALSE(device->run());
}

TEST_F(Window, IsResizedByTheUserAndByTheProgram) {
  open();
  EXPECT_EQ(perform({"windowsize", "WINDOW", "300", "200"}, Resized).size, (Size{300, 200}));
  device->setWindowSize({220, 260});
  EXPECT_TRUE(growsTo({220, 260}));
  EXPECT_EQ(device->getWindowSize(), (Size{220, 260}));
}

TEST_F(Window, FollowsTheUsersMaximiseMinimiseAndRestore) {
  open();
  desktop.ask({"set_maximized", "1"});
  EXPECT_EQ(await(WindowStateChanged).state, WindowState::Maximized);
  EXPECT_TRUE(runUntil([&] { return device->getWindowSize().width > 1000; }));
  desktop.ask({"set_maximized", "0"});
  EXPECT_TRUE(reaches(WindowState::Normal));
  EXPECT_TRUE(growsTo(kWindowSize));
  EXPECT_EQ(perform({"windowminimize", "WINDOW"}, WindowStateChanged).state, WindowState::Minimized);
  desktop.ask({"activate"});
  EXPECT_TRUE(reaches(WindowState::Normal));
}

TEST_F(Window, ReturnsToTheStateThatItHad) {
  open();
  device->maximizeWindow();
  ASSERT_TRUE(reaches(WindowState::Maximized));
  device->minimizeWindow();
  ASSERT_TRUE(reaches(WindowState::Minimized));
  device->restoreWindow();
  ASSERT_TRUE(reaches(WindowState::Maximized));
  device->setFullscreen(true);
  ASSERT_TRUE(reaches(WindowState::Fullscreen));
  device->setFullscreen(false);
  ASSERT_TRUE(reaches(WindowState::Maximized));
  device->restoreWindow();
  ASSERT_TRUE(reaches(WindowState::Normal));
  EXPECT_TRUE(growsTo(kWindowSize)) << device->getWindowSize().width << "x" << device->getWindowSize().height;
}

TEST_F(Window, OfFixedSizeStartsFullscreenAndLeavesItAtItsOwnSize) {
  open({.driver = DriverType::Null, .size = kWindowSize, .resizable = false, .fullscreen = true});
  ASSERT_TRUE(reaches(WindowState::Fullscreen));
  EXPECT_TRUE(growsTo(kScreenSize));
  device->setFullscreen(false);
  ASSERT_TRUE(reaches(WindowState::Normal));
  EXPECT_TRUE(growsTo(kWindowSize));
}

TEST_F(Window, HasItsDisplayModeOnlyWhileItIsFullscreen) {
  constexpr Size kSmall{640, 480};
  open();
  EXPECT_EQ(device->getDisplayMode().size, kScreenSize);
  const std::vector<DisplayMode> modes = device->getDisplayModes();
  const auto small = std::ranges::find(modes, kSmall, &DisplayMode::size);
  ASSERT_NE(small, modes.end());
  EXPECT_EQ(modes.front().size, kScreenSize);
  EXPECT_NEAR(small->refreshRate, 60.0f, 0.5f);
  device->setFullscreenMode(*small);
  EXPECT_EQ(device->getDisplayMode().size, kScreenSize);

  device->setFullscreen(true);
  ASSERT_TRUE(screenBecomes(kSmall));
  EXPECT_TRUE(growsTo(kSmall));
  EXPECT_EQ(device->getDisplayMode().size, kSmall);
  device->setFullscreen(false);
  ASSERT_TRUE(screenBecomes(kScreenSize));
  EXPECT_TRUE(growsTo(kWindowSize));

  device->setFullscreen(true);
  ASSERT_TRUE(screenBecomes(kSmall));
  device = nullptr;
  EXPECT_TRUE(screenBecomes(kScreenSize));
}

TEST_F(Window, WakesForInput) {
  open();
  test::RemoteDesktop([] {}).act({"key", "a"});
  EXPECT_TRUE(device->waitForEvents(60.0));
  EXPECT_EQ(await(KeyDown).key, Key::A);
}

struct Drawing : Window, testing::WithParamInterface<DriverType> {
  /// Draws until the window has the picture. The null driver has only to count the frame's triangles.
  bool shows(Device& drawer, Size size, Color background) {
    VideoDriver& driver = drawer.getVideoDriver();
    const Image expected = test::makeCornerImage(size, background);
    return runUntil([&] {
      test::drawCorner(driver, background);
      return driver.getScreenSize() == size && driver.getStatistics().triangles == 2 &&
             (GetParam() == DriverType::Null || desktop.capture() == expected);
    });
  }
};

INSTANTIATE_TEST_SUITE_P(Drivers, Drawing,
                         testing::Values(DriverType::Software, DriverType::OpenGL, DriverType::Vulkan,
                                         DriverType::Null),
                         [](const auto& test) { return std::string(toString(test.param)); });

TEST_P(Drawing, ReachesTheWindowAfterResizeMinimiseAndFullscreen) {
  open({.driver = GetParam(), .size = kWindowSize});
  VideoDriver& driver = device->getVideoDriver();
  ASSERT_TRUE(shows(*device, kWindowSize, {1, 2, 3}));
  desktop.act({"windowsize", "WINDOW", "300", "200"});
  ASSERT_TRUE(shows(*device, {300, 200}, {40, 50, 60}));

  desktop.act({"windowminimize", "WINDOW"});
  ASSERT_TRUE(reaches(WindowState::Minimized));
  for (int frame = 0; frame < 3; ++frame) {
    EXPECT_TRUE(device->run());
    test::drawCorner(driver);
    EXPECT_EQ(driver.getStatistics().drawCalls, 0U);
  }
  desktop.ask({"activate"});
  ASSERT_TRUE(shows(*device, {300, 200}, {0, 200, 100}));
  device->setFullscreen(true);
  EXPECT_TRUE(shows(*device, kScreenSize, {90, 0, 250}));
}

// Under the sanitizers, this also shows that a window, its context and its swapchain leak nothing.
TEST_P(Drawing, WorksInOneWindowAfterAnother) {
  for (std::uint8_t cycle = 0; cycle < 5; ++cycle) {
    device = nullptr;
    desktop.ask({"reset"});
    open({.driver = GetParam(), .size = kWindowSize});
    ASSERT_TRUE(shows(*device, kWindowSize, {cycle, 2, 3}));
  }
}

// A second device stands in for the host application: it owns the window and reads its events.
TEST_P(Drawing, GoesIntoAHostsWindowWhichStaysTheHosts) {
  open();
  const std::string caption = device->getWindowCaption();
  ASSERT_NE(device->getNativeWindow(), 0U);
  auto guest = createDevice({.driver = GetParam(), .caption = "guest", .nativeWindow = device->getNativeWindow()});
  guest->setWindowCaption("still the guest");
  guest->setWindowSize({50, 50});
  EXPECT_EQ(guest->getWindowSize(), kWindowSize);
  onFrame = [&] { EXPECT_TRUE(guest->run()); };
  ASSERT_TRUE(shows(*guest, kWindowSize, {1, 2, 3}));
  EXPECT_EQ(perform({"windowsize", "WINDOW", "300", "200"}, Resized).size, (Size{300, 200}));
  ASSERT_TRUE(shows(*guest, {300, 200}, {40, 50, 60}));

  pointAt(30, 20);
  const Event press = perform({"click", "1", "keydown", "w"}, KeyDown);
  EXPECT_EQ(await(MouseUp).position, glm::vec2(30, 20));
  EXPECT_FALSE(guest->getInput().isKeyDown(Key::W));
  guest->postEvent(press);
  guest->run();
  EXPECT_TRUE(guest->getInput().wasKeyPressed(Key::W));

  onFrame = [] {};
  guest = nullptr;
  desktop.ask({"watch", caption});
  EXPECT_EQ(perform({"keyup", "w"}, KeyUp).key, Key::W);
}

}  // namespace
}  // namespace marsh
