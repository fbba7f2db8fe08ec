#include <array>
#include <filesystem>
#include <thread>

#include "drivers/quarter.h"
#include "drivers/unvalidated.h"

#ifdef __SANITIZE_ADDRESS__
// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" std::size_t __sanitizer_get_current_allocated_bytes();
#elif defined(__linux__)
#include <malloc.h>
#endif

namespace marsh::test {
namespace {

constexpr std::array kDrivers = {DriverType::Vulkan, DriverType::OpenGL, DriverType::Software};

Ref<Device> open(DriverType driver) {
  return openDevice({.driver = driver, .size = {32, 24}});
}

TEST(TwoDevices, WithDifferentDriversTakeTurnsAndOutliveEachOther) {
  for (std::size_t index = 0; index < kDrivers.size(); ++index) {
    auto first = open(kDrivers[index]);
    const auto second = open(kDrivers[(index + 1) % kDrivers.size()]);
    drawQuarter(first->getVideoDriver(), kRed);
    EXPECT_TRUE(drawsQuarter(second->getVideoDriver(), kGreen));
    EXPECT_EQ(first->getVideoDriver().readPixels(), makeQuarterImage({32, 24}, kRed));
    first = nullptr;
    EXPECT_TRUE(drawsQuarter(second->getVideoDriver(), kWhite));
  }
}

TEST(TwoDevices, OfEachDriverStartDrawAndEndOnThreadsOfTheirOwn) {
  std::vector<std::jthread> threads;
  threads.reserve(2 * kDrivers.size());
  for (unsigned index = 0; index < 2 * kDrivers.size(); ++index) {
    threads.emplace_back([index] {
      const auto device = open(kDrivers[index / 2]);
      Dice dice(index);
      for (int frame = 0; frame < 20; ++frame) EXPECT_TRUE(drawsQuarter(device->getVideoDriver(), dice.color()));
    });
  }
}

#ifdef __linux__
std::ptrdiff_t countEntries(const char* folder) {
  return std::distance(std::filesystem::directory_iterator(folder), {});
}

std::ptrdiff_t countHeapBytes() {
#ifdef __SANITIZE_ADDRESS__
  return static_cast<std::ptrdiff_t>(__sanitizer_get_current_allocated_bytes());
#else
  const auto heap = mallinfo2();
  return static_cast<std::ptrdiff_t>(heap.uordblks + heap.hblkhd);
#endif
}

TEST(Devices, LeakNothingIn200CyclesOfAlternatingDrivers) {
  const auto cycle = [](std::size_t count) {
    for (std::size_t index = 0; index < count; ++index) {
      ASSERT_TRUE(drawsQuarter(open(kDrivers[index % kDrivers.size()])->getVideoDriver()));
    }
  };
  // The layers report a Vulkan object that outlives its device. They are too slow to load for every cycle.
  cycle(3);
  const Unvalidated unvalidated;
  cycle(9);
  const std::ptrdiff_t files = countEntries("/proc/self/fd");
  const std::ptrdiff_t threads = countEntries("/proc/self/task");
  const std::ptrdiff_t bytes = countHeapBytes();
  cycle(200);
  EXPECT_EQ(countEntries("/proc/self/fd"), files);
  // A thread that has been joined may stay listed for a moment.
  for (int wait = 0; wait < 1000 && countEntries("/proc/self/task") > threads; ++wait) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  EXPECT_LE(countEntries("/proc/self/task"), threads);
  RecordProperty("heapGrowth", std::to_string(countHeapBytes() - bytes));
  // This allows for the allocator's own caches. LeakSanitizer, in the sanitize preset, allows for nothing.
  EXPECT_LT(countHeapBytes() - bytes, 64 << 10);
}
#endif

}  // namespace
}  // namespace marsh::test
