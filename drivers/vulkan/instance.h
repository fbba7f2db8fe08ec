#pragma once

#include <marshlight/video/surface.h>

#include <memory>

#include "vulkan/api.h"

// clang-format off
#define MARSHLIGHT_VULKAN_INSTANCE_FUNCTIONS(X) \
  X(vkDestroyInstance) X(vkCreateDevice) X(vkEnumerateDeviceExtensionProperties) X(vkEnumeratePhysicalDevices) \
  X(vkGetDeviceProcAddr) X(vkGetPhysicalDeviceFeatures2) X(vkGetPhysicalDeviceFormatProperties) \
  X(vkGetPhysicalDeviceMemoryProperties) X(vkGetPhysicalDeviceProperties) X(vkGetPhysicalDeviceQueueFamilyProperties)
#define MARSHLIGHT_VULKAN_SURFACE_FUNCTIONS(X) \
  X(vkDestroySurfaceKHR) X(vkGetPhysicalDeviceSurfaceCapabilitiesKHR) X(vkGetPhysicalDeviceSurfaceFormatsKHR) \
  X(vkGetPhysicalDeviceSurfacePresentModesKHR) X(vkGetPhysicalDeviceSurfaceSupportKHR)
// clang-format on

namespace marsh {
class Logger;
}

namespace marsh::vulkan {

/// A VkInstance with its functions, and the window's surface. What layers report goes to the logger.
class Instance {
 public:
  Instance(std::unique_ptr<VulkanPlatform> platform, Logger& logger);
  Instance(const Instance&) = delete;
  Instance& operator=(const Instance&) = delete;
  ~Instance();

  [[nodiscard]] VkInstance get() const { return instance_; }
  [[nodiscard]] bool isHeadless() const { return platform_->getInstanceExtensions().empty(); }
  [[nodiscard]] bool hasWindow() const { return platform_->hasWindow(); }
  /// Makes the surface if there is none.
  VkSurfaceKHR getSurface();
  void dropSurface();

#define MARSHLIGHT_DECLARE(name) PFN_##name name = nullptr;
  MARSHLIGHT_VULKAN_INSTANCE_FUNCTIONS(MARSHLIGHT_DECLARE)
  MARSHLIGHT_VULKAN_SURFACE_FUNCTIONS(MARSHLIGHT_DECLARE)
#undef MARSHLIGHT_DECLARE

 private:
  explicit Instance(std::unique_ptr<VulkanPlatform> platform) : platform_(std::move(platform)) {}
  template <class Function>
  Function load(const char* name) const;

  std::unique_ptr<VulkanPlatform> platform_;
  VkInstance instance_ = VK_NULL_HANDLE;
  VkDebugUtilsMessengerEXT messenger_ = VK_NULL_HANDLE;
  PFN_vkDestroyDebugUtilsMessengerEXT destroyMessenger_ = nullptr;
  VkSurfaceKHR surface_ = VK_NULL_HANDLE;
};

}  // namespace marsh::vulkan
