#pragma once

#include <marshlight/core/geometry.h>

#include "video/backend.h"
#include "vulkan/memory.h"

namespace marsh::vulkan {

struct GpuBuffer {
  Allocation memory;
  Owned<VkBuffer> handle;
};

GpuBuffer createBuffer(Gpu& gpu, MemoryAllocator& allocator, VkDeviceSize size, VkBufferUsageFlags usage, MemoryUse use,
                       std::string_view action);

/// `size` bytes of vec4, for shaders to read as a samplerBuffer.
Owned<VkBufferView> createDataView(Gpu& gpu, VkBuffer buffer, VkDeviceSize offset, VkDeviceSize size);

/// What commands do with an image: all that a barrier needs to know of either side.
struct ImageUse {
  VkImageLayout layout = VK_IMAGE_LAYOUT_UNDEFINED;
  VkPipelineStageFlags stages = VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT;
  VkAccessFlags reads = 0;
  VkAccessFlags writes = 0;
};

inline constexpr ImageUse kCopiedFrom{VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, VK_PIPELINE_STAGE_TRANSFER_BIT,
                                      VK_ACCESS_TRANSFER_READ_BIT, 0};
inline constexpr ImageUse kCopiedTo{VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, VK_PIPELINE_STAGE_TRANSFER_BIT, 0,
                                    VK_ACCESS_TRANSFER_WRITE_BIT};
inline constexpr ImageUse kSampled{VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL,
                                   VK_PIPELINE_STAGE_VERTEX_SHADER_BIT | VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT,
                                   VK_ACCESS_SHADER_READ_BIT, 0};
inline constexpr ImageUse kDrawnInto{VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL,
                                     VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT, VK_ACCESS_COLOR_ATTACHMENT_READ_BIT,
                                     VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT};
inline constexpr ImageUse kDepthTested{
    VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL,
    VK_PIPELINE_STAGE_EARLY_FRAGMENT_TESTS_BIT | VK_PIPELINE_STAGE_LATE_FRAGMENT_TESTS_BIT,
    VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_READ_BIT, VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT};

enum class Contents : std::uint8_t { Keep, Discard };

/// An image, and the last use that was recorded for it.
struct TrackedImage {
  VkImage handle = VK_NULL_HANDLE;
  VkImageAspectFlags aspect = VK_IMAGE_ASPECT_COLOR_BIT;
  ImageUse last{};

  /// Records the barrier that `next` needs, if any.
  void prepare(const Gpu& gpu, VkCommandBuffer commands, const ImageUse& next, Contents contents = Contents::Keep);
};

struct ImageDescription {
  Size size;
  VkFormat format = VK_FORMAT_UNDEFINED;
  VkImageUsageFlags usage = 0;
  std::uint32_t levels = 1;
  VkSampleCountFlagBits samples = VK_SAMPLE_COUNT_1_BIT;
  /// How blits see the same bytes, if not as `format`.
  VkFormat blitFormat = VK_FORMAT_UNDEFINED;
};

struct GpuImage : TrackedImage {
  Size size;
  Allocation memory;
  Owned<VkImage> image;
  Owned<VkImageView> view;
};

GpuImage createImage(Gpu& gpu, MemoryAllocator& allocator, const ImageDescription& description);

/// What a pipeline must know of the target that it draws into.
struct Attachments {
  VkFormat color = VK_FORMAT_UNDEFINED;
  VkFormat depth = VK_FORMAT_UNDEFINED;
  VkSampleCountFlagBits samples = VK_SAMPLE_COUNT_1_BIT;
  /// A depth target has a colour attachment that is never written, so that shaders need no variant without an output.
  TargetFormat kind = TargetFormat::Color;

  bool operator==(const Attachments&) const = default;
};

/// Only a target has more than `color`.
struct GpuTexture {
  GpuImage color;
  GpuImage depth;
  /// With several samples, passes draw into this and end by averaging it into `color`.
  GpuImage samples;
  Attachments format;
  Owned<VkFramebuffer> framebuffer;

  GpuImage& getSampled() { return format.kind == TargetFormat::Depth ? depth : color; }
};

/// Data, vertices and then indices, in one buffer.
struct GpuGeometry {
  GpuBuffer buffer;
  Owned<VkBufferView> data;
  VkDeviceSize capacity = 0;
  VkDeviceSize vertexOffset = 0;
  VkDeviceSize indexOffset = 0;
  VkIndexType indexType = VK_INDEX_TYPE_UINT32;
  std::uint32_t indexCount = 0;
  /// From Pipelines::findLayout.
  std::uint32_t layout = 0;
};

inline VkExtent2D toExtent(Size size) {
  return {static_cast<std::uint32_t>(size.width), static_cast<std::uint32_t>(size.height)};
}

constexpr VkImageSubresourceLayers colorLevel(std::uint32_t level) {
  return {VK_IMAGE_ASPECT_COLOR_BIT, level, 0, 1};
}

}  // namespace marsh::vulkan
