#include "common/vulkan_loader.h"

#include <vulkan/vulkan_core.h>

#include <bit>

#include "common/shared_library.h"
#include "core/fail.h"

namespace marsh {
namespace {

#ifdef _WIN32
constexpr const char* kLoaderLibrary = "vulkan-1.dll";
#else
constexpr const char* kLoaderLibrary = "libvulkan.so.1";
#endif

}  // namespace

VulkanLoader::VulkanLoader() : entry_(SharedLibrary(kLoaderLibrary).get<Function>("vkGetInstanceProcAddr")) {}

std::uint64_t VulkanLoader::createSurface(void* /*instance*/) {
  fail("a headless device has no Vulkan surface");
}

void VulkanLoader::keepDriversLoaded() {
#ifndef _WIN32
  SharedLibrary::keepLoaded("/libvulkan_");
  SharedLibrary::keepLoaded("/libVkLayer_");
#endif
}

std::uint64_t VulkanLoader::createSurfaceWith(const char* function, void* instance, const void* createInfo) const {
  using Create = VkResult(VKAPI_PTR*)(VkInstance, const void*, const VkAllocationCallbacks*, VkSurfaceKHR*);
  auto* handle = static_cast<VkInstance>(instance);
  const auto create = reinterpret_cast<Create>(reinterpret_cast<PFN_vkGetInstanceProcAddr>(entry_)(handle, function));
  if (!create) fail("Vulkan lacks {}", function);
  VkSurfaceKHR surface = VK_NULL_HANDLE;
  const VkResult result = create(handle, createInfo, nullptr, &surface);
  if (result != VK_SUCCESS) fail("{} failed with VkResult {}", function, static_cast<int>(result));
  return std::bit_cast<std::uint64_t>(surface);
}

}  // namespace marsh
