#include <algorithm>
#include <cstring>

#include "drivers/patched_vulkan.h"
#include "drivers/quarter.h"
#include "support/expect_error.h"
#include "vulkan/adapter.h"

namespace marsh::test {
namespace {

using Vulkan = PatchedVulkan;

#ifndef _WIN32  // Wine shows no layers.
TEST_F(Vulkan, TestsRunUnderTheValidationLayers) {
  std::string log;
  onMessage = [&](std::string_view message) { log += message; };
  MARSHLIGHT_PATCH(vkCreateSampler, [](auto real, VkDevice device, const VkSamplerCreateInfo* info, auto... rest) {
    VkSamplerCreateInfo wrong = *info;
    wrong.mipLodBias = 1e6f;
    return real(device, &wrong, rest...);
  });
  drawQuarter(*open(), kRed);
  EXPECT_TRUE(log.find("VUID-VkSamplerCreateInfo-mipLodBias") != std::string::npos)
      << "install vulkan-validationlayers; the log has: " << log;
}

TEST_F(Vulkan, TestsRunUnderSynchronizationValidation) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "synchronization validation leaks, so it is off under LeakSanitizer";
#endif
  int hazards = 0;
  onMessage = [&](std::string_view message) { hazards += message.find("SYNC-HAZARD") != std::string::npos ? 1 : 0; };
  MARSHLIGHT_PATCH(vkCmdCopyBuffer, [](auto real, auto... arguments) {
    real(arguments...);
    real(arguments...);
  });
  open();
  EXPECT_GT(hazards, 0) << "install vulkan-validationlayers";
}
#endif

TEST_F(Vulkan, ALostDeviceIsAnErrorFromThenOnAndANewOneWorks) {
  bool isLost = false;
  MARSHLIGHT_PATCH(vkQueueSubmit,
                   [&](auto real, auto... arguments) { return isLost ? VK_ERROR_DEVICE_LOST : real(arguments...); });
  auto driver = open();
  EXPECT_TRUE(drawsQuarter(*driver));
  isLost = true;
  EXPECT_TRUE(failsWith([&] { drawQuarter(*driver, kRed); }, {"Vulkan", "device was lost", "new Device"}));
  isLost = false;
  EXPECT_TRUE(failsWith([&] { static_cast<void>(driver->readPixels()); }, {"device was lost"}));
  EXPECT_TRUE(failsWith([&] { driver->finish(); }, {"device was lost"}));
  EXPECT_TRUE(failsWith([&] { drawQuarter(*driver, kRed); }, {"device was lost"}));
  driver = nullptr;
  EXPECT_TRUE(drawsQuarter(*open()));
}

TEST_F(Vulkan, AShaderThatDoesNotCompileSpoilsOnlyItsFrame) {
  bool fails = true;
  MARSHLIGHT_PATCH(vkCreateGraphicsPipelines, [&](auto real, auto... arguments) {
    return std::exchange(fails, false) ? VK_ERROR_OUT_OF_HOST_MEMORY : real(arguments...);
  });
  const auto driver = open();
  EXPECT_TRUE(failsWith([&] { drawQuarter(*driver, kRed); }, {"\"unlit\"", "out of memory"}));
  EXPECT_TRUE(drawsQuarter(*driver));
}

TEST_F(Vulkan, ReportsWhatIsTooLargeAndKeepsItsScreen) {
  MARSHLIGHT_PATCH(vkGetPhysicalDeviceProperties, [](auto real, auto device, VkPhysicalDeviceProperties* properties) {
    real(device, properties);
    properties->limits.maxImageDimension2D = 1024;
  });
  const auto driver = open();
  EXPECT_TRUE(failsWith([&] { driver->resize({4, 2000}); }, {"4x2000", "1024"}));
  EXPECT_TRUE(drawsQuarter(*driver));
}

TEST_F(Vulkan, ASteadyFrameMakesNothingAndWaitsOnlyForTheFrameBeforeLast) {
  int slowCalls = 0;
#define MARSHLIGHT_COUNT(name) \
  MARSHLIGHT_PATCH(name, [&](auto real, auto... arguments) { return ++slowCalls, real(arguments...); })
  MARSHLIGHT_COUNT(vkAllocateMemory);
  MARSHLIGHT_COUNT(vkCreateBuffer);
  MARSHLIGHT_COUNT(vkCreateDescriptorPool);
  MARSHLIGHT_COUNT(vkCreateGraphicsPipelines);
  MARSHLIGHT_COUNT(vkCreateImage);
  MARSHLIGHT_COUNT(vkDeviceWaitIdle);
  VkFence newest = VK_NULL_HANDLE;
  MARSHLIGHT_PATCH(vkQueueSubmit, [&](auto real, auto queue, auto count, auto submits, VkFence fence) {
    return real(queue, count, submits, newest = fence);
  });
  MARSHLIGHT_PATCH(vkWaitForFences, [&](auto real, auto device, auto count, const VkFence* fences, auto... rest) {
    EXPECT_NE(*fences, newest);
    return real(device, count, fences, rest...);
  });

  const auto driver = open();
  const auto square = Mesh::create(squareData());
  std::vector<Ref<Material>> materials;
  for (std::uint32_t index = 0; index < 300; ++index) {
    materials.emplace_back(unlit())->baseColorMap.texture = solidTexture(Color::fromRgb(index));
  }
  const auto countSlowCalls = [&](int frames) {
    for (int frame = 0; frame < frames; ++frame) {
      driver->beginScene();
      driver->setView({.projection = flatProjection()});
      for (const Ref<Material>& material : materials) driver->drawMesh(*square, *material);
      driver->endScene();
    }
    return std::exchange(slowCalls, 0);
  };
  EXPECT_GT(countSlowCalls(2), 300);
  EXPECT_EQ(countSlowCalls(3), 0);
}

TEST_F(Vulkan, DrawsIntoATargetDoNotPileUpWhileMinimised) {
  int submissions = 0;
  MARSHLIGHT_PATCH(vkQueueSubmit, [&](auto real, auto... arguments) { return ++submissions, real(arguments...); });
  const auto driver = open();
  driver->resize({});
  const auto target = Texture::createRenderTarget({8, 8});
  for (int frame = 0; frame < 3; ++frame) {
    driver->beginScene();
    driver->setRenderTarget(target);
    driver->endScene();
    EXPECT_GT(std::exchange(submissions, 0), 0);
  }
}

struct Model {
  const char* name;
  VkPhysicalDeviceType type;
  std::uint32_t version = VK_API_VERSION_1_1;
  /// Bit N: queue family N can present. Only family 1 draws.
  std::uint32_t presenting = 0b111;
};

constexpr Model kCpu{"Plain", VK_PHYSICAL_DEVICE_TYPE_CPU};
constexpr Model kIntegrated{"Small", VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU};
constexpr Model kDiscrete{"Large", VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU};
constexpr Model kOld{"Old", kDiscrete.type, VK_API_VERSION_1_0};
constexpr Model kBlind{"Blind", kDiscrete.type, VK_API_VERSION_1_3, 0};

/// Makes up physical devices, which only chooseAdapter may see.
class VulkanAdapters : public PatchedVulkan {
 public:
  VulkanAdapters() {
    hasWindow = true;
    const auto modelOf = [](VkPhysicalDevice device) { return *reinterpret_cast<const Model*>(device); };
    MARSHLIGHT_PATCH(vkEnumeratePhysicalDevices, [this](auto, auto, std::uint32_t* count, VkPhysicalDevice* devices) {
      *count = vulkan::countOf(models_);
      for (std::size_t at = 0; devices && at < *count; ++at)
        devices[at] = reinterpret_cast<VkPhysicalDevice>(&models_[at]);
      return VK_SUCCESS;
    });
    MARSHLIGHT_PATCH(vkGetPhysicalDeviceProperties, [=](auto, auto device, VkPhysicalDeviceProperties* properties) {
      *properties = {.apiVersion = modelOf(device).version, .deviceType = modelOf(device).type};
      std::ranges::copy(std::string_view(modelOf(device).name), properties->deviceName);
    });
    MARSHLIGHT_PATCH(vkEnumerateDeviceExtensionProperties, [](auto, auto, auto, auto* count, auto* extensions) {
      *count = 1;
      if (extensions) *extensions = {VK_KHR_SWAPCHAIN_EXTENSION_NAME};
      return VK_SUCCESS;
    });
    MARSHLIGHT_PATCH(vkGetPhysicalDeviceFeatures2, [](auto...) {});
    MARSHLIGHT_PATCH(vkGetPhysicalDeviceFormatProperties, [](auto, auto, VkFormat format, auto* properties) {
      properties->optimalTilingFeatures = format == VK_FORMAT_D32_SFLOAT ? 0 : ~0U;
    });
    MARSHLIGHT_PATCH(vkGetPhysicalDeviceQueueFamilyProperties, [](auto, auto, auto* count, auto* families) {
      *count = 3;
      if (families) families[1].queueFlags = VK_QUEUE_GRAPHICS_BIT;
    });
    MARSHLIGHT_PATCH(vkGetPhysicalDeviceSurfaceSupportKHR, [=](auto, auto device, auto family, auto, VkBool32* can) {
      *can = modelOf(device).presenting >> family & 1;
      return VK_SUCCESS;
    });
    MARSHLIGHT_PATCH(vkDestroySurfaceKHR, [](auto...) {});
  }

