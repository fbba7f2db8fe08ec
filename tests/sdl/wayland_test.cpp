#include <gtest/gtest.h>
#include <marshlight/device/input_state.h>

#include <chrono>
#include <filesystem>
#include <optional>

#include "device/corner_picture.h"
#include "device/scoped_variable.h"
#include "recorded_device.h"
#include "support/expect_error.h"
#include "support/scratch_folder.h"

namespace marsh {
namespace {

/// Weston, in a window on an X server of its own. The device is given no way to that server.
class Wayland : public testing::TestWithParam<DriverType> {
 public:
  ~Wayland() override { weston.reset(); }

  void startWeston(int scale) {
    folder_.write("weston.ini", "[shell]\npanel-position=none\nbackground-color=0xff000000\nstartup-animation=none\n");
    std::filesystem::permissions(runtime_, std::filesystem::perms::owner_all);
    weston.emplace(test::Command{"weston", "--backend=x11-backend.so", "--use-pixman", "--socket=wayland",
                                 "--config=" + folder_ / "weston.ini", "--log=" + folder_ / "log",
                                 "--scale=" + std::to_string(scale), "--width=" + std::to_string(640 / scale),
                                 "--height=" + std::to_string(480 / scale)});
    ASSERT_TRUE(test::eventually([&] { return std::filesystem::exists(folder_ / "wayland"); }));
    desktop.act({"search", "--sync", "--onlyvisible", "--class", "weston", "windowfocus", "--sync"});
  }

  static test::RecordedDevice open(Size size) {
    const test::ScopedVariable noX11("DISPLAY", nullptr);
    return test::RecordedDevice({.driver = GetParam(), .size = size});
  }

  /// Draws until the screen has the whole picture, wherever weston has put it, and notes its `corner`.
  testing::AssertionResult shows(Device& device, Size size) {
    // Weston would draw the pointer into the picture. It misses moves while it starts and adds up the later ones, so a
    // sweep into a corner makes it agree with the X server.
    desktop.act({"mousemove", "639", "479", "mousemove", "0", "0", "mousemove", "639", "479"});
    device.setCursorVisible(false);
    const Image expected = test::makeCornerImage(size);
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(20);
    while (device.run() && std::chrono::steady_clock::now() < deadline) {
      test::drawCorner(device.getVideoDriver());
      if (device.getWindowSize() == size && find(expected)) return testing::AssertionSuccess();
    }
    return testing::AssertionFailure() << "the window is " << device.getWindowSize().width << "x"
                                       << device.getWindowSize().height << " at scale " << device.getScale()
                                       << ", with its corner at " << corner.x << ", " << corner.y;
  }

  bool find(const Image& picture) {
    const Image screen = desktop.captureScreen();
    const auto pixels = screen.getPixels();
    const int stride = screen.getSize().width;
    const auto [width, height] = picture.getSize();
    const auto first = std::ranges::find(pixels, test::kCornerColor) - pixels.begin();
    corner = {first % stride, first / stride};
    if (corner.x + width > stride || corner.y + height > screen.getSize().height) return false;
    for (int y = 0; y < height; ++y) {
      if (!std::ranges::equal(picture.getPixels().subspan(y * width, width), pixels.subspan(first + y * stride, width)))
        return false;
    }
    return true;
  }

  test::Desktop desktop;
  glm::ivec2 corner{0};
  std::optional<test::Process> weston;

 private:
  test::ScratchFolder folder_;
  std::string runtime_ = folder_ / ".";
  test::ScopedVariable runtimeVariable_{"XDG_RUNTIME_DIR", runtime_.c_str()};
  test::ScopedVariable socketVariable_{"WAYLAND_DISPLAY", "wayland"};
};

INSTANTIATE_TEST_SUITE_P(Drivers, Wayland,
                         testing::Values(DriverType::Software, DriverType::OpenGL, DriverType::Vulkan),
                         [](const auto& test) { return std::string(toString(test.param)); });

TEST_P(Wayland, DrawsTakesAKeyAndChangesSize) {
  startWeston(1);
  test::RecordedDevice window = open({160, 120});
  Device& device = *window.device;
  EXPECT_EQ(device.getNativeWindow(), 0U);
  ASSERT_TRUE(shows(device, {160, 120}));
  device.startTextInput();
  desktop.act({"key", "w"});
  EXPECT_EQ(window.take(EventType::KeyUp).scancode, Scancode::W);
  EXPECT_EQ(window.take(EventType::TextInput).text, "w");

  // On Wayland both devices bind contexts of EGL.
  const auto headless = createDevice({.driver = DriverType::OpenGL, .size = {8, 8}, .headless = true});
  device.setWindowSize({100, 60});
  EXPECT_TRUE(shows(device, {100, 60}));
  test::drawCorner(headless->getVideoDriver());
  EXPECT_TRUE(headless->getVideoDriver().readPixels() == test::makeCornerImage({8, 8}));
  device.setFullscreen(true);
  EXPECT_TRUE(shows(device, {640, 480}));
  EXPECT_EQ(device.getWindowState(), WindowState::Fullscreen);
}

TEST_P(Wayland, SizesAndPositionsAreInPixelsAtScaleTwo) {
  startWeston(2);
  test::RecordedDevice window = open({160, 120});
  ASSERT_TRUE(shows(*window.device, {160, 120}));
  EXPECT_EQ(window.device->getScale(), 2.0f);
  EXPECT_EQ(window.device->getDisplayMode().size, (Size{640, 480}));
  desktop.act({"mousemove", std::to_string(corner.x + 40), std::to_string(corner.y + 60), "click", "1"});
  EXPECT_EQ(window.take(EventType::MouseDown).position, glm::vec2(40, 60));

  weston.reset();
  EXPECT_TRUE(test::failsWith([&] { test::runUntil(*window.device, [] { return false; }); }, {"Wayland", "lost"}));
}

}  // namespace
}  // namespace marsh
