#include "vulkan/frames.h"

#include <algorithm>

namespace marsh::vulkan {
namespace {

constexpr VkDeviceSize kFirstChunkSize = VkDeviceSize{256} << 10;
constexpr VkBufferUsageFlags kStreamUsage = VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT |
                                            VK_BUFFER_USAGE_INDEX_BUFFER_BIT |
                                            VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT;

}  // namespace

Frames::Frames(Gpu& gpu, MemoryAllocator& allocator) : gpu_(gpu), allocator_(allocator) {
  constexpr std::string_view kAction = "make a command buffer";
  for (Frame& frame : frames_) {
    const VkCommandPoolCreateInfo pool{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                       .flags = VK_COMMAND_POOL_CREATE_TRANSIENT_BIT,
                                       .queueFamilyIndex = gpu.adapter.graphicsFamily};
    frame.pool = gpu.make(gpu.vkCreateCommandPool, gpu.vkDestroyCommandPool, pool, kAction);
    const VkCommandBufferAllocateInfo commands{
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = *frame.pool, .commandBufferCount = 1};
    gpu.check(gpu.vkAllocateCommandBuffers(gpu.device, &commands, &frame.commands), kAction);
    const VkFenceCreateInfo fence{.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    frame.fence = gpu.make(gpu.vkCreateFence, gpu.vkDestroyFence, fence, kAction);
  }
}

VkCommandBuffer Frames::record() {
  gpu_.requireAlive();
  if (isOpen_) return getFrame(serial_).commands;
  if (serial_ >= kFramesInFlight) waitFor(serial_ + 1 - kFramesInFlight);
  Frame& frame = getFrame(serial_ + 1);
  gpu_.check(gpu_.vkResetCommandPool(gpu_.device, *frame.pool, 0), "begin a frame");
  const VkCommandBufferBeginInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                      .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
  gpu_.check(gpu_.vkBeginCommandBuffer(frame.commands, &info), "begin a frame");
  for (Chunk& chunk : frame.chunks) chunk.used = 0;
  frame.views.clear();
  ++serial_;
  isOpen_ = true;
  return frame.commands;
}

BufferPlace Frames::stream(std::span<const std::byte> bytes, VkDeviceSize alignment) {
  record();
  std::vector<Chunk>& chunks = getFrame(serial_).chunks;
  auto chunk = std::ranges::find_if(
      chunks, [&](const Chunk& known) { return roundUp(known.used, alignment) + bytes.size() <= known.size; });
  if (chunk == chunks.end()) {
    const VkDeviceSize size =
        std::max<VkDeviceSize>(bytes.size(), chunks.empty() ? kFirstChunkSize : chunks.back().size * 3 / 2);
    chunk = chunks.insert(chunk, {createBuffer(gpu_, allocator_, size, kStreamUsage, MemoryUse::Stream,
                                               "store a frame's instances and materials"),
                                  size});
  }
  const VkDeviceSize offset = roundUp(chunk->used, alignment);
  chunk->buffer.memory.write(gpu_, offset, bytes);
  chunk->used = offset + bytes.size();
  return {*chunk->buffer.handle, offset};
}

VkBufferView Frames::streamData(std::span<const glm::vec4> data) {
  const BufferPlace place = stream(std::as_bytes(data), kUniformAlignment);
  return *getFrame(serial_).views.emplace_back(createDataView(gpu_, place.buffer, place.offset, data.size_bytes()));
}

void Frames::submit(VkSemaphore wait, VkSemaphore signal) {
  gpu_.requireAlive();
  if (!std::exchange(isOpen_, false)) return;
  const Frame& frame = getFrame(serial_);
  const VkPipelineStageFlags waitStage = kCopiedTo.stages;
  const VkSubmitInfo info{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                          .waitSemaphoreCount = wait ? 1U : 0U,
                          .pWaitSemaphores = &wait,
                          .pWaitDstStageMask = &waitStage,
                          .commandBufferCount = 1,
                          .pCommandBuffers = &frame.commands,
                          .signalSemaphoreCount = signal ? 1U : 0U,
                          .pSignalSemaphores = &signal};
  // Later frames rely on the uploads and layout changes in this one.
  gpu_.checkOrGiveUp(gpu_.vkEndCommandBuffer(frame.commands), "record a frame");
  gpu_.checkOrGiveUp(gpu_.vkQueueSubmit(gpu_.graphicsQueue, 1, &info, *frame.fence), "submit a frame");
}

void Frames::finish() {
  submit();
  waitFor(serial_);
}

void Frames::waitFor(std::uint64_t serial) {
  for (; finished_ < serial; ++finished_) {
    const VkFence& fence = *getFrame(finished_ + 1).fence;
    gpu_.checkOrGiveUp(gpu_.vkWaitForFences(gpu_.device, 1, &fence, VK_TRUE, UINT64_MAX), "finish a frame");
    gpu_.checkOrGiveUp(gpu_.vkResetFences(gpu_.device, 1, &fence), "finish a frame");
  }
  while (!retired_.empty() && retired_.front().first <= finished_) retired_.pop_front();
}

}  // namespace marsh::vulkan