  vulkan::Adapter choose(std::vector<Model> models, bool gpuOnly = false) {
    models_ = std::move(models);
    vulkan::Instance instance(makePlatform(), logger);
    return vulkan::chooseAdapter(instance, gpuOnly);
  }

 private:
  std::vector<Model> models_;
};

TEST_F(VulkanAdapters, TheBestThatCanShowTheWindowIsChosen) {
  EXPECT_STREQ(choose({kCpu, kIntegrated, kDiscrete}).properties.deviceName, "Large");
  EXPECT_STREQ(choose({kCpu, kOld, kBlind, kIntegrated}).properties.deviceName, "Small");
  EXPECT_STREQ(choose({kBlind, kCpu}).properties.deviceName, "Plain");
  const Model guest{"Virtio-GPU Venus (llvmpipe)", VK_PHYSICAL_DEVICE_TYPE_VIRTUAL_GPU};
  EXPECT_TRUE(failsWith([&] { choose({kCpu, kOld, kBlind, guest}, true); },
                        {"Plain: it draws on the CPU", "Old: Vulkan 1.1", "Blind: it cannot show", "llvmpipe): it"}));
}

TEST_F(VulkanAdapters, OneQueueDrawsAndPresentsIfItCan) {
  const vulkan::Adapter together = choose({kDiscrete});
  EXPECT_EQ(std::pair(together.graphicsFamily, together.presentFamily), std::pair(1U, 1U));
  const vulkan::Adapter apart = choose({{"Split", kDiscrete.type, VK_API_VERSION_1_1, 0b100}});
  EXPECT_EQ(std::pair(apart.graphicsFamily, apart.presentFamily), std::pair(1U, 2U));
  EXPECT_EQ(apart.depthFormat, VK_FORMAT_X8_D24_UNORM_PACK32);
}

}  // namespace
}  // namespace marsh::test
