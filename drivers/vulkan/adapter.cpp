#include "vulkan/adapter.h"

#include <algorithm>
#include <array>
#include <optional>

#include "core/fail.h"
#include "video/cpu_renderers.h"

namespace marsh::vulkan {
namespace {

auto rank(const Adapter& adapter) {
  constexpr std::array kBestFirst = {VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU, VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU,
                                     VK_PHYSICAL_DEVICE_TYPE_VIRTUAL_GPU, VK_PHYSICAL_DEVICE_TYPE_OTHER};
  return std::ranges::find(kBestFirst, adapter.properties.deviceType) - kBestFirst.begin();
}

/// Virtual machines pass on the host's CPU renderers under another device type.
bool drawsOnCpu(const VkPhysicalDeviceProperties& properties) {
  return properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU || isCpuRenderer(properties.deviceName);
}

void findQueues(Instance& instance, Adapter& adapter) {
  std::uint32_t count = 0;
  instance.vkGetPhysicalDeviceQueueFamilyProperties(adapter.handle, &count, nullptr);
  std::vector<VkQueueFamilyProperties> families(count);
  instance.vkGetPhysicalDeviceQueueFamilyProperties(adapter.handle, &count, families.data());

  std::optional<std::uint32_t> graphics;
  std::optional<std::uint32_t> present;
  for (std::uint32_t family = 0; family < count && !(graphics && graphics == present); ++family) {
    const bool draws = (families[family].queueFlags & VK_QUEUE_GRAPHICS_BIT) != 0;
    VkBool32 presents = VK_TRUE;
    if (!instance.isHeadless()) {
      checkResult(
          instance.vkGetPhysicalDeviceSurfaceSupportKHR(adapter.handle, family, instance.getSurface(), &presents),
          "reach the window");
    }
    if (draws) graphics = family;
    if (presents) present = family;
  }
  if (!graphics) fail("it cannot draw");
  if (!present) fail("it cannot show the window");
  adapter.graphicsFamily = *graphics;
  adapter.presentFamily = *present;
}

// Vulkan promises all that the engine does with 8-bit formats, and one of the two depth formats.
void findFormats(const Instance& instance, Adapter& adapter) {
  if (!supports(instance, adapter.handle, VK_FORMAT_R16G16B16A16_UNORM,
                VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT)) {
    fail("it cannot filter 16-bit textures");
  }
  const bool hasFloatDepth =
      supports(instance, adapter.handle, VK_FORMAT_D32_SFLOAT, VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT);
  adapter.depthFormat = hasFloatDepth ? VK_FORMAT_D32_SFLOAT : VK_FORMAT_X8_D24_UNORM_PACK32;
}

void findFeatures(const Instance& instance, Adapter& adapter) {
  const auto extensions = enumerate<VkExtensionProperties>(
      "list extensions", instance.vkEnumerateDeviceExtensionProperties, adapter.handle, nullptr);
  if (!instance.isHeadless() && !hasExtension(extensions, VK_KHR_SWAPCHAIN_EXTENSION_NAME)) fail("it has no swapchain");
  VkPhysicalDeviceLineRasterizationFeaturesEXT lines{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_LINE_RASTERIZATION_FEATURES_EXT};
  VkPhysicalDeviceFeatures2 features{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2};
  if (hasExtension(extensions, VK_EXT_LINE_RASTERIZATION_EXTENSION_NAME)) features.pNext = &lines;
  instance.vkGetPhysicalDeviceFeatures2(adapter.handle, &features);
  adapter.hasLargePoints = features.features.largePoints != VK_FALSE;
  adapter.hasAnisotropy = features.features.samplerAnisotropy != VK_FALSE;
  adapter.hasBresenhamLines = lines.bresenhamLines != VK_FALSE;
}

}  // namespace

Adapter chooseAdapter(Instance& instance, bool gpuOnly) {
  std::vector<Adapter> adapters;
  for (VkPhysicalDevice handle :
       enumerate<VkPhysicalDevice>("list devices", instance.vkEnumeratePhysicalDevices, instance.get())) {
    adapters.push_back({.handle = handle});
    instance.vkGetPhysicalDeviceProperties(handle, &adapters.back().properties);
  }
  // Among equals, the system's own order says which the user prefers.
  std::ranges::stable_sort(adapters, {}, rank);

  std::string faults;
  for (Adapter& adapter : adapters) {
    try {
      if (gpuOnly && drawsOnCpu(adapter.properties)) fail("it draws on the CPU");
      if (adapter.properties.apiVersion < VK_API_VERSION_1_1) fail("Vulkan 1.1 is needed");
      findFeatures(instance, adapter);
      findFormats(instance, adapter);
      findQueues(instance, adapter);
      return adapter;
    } catch (const Error& error) {
      faults += fmt::format("; {}: {}", std::string_view(adapter.properties.deviceName), error.what());
    }
  }
  fail("Vulkan has no suitable GPU here{}", faults);
}

bool supports(const Instance& instance, VkPhysicalDevice device, VkFormat format, VkFormatFeatureFlags features) {
  VkFormatProperties properties{};
  instance.vkGetPhysicalDeviceFormatProperties(device, format, &properties);
  return (properties.optimalTilingFeatures & features) == features;
}

}  // namespace marsh::vulkan
