#include "vulkan/transfers.h"

namespace marsh::vulkan {
namespace {

/// A submission is sent off once it holds this much, so that loading a scene does not keep a second copy of it.
constexpr VkDeviceSize kStagingBudget = VkDeviceSize{32} << 20;
constexpr std::string_view kStoreMesh = "store a mesh";

VkDeviceSize sizeOf(Transfers::Parts parts) {
  VkDeviceSize size = 0;
  for (const std::span<const std::byte> part : parts) size += part.size();
  return size;
}

VkFormat toVulkan(TextureFormat format) {
  if (format == TextureFormat::Unorm16) return VK_FORMAT_R16G16B16A16_UNORM;
  return format == TextureFormat::Srgb8 ? VK_FORMAT_R8G8B8A8_SRGB : VK_FORMAT_R8G8B8A8_UNORM;
}

VkBufferImageCopy wholeLevel(std::uint32_t level, Size size, VkDeviceSize bufferOffset) {
  const auto [width, height] = toExtent(size);
  return {.bufferOffset = bufferOffset, .imageSubresource = colorLevel(level), .imageExtent = {width, height, 1}};
}

}  // namespace

GpuBuffer Transfers::createMeshBuffer(VkDeviceSize size) {
  constexpr VkBufferUsageFlags kUsage = VK_BUFFER_USAGE_TRANSFER_DST_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT |
                                        VK_BUFFER_USAGE_INDEX_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT;
  return createBuffer(gpu_, allocator_, size, kUsage, MemoryUse::Resident, kStoreMesh);
}

GpuBuffer Transfers::uploadBuffer(Parts parts) {
  const VkBufferCopy whole{.size = sizeOf(parts)};
  GpuBuffer buffer = createMeshBuffer(whole.size);
  VkBuffer staged = stage(parts, kStoreMesh);
  gpu_.vkCmdCopyBuffer(frames_.record(), staged, *buffer.handle, 1, &whole);
  hasNewBuffers_ = true;
  return buffer;
}

GpuGeometry Transfers::uploadGeometry(const GeometryDescription& description) {
  std::array parts = {std::as_bytes(description.data), std::as_bytes(description.vertices),
                      std::as_bytes(description.indices)};
  const std::vector<std::uint16_t> narrow = description.narrowIndices();
  if (!narrow.empty()) parts[2] = std::as_bytes(std::span(narrow));
  GpuGeometry geometry{.buffer = uploadBuffer(parts),
                       .capacity = sizeOf(parts),
                       .vertexOffset = parts[0].size(),
                       .indexOffset = parts[0].size() + parts[1].size(),
                       .indexType = narrow.empty() ? VK_INDEX_TYPE_UINT32 : VK_INDEX_TYPE_UINT16,
                       .indexCount = countOf(description.indices)};
  try {
    if (!parts[0].empty()) geometry.data = createDataView(gpu_, *geometry.buffer.handle, 0, parts[0].size());
  } catch (...) {
    frames_.retire(std::move(geometry));  // The copy into it is recorded already.
    throw;
  }
  return geometry;
}

void Transfers::updateGeometry(GpuGeometry& geometry, const GeometryDescription& description) {
  const std::array parts = {std::as_bytes(description.vertices), std::as_bytes(description.indices)};
  if (const VkDeviceSize size = sizeOf(parts); size > geometry.capacity) {
    const VkDeviceSize capacity = size + size / 2;
    frames_.retire(std::exchange(geometry.buffer, createMeshBuffer(capacity)));
    geometry.capacity = capacity;
  }
  recordBarrier(VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_WRITE_BIT, VK_PIPELINE_STAGE_VERTEX_INPUT_BIT);
  VkDeviceSize offset = 0;
  for (const std::span<const std::byte> part : parts) {
    const BufferPlace source = frames_.stream(part, sizeof(float));
    const VkBufferCopy copy{source.offset, offset, part.size()};
    gpu_.vkCmdCopyBuffer(frames_.record(), source.buffer, *geometry.buffer.handle, 1, &copy);
    offset += part.size();
  }
  geometry.indexOffset = parts[0].size();
  geometry.indexType = VK_INDEX_TYPE_UINT32;
  geometry.indexCount = countOf(description.indices);
  hasNewBuffers_ = true;
}

GpuImage Transfers::uploadTexture(const TextureDescription& description) {
  GpuImage image = createImage(gpu_, allocator_,
                               {.size = description.size,
                                .format = toVulkan(description.format),
                                .usage = VK_IMAGE_USAGE_TRANSFER_DST_BIT | VK_IMAGE_USAGE_SAMPLED_BIT,
                                .levels = countOf(description.levels)});
  std::vector<VkBufferImageCopy> copies;
  Size size = description.size;
  VkDeviceSize offset = 0;
  for (const std::span<const std::byte> level : description.levels) {
    copies.push_back(wholeLevel(countOf(copies), size, offset));
    size = halve(size);
    offset += level.size();
  }
  VkBuffer staged = stage(description.levels, "store a texture");
  VkCommandBuffer commands = frames_.record();
  image.prepare(gpu_, commands, kCopiedTo);
  gpu_.vkCmdCopyBufferToImage(commands, staged, image.handle, kCopiedTo.layout, countOf(copies), copies.data());
  image.prepare(gpu_, commands, kSampled);
  return image;
}

void Transfers::publishBuffers() {
  if (!hasNewBuffers_) return;
  recordBarrier(
      VK_PIPELINE_STAGE_VERTEX_INPUT_BIT | VK_PIPELINE_STAGE_VERTEX_SHADER_BIT | VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT,
      VK_ACCESS_VERTEX_ATTRIBUTE_READ_BIT | VK_ACCESS_INDEX_READ_BIT | VK_ACCESS_SHADER_READ_BIT);
  hasNewBuffers_ = false;
}

Image Transfers::download(GpuImage& image) {
  Image pixels(image.size);
  const std::span<std::byte> bytes = std::as_writable_bytes(pixels.getPixels());
  const GpuBuffer buffer = createBuffer(gpu_, allocator_, bytes.size(), VK_BUFFER_USAGE_TRANSFER_DST_BIT,
                                        MemoryUse::Readback, "read pixels");
  VkCommandBuffer commands = frames_.record();
  const VkBufferImageCopy copy = wholeLevel(0, image.size, 0);
  image.prepare(gpu_, commands, kCopiedFrom);
  gpu_.vkCmdCopyImageToBuffer(commands, image.handle, kCopiedFrom.layout, *buffer.handle, 1, &copy);
  image.prepare(gpu_, commands, kSampled);
  recordBarrier(VK_PIPELINE_STAGE_HOST_BIT, VK_ACCESS_HOST_READ_BIT);
  frames_.finish();
  buffer.memory.read(gpu_, bytes);
  return pixels;
}

VkBuffer Transfers::stage(Parts parts, std::string_view action) {
  if (stagedSerial_ == frames_.getSerial() && stagedBytes_ >= kStagingBudget) frames_.submit();
  frames_.record();
  if (std::exchange(stagedSerial_, frames_.getSerial()) != frames_.getSerial()) stagedBytes_ = 0;

  GpuBuffer buffer =
      createBuffer(gpu_, allocator_, sizeOf(parts), VK_BUFFER_USAGE_TRANSFER_SRC_BIT, MemoryUse::Staging, action);
  VkDeviceSize offset = 0;
  for (const std::span<const std::byte> part : parts) {
    if (!part.empty()) buffer.memory.write(gpu_, offset, part);
    offset += part.size();
  }
  stagedBytes_ += offset;
  VkBuffer handle = *buffer.handle;
  frames_.retire(std::move(buffer));
  return handle;
}

void Transfers::recordBarrier(VkPipelineStageFlags stages, VkAccessFlags accesses, VkPipelineStageFlags alsoAfter) {
  const VkMemoryBarrier barrier{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                .dstAccessMask = accesses};
  gpu_.vkCmdPipelineBarrier(frames_.record(), VK_PIPELINE_STAGE_TRANSFER_BIT | alsoAfter, stages, 0, 1, &barrier, 0,
                            nullptr, 0, nullptr);
}

}  // namespace marsh::vulkan
