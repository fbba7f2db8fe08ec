#pragma once

#include "video/backend.h"
#include "vulkan/frames.h"

namespace marsh::vulkan {

/// Moves data between the CPU and resident memory, through staging buffers.
class Transfers {
 public:
  using Parts = std::span<const std::span<const std::byte>>;

  Transfers(Gpu& gpu, MemoryAllocator& allocator, Frames& frames) : gpu_(gpu), allocator_(allocator), frames_(frames) {}

  /// A buffer of vertices and indices that holds `parts` end to end.
  GpuBuffer uploadBuffer(Parts parts);
  GpuGeometry uploadGeometry(const GeometryDescription& description);
  void updateGeometry(GpuGeometry& geometry, const GeometryDescription& description);
  GpuImage uploadTexture(const TextureDescription& description);
  /// Lets the draws that follow read the buffers uploaded so far: one barrier serves them all.
  void publishBuffers();

  /// Waits for the GPU. The image must have four bytes a pixel, and is left ready for sampling.
  Image download(GpuImage& image);

 private:
  GpuBuffer createMeshBuffer(VkDeviceSize size);
  /// The buffer lasts as long as the open submission.
  VkBuffer stage(Parts parts, std::string_view action);
  /// Makes `stages` wait for the transfers so far, and for `alsoAfter`.
  void recordBarrier(VkPipelineStageFlags stages, VkAccessFlags accesses, VkPipelineStageFlags alsoAfter = 0);

  Gpu& gpu_;
  MemoryAllocator& allocator_;
  Frames& frames_;
  bool hasNewBuffers_ = false;
  std::uint64_t stagedSerial_ = 0;
  VkDeviceSize stagedBytes_ = 0;
};

}  // namespace marsh::vulkan
