#include "vulkan/gpu.h"

#include <array>

#include "core/fail.h"

// clang-format off
#define MARSHLIGHT_VULKAN_DEVICE_FUNCTIONS(X) \
  X(vkDestroyDevice) X(vkAllocateCommandBuffers) X(vkAllocateDescriptorSets) X(vkAllocateMemory) \
  X(vkBeginCommandBuffer) X(vkBindBufferMemory) X(vkBindImageMemory) X(vkCmdBeginRenderPass) \
  X(vkCmdBindDescriptorSets) X(vkCmdBindIndexBuffer) X(vkCmdBindPipeline) X(vkCmdBindVertexBuffers) X(vkCmdBlitImage) \
  X(vkCmdCopyBuffer) X(vkCmdCopyBufferToImage) X(vkCmdCopyImageToBuffer) X(vkCmdDrawIndexed) X(vkCmdEndRenderPass) \
  X(vkCmdPipelineBarrier) X(vkCmdSetScissor) X(vkCmdSetViewport) X(vkCreateBuffer) X(vkCreateCommandPool) \
  X(vkCreateDescriptorPool) X(vkCreateDescriptorSetLayout) X(vkCreateFence) X(vkCreateFramebuffer) \
  X(vkCreateGraphicsPipelines) X(vkCreateImage) X(vkCreateImageView) X(vkCreatePipelineCache) \
  X(vkCreatePipelineLayout) X(vkCreateRenderPass) X(vkCreateSampler) X(vkCreateSemaphore) X(vkCreateShaderModule) \
  X(vkDestroyBuffer) X(vkDestroyCommandPool) X(vkDestroyDescriptorPool) X(vkDestroyDescriptorSetLayout) \
  X(vkDestroyFence) X(vkDestroyFramebuffer) X(vkDestroyImage) X(vkDestroyImageView) X(vkDestroyPipeline) \
  X(vkDestroyPipelineCache) X(vkDestroyPipelineLayout) X(vkDestroyRenderPass) X(vkDestroySampler) \
  X(vkDestroySemaphore) X(vkDestroyShaderModule) X(vkDeviceWaitIdle) X(vkEndCommandBuffer) \
  X(vkFlushMappedMemoryRanges) X(vkFreeMemory) X(vkGetBufferMemoryRequirements) X(vkGetDeviceQueue) \
  X(vkGetImageMemoryRequirements) X(vkInvalidateMappedMemoryRanges) X(vkMapMemory) X(vkQueueSubmit) \
  X(vkResetCommandPool) X(vkResetDescriptorPool) X(vkResetFences) X(vkUpdateDescriptorSets) X(vkWaitForFences) \
  X(vkCmdClearAttachments) X(vkCreateBufferView) X(vkDestroyBufferView)
#define MARSHLIGHT_VULKAN_SWAPCHAIN_FUNCTIONS(X) \
  X(vkAcquireNextImageKHR) X(vkCreateSwapchainKHR) X(vkDestroySwapchainKHR) X(vkGetSwapchainImagesKHR) \
  X(vkQueuePresentKHR)
// clang-format on

namespace marsh::vulkan {

// Delegating makes the destructor run if this throws.
Gpu::Gpu(const Instance& instance, const Adapter& chosen) : Gpu(chosen) {
  const float priority = 1.0f;
  const auto queueOf = [&](std::uint32_t family) {
    return VkDeviceQueueCreateInfo{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                   .queueFamilyIndex = family,
                                   .queueCount = 1,
                                   .pQueuePriorities = &priority};
  };
  const std::array queues = {queueOf(adapter.graphicsFamily), queueOf(adapter.presentFamily)};
  std::vector<const char*> extensions;
  if (!instance.isHeadless()) extensions.push_back(VK_KHR_SWAPCHAIN_EXTENSION_NAME);
  if (adapter.hasBresenhamLines) extensions.push_back(VK_EXT_LINE_RASTERIZATION_EXTENSION_NAME);
  const VkPhysicalDeviceLineRasterizationFeaturesEXT lines{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_LINE_RASTERIZATION_FEATURES_EXT, .bresenhamLines = VK_TRUE};
  const VkPhysicalDeviceFeatures features{.largePoints = adapter.hasLargePoints,
                                          .samplerAnisotropy = adapter.hasAnisotropy};
  const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                .pNext = adapter.hasBresenhamLines ? &lines : nullptr,
                                .queueCreateInfoCount = adapter.graphicsFamily == adapter.presentFamily ? 1U : 2U,
                                .pQueueCreateInfos = queues.data(),
                                .enabledExtensionCount = countOf(extensions),
                                .ppEnabledExtensionNames = extensions.data(),
                                .pEnabledFeatures = &features};
  checkResult(instance.vkCreateDevice(adapter.handle, &info, nullptr, &device), "open the GPU");
  loadFunctions(instance);
  vkGetDeviceQueue(device, adapter.graphicsFamily, 0, &graphicsQueue);
  vkGetDeviceQueue(device, adapter.presentFamily, 0, &presentQueue);
  instance.vkGetPhysicalDeviceMemoryProperties(adapter.handle, &memory);
}

Gpu::~Gpu() {
  if (vkDestroyDevice) vkDestroyDevice(device, nullptr);
}

void Gpu::loadFunctions(const Instance& instance) {
  const auto load = [&](const char* name) {
    const PFN_vkVoidFunction function = instance.vkGetDeviceProcAddr(device, name);
    if (!function) fail("the Vulkan driver lacks {}", name);
    return function;
  };
#define MARSHLIGHT_LOAD(name) name = reinterpret_cast<PFN_##name>(load(#name));
  MARSHLIGHT_VULKAN_DEVICE_FUNCTIONS(MARSHLIGHT_LOAD)
  if (!instance.isHeadless()) {
    MARSHLIGHT_VULKAN_SWAPCHAIN_FUNCTIONS(MARSHLIGHT_LOAD)
  }
}

void Gpu::check(VkResult result, std::string_view action) {
  if (result == VK_ERROR_DEVICE_LOST) checkOrGiveUp(result, action);
  checkResult(result, action);
}

void Gpu::checkOrGiveUp(VkResult result, std::string_view action) {
  try {
    checkResult(result, action);
  } catch (const Error& error) {
    fatalError_ = fmt::format("{}. Create a new Device to go on.", error.what());
    requireAlive();
  }
}

void Gpu::requireAlive() const {
  if (!fatalError_.empty()) throw Error(fatalError_);
}

}  // namespace marsh::vulkan
