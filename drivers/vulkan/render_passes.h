#pragma once

#include "vulkan/resources.h"

namespace marsh::vulkan {

struct RenderPassKey {
  Attachments format;
  bool clears = true;
  /// A later pass may go on from the depth and samples of this one.
  bool isContinued = true;

  bool operator==(const RenderPassKey&) const = default;
};

/// Render passes of one subpass: attachment 0 is colour, 1 is depth, and 2 takes the average of several samples. They
/// change no layout, so that all barriers are TrackedImage's. Those of one Attachments are compatible.
class RenderPasses {
 public:
  explicit RenderPasses(Gpu& gpu) : gpu_(gpu) {}

  VkRenderPass get(const RenderPassKey& key);
  /// A target whose contents are undefined. `blitFormat` is as in ImageDescription.
  GpuTexture createTarget(MemoryAllocator& allocator, Size size, const Attachments& format, VkFormat blitFormat);

 private:
  Gpu& gpu_;
  std::vector<std::pair<RenderPassKey, Owned<VkRenderPass>>> passes_;
};

}  // namespace marsh::vulkan
