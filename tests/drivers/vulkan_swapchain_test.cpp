#include <bit>
#include <cstring>
#include <deque>

#include "drivers/patched_vulkan.h"
#include "drivers/quarter.h"
#include "support/expect_error.h"

namespace marsh::test {
namespace {

constexpr VkExtent2D kUndefinedExtent{UINT32_MAX, UINT32_MAX};
constexpr Color kOrange{230, 120, 10};

template <class Item>
VkResult list(const std::vector<Item>& items, std::uint32_t* count, Item* destination) {
  *count = vulkan::countOf(items);
  if (destination) std::ranges::copy(items, destination);
  return VK_SUCCESS;
}

/// A window system that misbehaves on request. Each swapchain is one real image that the CPU can read.
class VulkanWindow : public PatchedVulkan {
 public:
  VulkanWindow() {
    hasWindow = true;
    fakeSurface();
    fakeSwapchain();
    fakePresenting();
  }

  testing::AssertionResult shows(VideoDriver& driver, Size size) {
    shown = {};
    drawQuarter(driver, kOrange);
    return isNear(shown, makeQuarterImage(size, kOrange), 0);
  }

  VkExtent2D extent{16, 16};
  std::vector<VkSurfaceFormatKHR> formats = {{VK_FORMAT_R8G8B8A8_SRGB}};
  std::vector<VkPresentModeKHR> modes = {VK_PRESENT_MODE_FIFO_KHR};
  /// What the next calls return, before they go back to succeeding.
  std::deque<VkResult> acquireResults;
  std::deque<VkResult> presentResults;
  std::vector<VkSwapchainCreateInfoKHR> swapchains;
  Image shown;

 private:
  struct Chain {
    VkExtent2D extent{};
    VkImage image = VK_NULL_HANDLE;
    VkDeviceMemory memory = VK_NULL_HANDLE;
  };

  static Chain& chainOf(VkSwapchainKHR swapchain) { return *reinterpret_cast<Chain*>(swapchain); }

  static VkResult takeNext(std::deque<VkResult>& results) {
    if (results.empty()) return VK_SUCCESS;
    const VkResult next = results.front();
    results.pop_front();
    return next;
  }

  void fakeSurface() {
    MARSHLIGHT_PATCH(vkDestroySurfaceKHR, [](auto...) {});
    MARSHLIGHT_PATCH(vkGetPhysicalDeviceSurfaceSupportKHR, [](auto, auto, auto, auto, VkBool32* supported) {
      *supported = VK_TRUE;
      return VK_SUCCESS;
    });
    MARSHLIGHT_PATCH(vkGetPhysicalDeviceSurfaceCapabilitiesKHR, [this](auto, auto, auto, auto* window) {
      *window = {.minImageCount = 1,
                 .maxImageCount = 1,
                 .currentExtent = extent,
                 .minImageExtent = {1, 1},
                 .maxImageExtent = {64, 64},
                 .supportedUsageFlags = VK_IMAGE_USAGE_TRANSFER_DST_BIT};
      return VK_SUCCESS;
    });
    MARSHLIGHT_PATCH(vkGetPhysicalDeviceSurfaceFormatsKHR,
                     [this](auto, auto, auto, auto... to) { return list(formats, to...); });
    MARSHLIGHT_PATCH(vkGetPhysicalDeviceSurfacePresentModesKHR,
                     [this](auto, auto, auto, auto... to) { return list(modes, to...); });
  }

  void fakeSwapchain() {
    MARSHLIGHT_PATCH(vkCreateSwapchainKHR, [this](auto, VkDevice device, auto* info, auto, VkSwapchainKHR* swapchain) {
      device_ = device;
      swapchains.push_back(*info);
      *swapchain = reinterpret_cast<VkSwapchainKHR>(&chains_.emplace_back(makeChain(*info)));
      return VK_SUCCESS;
    });
    MARSHLIGHT_PATCH(vkDestroySwapchainKHR, [](auto, VkDevice device, VkSwapchainKHR swapchain, auto) {
      MARSHLIGHT_REAL(vkDestroyImage)(device, chainOf(swapchain).image, nullptr);
      MARSHLIGHT_REAL(vkFreeMemory)(device, chainOf(swapchain).memory, nullptr);
    });
    MARSHLIGHT_PATCH(vkGetSwapchainImagesKHR, [](auto, auto, VkSwapchainKHR swapchain, auto... to) {
      return list({chainOf(swapchain).image}, to...);
    });
    MARSHLIGHT_PATCH(vkGetPhysicalDeviceMemoryProperties, [this](auto real, auto device, auto* memory) {
      real(device, memory);
      while (!(memory->memoryTypes[memoryType_].propertyFlags & VK_MEMORY_PROPERTY_HOST_COHERENT_BIT)) ++memoryType_;
    });
  }

