#pragma once

#include "vulkan/instance.h"

namespace marsh::vulkan {

/// A physical device that can run the engine, and how.
struct Adapter {
  VkPhysicalDevice handle = VK_NULL_HANDLE;
  VkPhysicalDeviceProperties properties{};
  std::uint32_t graphicsFamily = 0;
  /// The graphics family, where that can present or there is no window.
  std::uint32_t presentFamily = 0;
  VkFormat depthFormat = VK_FORMAT_UNDEFINED;
  bool hasLargePoints = false;
  bool hasAnisotropy = false;
  /// Lines can have the pixels that they have in OpenGL.
  bool hasBresenhamLines = false;
};

/// The best one that can show the window, if there is one: discrete before integrated, virtual and CPU. Throws Error
/// with each one's fault if none will do.
Adapter chooseAdapter(Instance& instance, bool gpuOnly);

/// Whether optimally tiled images of `format` have all of `features`.
bool supports(const Instance& instance, VkPhysicalDevice device, VkFormat format, VkFormatFeatureFlags features);

}  // namespace marsh::vulkan
