#include "drivers/patched_vulkan.h"

#include <array>

#include "common/vulkan_loader.h"

namespace marsh::test {
namespace {

// Vulkan's functions carry no pointer for their caller's use.
PatchedVulkan* running = nullptr;
PFN_vkGetInstanceProcAddr realInstanceEntry = nullptr;
PFN_vkGetDeviceProcAddr realDeviceEntry = nullptr;
VkDevice lastDevice = VK_NULL_HANDLE;

}  // namespace

class PatchedPlatform final : public VulkanPlatform {
 public:
  PatchedPlatform() { realInstanceEntry = reinterpret_cast<PFN_vkGetInstanceProcAddr>(loader_.getLoaderEntry()); }

  [[nodiscard]] Function getLoaderEntry() const override { return reinterpret_cast<Function>(findForInstance); }
  [[nodiscard]] std::span<const char* const> getInstanceExtensions() const override {
    return std::span(kExtensions).first(startedWithWindow_ ? 1 : 0);
  }
  [[nodiscard]] bool hasWindow() const override { return running->hasWindow; }
  std::uint64_t createSurface(void*) override { return ++running->surfacesMade; }
  void keepDriversLoaded() override { loader_.keepDriversLoaded(); }

 private:
  static constexpr std::array kExtensions = {VK_KHR_SURFACE_EXTENSION_NAME};

  static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL findForDevice(VkDevice device, const char* name) {
    lastDevice = device;
    return PatchedVulkan::substitute(name, realDeviceEntry(device, name));
  }

  static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL findForInstance(VkInstance instance, const char* name) {
    const PFN_vkVoidFunction real = realInstanceEntry(instance, name);
    if (name != std::string_view("vkGetDeviceProcAddr")) return PatchedVulkan::substitute(name, real);
    realDeviceEntry = reinterpret_cast<PFN_vkGetDeviceProcAddr>(real);
    return reinterpret_cast<PFN_vkVoidFunction>(findForDevice);
  }

  VulkanLoader loader_;
  bool startedWithWindow_ = running->hasWindow;
};

PatchedVulkan::PatchedVulkan() {
  running = this;
}

PatchedVulkan::~PatchedVulkan() {
  running = nullptr;
}

std::unique_ptr<VulkanPlatform> PatchedVulkan::makePlatform() {
  return std::make_unique<PatchedPlatform>();
}

std::unique_ptr<VideoDriver> PatchedVulkan::open(Size size, const VulkanOptions& options) {
  return std::make_unique<VideoDriver>(createVulkanBackend(makePlatform(), logger, options), size, jobs, logger);
}

PFN_vkVoidFunction PatchedVulkan::findReal(const char* name) {
  return realDeviceEntry(lastDevice, name);
}

PFN_vkVoidFunction PatchedVulkan::substitute(const char* name, PFN_vkVoidFunction real) {
  const auto found = running->patches_.find(name);
  if (found == running->patches_.end()) return real;
  *found->second.real = real;
  return found->second.replacement;
}

}  // namespace marsh::test
