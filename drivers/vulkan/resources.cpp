#include "vulkan/resources.h"

#include <algorithm>

#include "core/fail.h"

namespace marsh::vulkan {
namespace {

VkImageSubresourceRange allLevels(VkImageAspectFlags aspect) {
  return {aspect, 0, VK_REMAINING_MIP_LEVELS, 0, 1};
}

}  // namespace

GpuBuffer createBuffer(Gpu& gpu, MemoryAllocator& allocator, VkDeviceSize size, VkBufferUsageFlags usage, MemoryUse use,
                       std::string_view action) {
  GpuBuffer buffer;
  const VkBufferCreateInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size, .usage = usage};
  buffer.handle = gpu.make(gpu.vkCreateBuffer, gpu.vkDestroyBuffer, info, action);
  VkMemoryRequirements needs{};
  gpu.vkGetBufferMemoryRequirements(gpu.device, *buffer.handle, &needs);
  buffer.memory = allocator.allocate(needs, use, MemoryContent::Buffers, action);
  gpu.check(gpu.vkBindBufferMemory(gpu.device, *buffer.handle, buffer.memory.getMemory(), buffer.memory.getOffset()),
            action);
  return buffer;
}

Owned<VkBufferView> createDataView(Gpu& gpu, VkBuffer buffer, VkDeviceSize offset, VkDeviceSize size) {
  if (size / sizeof(glm::vec4) > gpu.adapter.properties.limits.maxTexelBufferElements) {
    fail("{} bytes of poses, morph targets or lights are too many for this Vulkan driver", size);
  }
  const VkBufferViewCreateInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO,
                                    .buffer = buffer,
                                    .format = VK_FORMAT_R32G32B32A32_SFLOAT,
                                    .offset = offset,
                                    .range = size};
  return gpu.make(gpu.vkCreateBufferView, gpu.vkDestroyBufferView, info, "store poses, morph targets or lights");
}

void TrackedImage::prepare(const Gpu& gpu, VkCommandBuffer commands, const ImageUse& next, Contents contents) {
  if (next.layout == last.layout && (last.writes | next.writes) == 0) return;
  const VkImageMemoryBarrier barrier{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                     .srcAccessMask = last.writes,
                                     .dstAccessMask = next.reads | next.writes,
                                     .oldLayout = contents == Contents::Keep ? last.layout : VK_IMAGE_LAYOUT_UNDEFINED,
                                     .newLayout = next.layout,
                                     .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                     .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                     .image = handle,
                                     .subresourceRange = allLevels(aspect)};
  gpu.vkCmdPipelineBarrier(commands, last.stages, next.stages, 0, 0, nullptr, 0, nullptr, 1, &barrier);
  last = next;
}

GpuImage createImage(Gpu& gpu, MemoryAllocator& allocator, const ImageDescription& description) {
  const auto [width, height] = toExtent(description.size);
  const VkPhysicalDeviceLimits& limits = gpu.adapter.properties.limits;
  const std::uint32_t limit =
      std::min({limits.maxImageDimension2D, limits.maxFramebufferWidth, limits.maxFramebufferHeight});
  if (std::max(width, height) > limit) {
    fail("{}x{} is too large for this Vulkan driver, whose limit is {} pixels a side", width, height, limit);
  }
  const std::string action = fmt::format("make a {}x{} image", width, height);
  const bool hasTwoFormats = description.blitFormat != VK_FORMAT_UNDEFINED;
  const VkImageCreateInfo info{.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                               .flags = hasTwoFormats ? VkImageCreateFlags{VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT} : 0,
                               .imageType = VK_IMAGE_TYPE_2D,
                               .format = hasTwoFormats ? description.blitFormat : description.format,
                               .extent = {width, height, 1},
                               .mipLevels = description.levels,
                               .arrayLayers = 1,
                               .samples = description.samples,
                               .usage = description.usage};
  GpuImage image;
  image.size = description.size;
  image.image = gpu.make(gpu.vkCreateImage, gpu.vkDestroyImage, info, action);
  image.handle = *image.image;
  if (description.usage & VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT) image.aspect = VK_IMAGE_ASPECT_DEPTH_BIT;

  VkMemoryRequirements needs{};
  gpu.vkGetImageMemoryRequirements(gpu.device, image.handle, &needs);
  image.memory = allocator.allocate(needs, MemoryUse::Resident, MemoryContent::Images, action);
  gpu.check(gpu.vkBindImageMemory(gpu.device, image.handle, image.memory.getMemory(), image.memory.getOffset()),
            action);

  const VkImageViewCreateInfo view{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                   .image = image.handle,
                                   .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                   .format = description.format,
                                   .subresourceRange = allLevels(image.aspect)};
  image.view = gpu.make(gpu.vkCreateImageView, gpu.vkDestroyImageView, view, action);
  return image;
}

}  // namespace marsh::vulkan
