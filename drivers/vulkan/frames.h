#pragma once

#include <deque>

#include "vulkan/resources.h"

namespace marsh::vulkan {

/// The CPU records one submission while the GPU runs the one before.
inline constexpr std::size_t kFramesInFlight = 2;

struct BufferPlace {
  VkBuffer buffer = VK_NULL_HANDLE;
  VkDeviceSize offset = 0;
};

/// The submissions that are being recorded or run, with what each needs only for as long as that.
class Frames {
 public:
  Frames(Gpu& gpu, MemoryAllocator& allocator);

  /// The open command buffer. Opening one waits for the submission that had it last.
  VkCommandBuffer record();
  /// Counts submissions from 1: the open one, or else the last.
  [[nodiscard]] std::uint64_t getSerial() const { return serial_; }
  /// Copies uniforms, vertices or indices to where the open submission can read them.
  BufferPlace stream(std::span<const std::byte> bytes, VkDeviceSize alignment);
  /// The same for Pass::data, which is not empty.
  VkBufferView streamData(std::span<const glm::vec4> data);

  /// Submits what is open, if anything. Its transfers wait for `wait`.
  void submit(VkSemaphore wait = VK_NULL_HANDLE, VkSemaphore signal = VK_NULL_HANDLE);
  /// Submits, and waits for all.
  void finish();

  /// Destroys `resource` once the GPU has run all that is recorded so far.
  template <class Resource>
  void retire(Resource resource) {
    if (finished_ < serial_) retired_.emplace_back(serial_, std::make_shared<Resource>(std::move(resource)));
  }

 private:
  struct Chunk {
    GpuBuffer buffer;
    VkDeviceSize size = 0;
    VkDeviceSize used = 0;
  };

  struct Frame {
    Owned<VkCommandPool> pool;
    VkCommandBuffer commands = VK_NULL_HANDLE;
    Owned<VkFence> fence;
    std::vector<Chunk> chunks;
    std::vector<Owned<VkBufferView>> views;
  };

  Frame& getFrame(std::uint64_t serial) { return frames_[serial % kFramesInFlight]; }
  void waitFor(std::uint64_t serial);

  Gpu& gpu_;
  MemoryAllocator& allocator_;
  std::array<Frame, kFramesInFlight> frames_;
  std::uint64_t serial_ = 0;
  std::uint64_t finished_ = 0;
  bool isOpen_ = false;
  std::deque<std::pair<std::uint64_t, std::shared_ptr<void>>> retired_;
};

}  // namespace marsh::vulkan
