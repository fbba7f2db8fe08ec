#pragma once

#include <marshlight/video/surface.h>

namespace marsh {

/// The system's Vulkan loader, with no window. A device that has one derives from this and overrides the rest.
class VulkanLoader : public VulkanPlatform {
 public:
  /// Throws Error if no loader is installed.
  VulkanLoader();

  [[nodiscard]] Function getLoaderEntry() const final { return entry_; }
  [[nodiscard]] std::span<const char* const> getInstanceExtensions() const override { return {}; }
  [[nodiscard]] bool hasWindow() const override { return false; }
  std::uint64_t createSurface(void* instance) override;
  void keepDriversLoaded() final;

 protected:
  /// Calls `function`, such as "vkCreateXlibSurfaceKHR", with its `Vk...SurfaceCreateInfoKHR`.
  std::uint64_t createSurfaceWith(const char* function, void* instance, const void* createInfo) const;

 private:
  Function entry_;
};

}  // namespace marsh
