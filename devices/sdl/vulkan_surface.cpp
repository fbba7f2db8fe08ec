#include "sdl/vulkan_surface.h"

#include <bit>
#include <vector>

#include "common/vulkan_loader.h"

namespace marsh::sdl {
namespace {

class SdlVulkan final : public VulkanLoader {
 public:
  explicit SdlVulkan(AppWindow& window) : sdl_(window.getSession()), window_(window) {
    window_.prepareFor(SDL_WINDOW_VULKAN);
    unsigned count = 0;
    sdl_.SDL_Vulkan_GetInstanceExtensions(window_.get(), &count, nullptr);
    extensions_.resize(count);
    sdl_.check(sdl_.SDL_Vulkan_GetInstanceExtensions(window_.get(), &count, extensions_.data()),
               "list the Vulkan extensions for a window");
  }

  [[nodiscard]] std::span<const char* const> getInstanceExtensions() const override { return extensions_; }
  [[nodiscard]] bool hasWindow() const override { return window_.isAlive(); }

  std::uint64_t createSurface(void* instance) override {
    VkSurfaceKHR surface{};
    sdl_.check(sdl_.SDL_Vulkan_CreateSurface(window_.get(), static_cast<VkInstance>(instance), &surface),
               "make a Vulkan surface");
    return std::bit_cast<std::uint64_t>(surface);
  }

 private:
  const Session& sdl_;
  AppWindow& window_;
  std::vector<const char*> extensions_;
};

}  // namespace

std::unique_ptr<VulkanPlatform> createVulkanPlatform(AppWindow& window) {
  return std::make_unique<SdlVulkan>(window);
}

}  // namespace marsh::sdl
