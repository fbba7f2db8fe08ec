#include "x11/vulkan_surface.h"

#include <vulkan/vulkan_core.h>
#include <vulkan/vulkan_xlib.h>

#include <array>

#include "common/vulkan_loader.h"

namespace marsh::x11 {
namespace {

constexpr std::array kExtensions = {VK_KHR_SURFACE_EXTENSION_NAME, VK_KHR_XLIB_SURFACE_EXTENSION_NAME};

class XlibVulkan final : public VulkanLoader {
 public:
  explicit XlibVulkan(TopWindow& window) : window_(window) {}

  [[nodiscard]] std::span<const char* const> getInstanceExtensions() const override { return kExtensions; }
  [[nodiscard]] bool hasWindow() const override { return window_.isAlive(); }

  std::uint64_t createSurface(void* instance) override {
    VkXlibSurfaceCreateInfoKHR info{};
    info.sType = VK_STRUCTURE_TYPE_XLIB_SURFACE_CREATE_INFO_KHR;
    info.dpy = window_.getConnection().getDisplay();
    info.window = window_.getId();
    return createSurfaceWith("vkCreateXlibSurfaceKHR", instance, &info);
  }

 private:
  TopWindow& window_;
};

}  // namespace

std::unique_ptr<VulkanPlatform> createVulkanPlatform(TopWindow& window) {
  return std::make_unique<XlibVulkan>(window);
}

}  // namespace marsh::x11