  void fakePresenting() {
    MARSHLIGHT_PATCH(vkGetDeviceQueue, [this](auto real, auto device, auto family, auto index, VkQueue* queue) {
      real(device, family, index, queue);
      queue_ = *queue;
    });
    MARSHLIGHT_PATCH(vkAcquireNextImageKHR, [this](auto, auto, auto, auto, VkSemaphore acquired, auto, auto* index) {
      const VkResult result = takeNext(acquireResults);
      *index = 0;
      if (result == VK_SUCCESS || result == VK_SUBOPTIMAL_KHR) {
        submit({.signalSemaphoreCount = 1, .pSignalSemaphores = &acquired});
      }
      return result;
    });
    MARSHLIGHT_PATCH(vkQueuePresentKHR, [this](auto, auto, const VkPresentInfoKHR* info) {
      const VkPipelineStageFlags stage = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
      submit({.waitSemaphoreCount = 1, .pWaitSemaphores = info->pWaitSemaphores, .pWaitDstStageMask = &stage});
      const VkResult result = takeNext(presentResults);
      if (result >= 0) shown = read(chainOf(*info->pSwapchains));
      return result;
    });
  }

  [[nodiscard]] Chain makeChain(const VkSwapchainCreateInfoKHR& info) const {
    Chain chain{info.imageExtent};
    const VkImageCreateInfo image{.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                  .imageType = VK_IMAGE_TYPE_2D,
                                  .format = info.imageFormat,
                                  .extent = {chain.extent.width, chain.extent.height, 1},
                                  .mipLevels = 1,
                                  .arrayLayers = 1,
                                  .samples = VK_SAMPLE_COUNT_1_BIT,
                                  .tiling = VK_IMAGE_TILING_LINEAR,
                                  .usage = info.imageUsage};
    MARSHLIGHT_REAL(vkCreateImage)(device_, &image, nullptr, &chain.image);
    const VkMemoryAllocateInfo memory{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, 1 << 20, memoryType_};
    MARSHLIGHT_REAL(vkAllocateMemory)(device_, &memory, nullptr, &chain.memory);
    MARSHLIGHT_REAL(vkBindImageMemory)(device_, chain.image, chain.memory, 0);
    return chain;
  }

  void submit(VkSubmitInfo info) const {
    info.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO;
    MARSHLIGHT_REAL(vkQueueSubmit)(queue_, 1, &info, VK_NULL_HANDLE);
    MARSHLIGHT_REAL(vkQueueWaitIdle)(queue_);
  }

  [[nodiscard]] Image read(const Chain& chain) const {
    const VkImageSubresource level{VK_IMAGE_ASPECT_COLOR_BIT};
    VkSubresourceLayout layout{};
    MARSHLIGHT_REAL(vkGetImageSubresourceLayout)(device_, chain.image, &level, &layout);
    void* pixels = nullptr;
    MARSHLIGHT_REAL(vkMapMemory)(device_, chain.memory, layout.offset, VK_WHOLE_SIZE, 0, &pixels);
    Image image = makeImage(std::bit_cast<Size>(chain.extent), [&](int x, int y) {
      return static_cast<const Color*>(pixels)[y * layout.rowPitch / sizeof(Color) + x];
    });
    MARSHLIGHT_REAL(vkUnmapMemory)(device_, chain.memory);
    return image;
  }

