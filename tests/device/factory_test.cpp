#include <gtest/gtest.h>
#include <marshlight/factory/create_device.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>

#include "corner_picture.h"
#include "scoped_variable.h"
#include "support/expect_error.h"

namespace marsh {
namespace {

constexpr Size kSize{32, 24};

Ref<Device> createHeadless(DriverType driver, Size size = kSize) {
  return createDevice({.driver = driver, .size = size, .headless = true});
}

bool drawsRightly(Device& device, Color background = test::kBackground) {
  VideoDriver& driver = device.getVideoDriver();
  test::drawCorner(driver, background);
  return driver.readPixels() == test::makeCornerImage(driver.getScreenSize(), background);
}

TEST(CreateDevice, GivesTheDriverThatIsNamedWithNoDisplayAndNoNoise) {
  const test::ScopedVariable display("DISPLAY", nullptr);
  testing::internal::CaptureStderr();
  for (const DriverType type : {DriverType::Software, DriverType::OpenGL, DriverType::Vulkan}) {
    const auto device = createHeadless(type);
    EXPECT_EQ(device->getVideoDriver().getType(), type);
    EXPECT_TRUE(drawsRightly(*device));
    device->setWindowSize({50, 10});
    device->run();
    EXPECT_TRUE(drawsRightly(*device));
  }
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
}

TEST(CreateDevice, DoesNotReplaceADriverThatIsMissing) {
#ifdef _WIN32
  GTEST_SKIP() << "Wine does not pass a program's variables on to the Vulkan loader, so its drivers cannot be hidden";
#endif
  const test::ScopedVariable drivers("VK_ICD_FILENAMES", "/dev/null");
  EXPECT_TRUE(test::failsWith([] { createHeadless(DriverType::Vulkan); }, {"vulkan", "install Mesa"}));
  const DriverStatus status = probeDrivers({.headless = true}).at(1);
  EXPECT_FALSE(status.available);
  EXPECT_TRUE(status.description.starts_with("Vulkan cannot start")) << status.description;
}

TEST(CreateDevice, AutoTakesVulkanAndThenOpenGLOnlyOnAGpuAndLogsItsChoice) {
  DriverType expected = DriverType::Software;
  for (const DriverType better : {DriverType::OpenGL, DriverType::Vulkan}) {
    if (!createHeadless(better)->getVideoDriver().getDescription().starts_with("llvmpipe")) expected = better;
  }
  std::string log;
  const auto device = createDevice(
      {.headless = true, .logLevel = LogLevel::Info, .logSink = [&](LogLevel, auto text) { log += text; }});
  const DriverType type = device->getVideoDriver().getType();
  EXPECT_EQ(type, expected);
  EXPECT_NE(log.find("using the " + std::string(toString(type)) + " driver: "), std::string::npos) << log;
  if (type == DriverType::Software) {
    EXPECT_LT(log.find("not using the vulkan driver"), log.find("not using the opengl driver")) << log;
    EXPECT_NE(log.find("llvmpipe"), std::string::npos) << log;
  }
}

TEST(CreateDevice, RefusesBadParametersBeforeItLooksForADisplay) {
  const test::ScopedVariable display("DISPLAY", nullptr);
  EXPECT_TRUE(test::failsWith([] { createDevice({.size = {0, 10}}); }, {"0x10", "from 1 to 16384"}));
  EXPECT_TRUE(test::failsWith([] { createDevice({.size = {10, -1}}); }, {"10x-1"}));
  EXPECT_TRUE(test::failsWith([] { createDevice({.size = {16385, 10}}); }, {"16385x10"}));
  EXPECT_TRUE(test::failsWith([] { createDevice({.threads = -2}); }, {"thread", "-2"}));
}

#ifndef _WIN32
TEST(CreateDevice, ExplainsAMissingDisplay) {
  const test::ScopedVariable unset("DISPLAY", nullptr);
  EXPECT_TRUE(test::failsWith([] { createDevice(); }, {"DISPLAY is not set", "headless"}));
  const test::ScopedVariable malformed("DISPLAY", "nonsense");
  EXPECT_TRUE(test::failsWith([] { createDevice(); }, {"DISPLAY=nonsense", "headless"}));
}
#endif

TEST(CreateDevice, OneDeviceOutlivesAnother) {
  for (const DriverType type : {DriverType::Software, DriverType::OpenGL, DriverType::Vulkan}) {
    auto first = createHeadless(type);
    const auto second = createHeadless(type, {10, 20});
    EXPECT_TRUE(drawsRightly(*first, {0, 255, 0}));
    EXPECT_TRUE(drawsRightly(*second));
    EXPECT_TRUE(first->getVideoDriver().readPixels() == test::makeCornerImage(kSize, {0, 255, 0}));
    first = nullptr;
    EXPECT_TRUE(drawsRightly(*second, {0, 0, 0}));
  }
}

TEST(ProbeDrivers, GivesADescriptionOrAReason) {
  const auto statuses = probeDrivers();
  ASSERT_EQ(statuses.size(), 4U);
  for (const DriverStatus& status : statuses) {
    EXPECT_TRUE(status.available) << status.description;
    EXPECT_EQ(status.description, createHeadless(status.type)->getVideoDriver().getDescription());
  }
}

#ifndef _WIN32
/// Death tests start this program anew. There, empty files hide the X11, OpenGL and Vulkan libraries from the loader.
class BareMachine : public testing::Test {
 protected:
  BareMachine() {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    std::filesystem::create_directory(folder_);
    for (const char* name : {"libEGL.so.1", "libGL.so.1", "libX11.so.6", "libXext.so.6", "libvulkan.so.1"}) {
      std::ofstream(folder_ / name).flush();
    }
  }
  ~BareMachine() override { std::filesystem::remove_all(folder_); }

  [[noreturn]] void reportAndExit(const CreationParameters& parameters) const {
    std::filesystem::remove_all(folder_);
    try {
      std::fputs(drawsRightly(*createDevice(parameters)) ? "drew rightly" : "drew wrongly", stderr);
    } catch (const Error& error) {
      std::fputs(error.what(), stderr);
    }
    std::_Exit(0);
  }

 private:
  std::filesystem::path folder_ = testing::TempDir() + "marshlight-libraries-" + std::to_string(getpid());
  test::ScopedVariable path_{"LD_LIBRARY_PATH", folder_.c_str()};
  test::ScopedVariable display_{"DISPLAY", nullptr};
};

TEST_F(BareMachine, DrawsHeadlessAndNamesTheLibraryForAllElse) {
  const testing::ExitedWithCode exited(0);
  EXPECT_EXIT(reportAndExit({.size = kSize, .headless = true}), exited, "^drew rightly$");
  EXPECT_EXIT(reportAndExit({.driver = DriverType::OpenGL, .headless = true}), exited, "opengl.*cannot load libEGL");
  EXPECT_EXIT(reportAndExit({.driver = DriverType::Vulkan, .headless = true}), exited, "vulkan.*cannot load libvulkan");
  EXPECT_EXIT(reportAndExit({}), exited, "cannot load .*libX11.*headless");
}

TEST(CreateDevice, SaysSoWhenEglHasNoImplementation) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const test::ScopedVariable vendors("__EGL_VENDOR_LIBRARY_FILENAMES", "/dev/null");
  const auto failsClearly = [] {
    return test::failsWith([] { createHeadless(DriverType::OpenGL); }, {"install Mesa"});
  };
  EXPECT_EXIT(std::_Exit(failsClearly() ? 0 : 1), testing::ExitedWithCode(0), "");
}
#endif

}  // namespace
}  // namespace marsh
