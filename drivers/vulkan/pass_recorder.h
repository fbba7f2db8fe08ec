#pragma once

#include "vulkan/descriptors.h"
#include "vulkan/pipelines.h"
#include "vulkan/transfers.h"

namespace marsh::vulkan {

using GpuGeometries = HandlePool<GeometryHandle, GpuGeometry>;

/// Turns passes into commands, and leaves out those that would change nothing.
class PassRecorder {
 public:
  PassRecorder(Gpu& gpu, MemoryAllocator& allocator, Frames& frames, Transfers& transfers, RenderPasses& renderPasses,
               GpuGeometries& geometries, GpuTextures& textures);

  Pipelines& getPipelines() { return pipelines_; }
  /// If `isSampled`, later passes can read the target, even when this throws.
  void record(const Pass& pass, GpuTexture& target, bool isSampled);
  void forgetProgram(const ShaderProgram& program);

 private:
  /// What the pass has bound so far.
  struct Bound {
    VkCommandBuffer commands = VK_NULL_HANDLE;
    BufferPlace uniforms;
    VkBufferView passData = VK_NULL_HANDLE;
    VkBufferView geometryData = VK_NULL_HANDLE;
    VkDescriptorSet uniformSet = VK_NULL_HANDLE;
    PipelineKey pipeline;
    VkPipelineLayout layout = VK_NULL_HANDLE;
    const Draw* last = nullptr;
  };

  void begin(VkCommandBuffer commands, const Pass& pass, GpuTexture& target);
  void recordDraws(VkCommandBuffer commands, const Pass& pass, const GpuTexture& target);
  void bindViewport(const Bound& bound, const Draw& draw);
  void bindUniforms(Bound& bound, const Draw& draw, VkBufferView geometryData);
  void bindSet(const Bound& bound, std::uint32_t index, VkDescriptorSet set, std::span<const std::uint32_t> offsets);

  Gpu& gpu_;
  Frames& frames_;
  Transfers& transfers_;
  RenderPasses& renderPasses_;
  GpuGeometries& geometries_;
  GpuTextures& textures_;
  Descriptors descriptors_;
  Pipelines pipelines_;
  GpuBuffer defaultAttribute_;
  Owned<VkBufferView> blankData_;
  GpuImage blank_;
  GpuImage blankDepth_;
};

}  // namespace marsh::vulkan