  VkDevice device_ = VK_NULL_HANDLE;
  VkQueue queue_ = VK_NULL_HANDLE;
  std::uint32_t memoryType_ = 0;
  std::deque<Chain> chains_;
};

TEST_F(VulkanWindow, ShowsTheSameBytesWhetherOrNotItsFormatIsSrgb) {
  EXPECT_TRUE(shows(*open(), {16, 16}));
  formats = {{VK_FORMAT_R16G16B16A16_SFLOAT}, {VK_FORMAT_R8G8B8A8_UNORM}};
  EXPECT_TRUE(shows(*open(), {16, 16}));
  formats.pop_back();
  EXPECT_TRUE(failsWith([&] { open(); }, {"no sRGB format"}));
}

TEST_F(VulkanWindow, ThatTakesNoSwapchainIsRefusedAtOnce) {
  MARSHLIGHT_PATCH(vkCreateSwapchainKHR, [](auto...) { return VK_ERROR_NATIVE_WINDOW_IN_USE_KHR; });
  EXPECT_TRUE(failsWith([&] { open(); }, {"make a swapchain"}));
}

TEST_F(VulkanWindow, WaitsForTheMonitorOnlyWithVsyncOrIfItMust) {
  const auto getMode = [&](bool vsync) {
    drawQuarter(*open({16, 16}, {.vsync = vsync}), kRed);
    return swapchains.back().presentMode;
  };
  EXPECT_EQ(getMode(false), VK_PRESENT_MODE_FIFO_KHR);
  modes.push_back(VK_PRESENT_MODE_MAILBOX_KHR);
  EXPECT_EQ(getMode(false), VK_PRESENT_MODE_MAILBOX_KHR);
  EXPECT_EQ(getMode(true), VK_PRESENT_MODE_FIFO_KHR);
}

TEST_F(VulkanWindow, WithNoSizeOfItsOwnTakesTheScreensWithinItsLimits) {
  extent = kUndefinedExtent;
  const auto driver = open({20, 10});
  EXPECT_TRUE(shows(*driver, {20, 10}));
  driver->resize({128, 30});
  EXPECT_TRUE(shows(*driver, {64, 30}));
}

TEST_F(VulkanWindow, OutOfDateLosesNoFrameThatCanStillBeShown) {
  const auto driver = open();
  EXPECT_TRUE(shows(*driver, {16, 16}));
  extent = {32, 32};
  acquireResults = {VK_ERROR_OUT_OF_DATE_KHR};
  EXPECT_TRUE(shows(*driver, {32, 32}));
  presentResults = {VK_ERROR_OUT_OF_DATE_KHR};
  EXPECT_FALSE(shows(*driver, {32, 32}));
  EXPECT_TRUE(shows(*driver, {32, 32}));
  EXPECT_EQ(swapchains.size(), 3U);
}

TEST_F(VulkanWindow, MinimisedHiddenOrGoneDrawsUnseenAndComesBack) {
  const auto driver = open();
  EXPECT_TRUE(shows(*driver, {16, 16}));
  const auto drawUnseen = [&] {
    shown = {};
    for (int frame = 0; frame < 3; ++frame) EXPECT_TRUE(drawsQuarter(*driver));
    EXPECT_EQ(shown, Image());
  };
  extent = {0, 0};
  acquireResults = {VK_ERROR_OUT_OF_DATE_KHR};
  drawUnseen();
  extent = {16, 16};
  EXPECT_TRUE(shows(*driver, {16, 16}));
  acquireResults.assign(3, VK_TIMEOUT);
  drawUnseen();
  acquireResults = {VK_ERROR_SURFACE_LOST_KHR};
  EXPECT_TRUE(shows(*driver, {16, 16}));
  EXPECT_EQ(surfacesMade, 2);
  hasWindow = false;
  drawUnseen();
}

TEST_F(VulkanWindow, ThatStaysSuboptimalIsRebuiltOnceForEachSize) {
  const auto driver = open();
  acquireResults.assign(20, VK_SUBOPTIMAL_KHR);
  presentResults = acquireResults;
  for (int frame = 0; frame < 5; ++frame) EXPECT_TRUE(shows(*driver, {16, 16}));
  EXPECT_EQ(swapchains.size(), 2U);
  extent = {32, 16};
  drawQuarter(*driver, kRed);
  for (int frame = 0; frame < 5; ++frame) EXPECT_TRUE(shows(*driver, {32, 16}));
  EXPECT_EQ(swapchains.size(), 3U);
}

TEST_F(VulkanWindow, ReportsADeviceThatIsLostWhilePresenting) {
  const auto driver = open();
  presentResults = {VK_ERROR_DEVICE_LOST};
  EXPECT_TRUE(failsWith([&] { drawQuarter(*driver, kRed); }, {"show a frame", "device was lost"}));
  EXPECT_TRUE(failsWith([&] { driver->finish(); }, {"device was lost"}));
}

}  // namespace
}  // namespace marsh::test
