#include "vulkan/instance.h"

#include <fmt/format.h>
#include <marshlight/core/logger.h>

#include <algorithm>
#include <bit>

#include "core/fail.h"

namespace marsh::vulkan {
namespace {

std::string describe(VkResult result) {
  switch (result) {
    case VK_ERROR_OUT_OF_HOST_MEMORY:
      return "out of memory";
    case VK_ERROR_OUT_OF_DEVICE_MEMORY:
      return "out of GPU memory";
    case VK_ERROR_DEVICE_LOST:
      return "the device was lost";
    case VK_ERROR_INITIALIZATION_FAILED:
      return "no driver started";
    case VK_ERROR_INCOMPATIBLE_DRIVER:
      return "no driver for Vulkan 1.1 is installed; install Mesa or the GPU's driver";
    case VK_ERROR_SURFACE_LOST_KHR:
      return "the window has gone";
    case VK_ERROR_NATIVE_WINDOW_IN_USE_KHR:
      return "another API draws into the window";
    default:
      return fmt::format("VkResult {}", static_cast<int>(result));
  }
}

VKAPI_ATTR VkBool32 VKAPI_CALL receiveMessage(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                                              VkDebugUtilsMessageTypeFlagsEXT type,
                                              const VkDebugUtilsMessengerCallbackDataEXT* message, void* logger) {
  LogLevel level = severity == VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT ? LogLevel::Error : LogLevel::Warning;
  // The loader complains in this way of every installed driver that does not suit the machine.
  if (type == VK_DEBUG_UTILS_MESSAGE_TYPE_GENERAL_BIT_EXT) level = LogLevel::Debug;
  try {
    static_cast<Logger*>(logger)->log(level, message->pMessage);
  } catch (...) {  // NOLINT(bugprone-empty-catch): a sink's exception cannot pass through the loader's C code.
  }
  return VK_FALSE;
}

}  // namespace

void checkResult(VkResult result, std::string_view action) {
  if (result < 0) fail("Vulkan cannot {}: {}", action, describe(result));
}

bool hasExtension(const std::vector<VkExtensionProperties>& extensions, std::string_view name) {
  return std::ranges::any_of(extensions, [&](const auto& extension) { return extension.extensionName == name; });
}

template <class Function>
Function Instance::load(const char* name) const {
  const auto function = reinterpret_cast<PFN_vkGetInstanceProcAddr>(platform_->getLoaderEntry())(instance_, name);
  if (!function) fail("Vulkan 1.1 is needed, but the loader lacks {}", name);
  return reinterpret_cast<Function>(function);
}

#define MARSHLIGHT_FIND(name) load<PFN_##name>(#name)
#define MARSHLIGHT_LOAD(name) name = MARSHLIGHT_FIND(name);

// Delegating makes the destructor run if this throws.
Instance::Instance(std::unique_ptr<VulkanPlatform> platform, Logger& logger) : Instance(std::move(platform)) {
  // The loader itself offers this, so asking first would only load every driver one more time.
  std::vector<const char*> extensions = {VK_EXT_DEBUG_UTILS_EXTENSION_NAME};
  std::ranges::copy(platform_->getInstanceExtensions(), std::back_inserter(extensions));
  const VkDebugUtilsMessengerCreateInfoEXT messages{.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
                                                    .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT |
                                                                       VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
                                                    .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_GENERAL_BIT_EXT |
                                                                   VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT |
                                                                   VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT,
                                                    .pfnUserCallback = receiveMessage,
                                                    .pUserData = &logger};
  const VkApplicationInfo application{
      .sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .pEngineName = "Marshlight", .apiVersion = VK_API_VERSION_1_1};
  const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                  .pNext = &messages,
                                  .pApplicationInfo = &application,
                                  .enabledExtensionCount = countOf(extensions),
                                  .ppEnabledExtensionNames = extensions.data()};
  VkInstance instance = VK_NULL_HANDLE;
  const VkResult result = MARSHLIGHT_FIND(vkCreateInstance)(&info, nullptr, &instance);
  if (result == VK_ERROR_EXTENSION_NOT_PRESENT) fail("Vulkan lacks one of {}", fmt::join(extensions, ", "));
  checkResult(result, "start");
  instance_ = instance;
  platform_->keepDriversLoaded();

  MARSHLIGHT_VULKAN_INSTANCE_FUNCTIONS(MARSHLIGHT_LOAD)
  if (!isHeadless()) {
    MARSHLIGHT_VULKAN_SURFACE_FUNCTIONS(MARSHLIGHT_LOAD)
  }
  destroyMessenger_ = MARSHLIGHT_FIND(vkDestroyDebugUtilsMessengerEXT);
  checkResult(MARSHLIGHT_FIND(vkCreateDebugUtilsMessengerEXT)(instance_, &messages, nullptr, &messenger_), "log");
}

Instance::~Instance() {
  dropSurface();
  if (messenger_) destroyMessenger_(instance_, messenger_, nullptr);
  if (vkDestroyInstance) vkDestroyInstance(instance_, nullptr);
}

VkSurfaceKHR Instance::getSurface() {
  if (!surface_) surface_ = std::bit_cast<VkSurfaceKHR>(platform_->createSurface(instance_));
  return surface_;
}

void Instance::dropSurface() {
  if (surface_) vkDestroySurfaceKHR(instance_, surface_, nullptr);
  surface_ = VK_NULL_HANDLE;
}

}  // namespace marsh::vulkan
