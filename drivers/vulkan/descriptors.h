#pragma once

#include "video/backend.h"
#include "vulkan/frames.h"

namespace marsh::vulkan {

using GpuTextures = HandlePool<TextureHandle, GpuTexture>;

inline constexpr std::uint32_t kUniformSet = 0;
inline constexpr std::uint32_t kTextureSet = 1;

/// What fills empty slots: Vulkan wants each one that a shader names, even behind a feature that is off.
struct BlankViews {
  VkImageView color;
  VkImageView depth;
};

/// The layout of each program, and descriptor sets that last for the open submission.
class Descriptors {
 public:
  using Uniforms = decltype(Draw::uniforms);
  using Bindings = decltype(Draw::textures);

  Descriptors(Gpu& gpu, Frames& frames);

  /// All have the same uniform set, which so stays bound from one program to the next.
  VkPipelineLayout getPipelineLayout(const ShaderProgram& program) { return *getLayout(program).pipeline; }
  /// Blocks of these sizes in `buffer`, and the two data buffers. The blocks' offsets are given when the set is bound.
  VkDescriptorSet makeUniformSet(VkBuffer buffer, const Uniforms& blocks, VkBufferView passData,
                                 VkBufferView geometryData);
  VkDescriptorSet getTextureSet(const Draw& draw, GpuTextures& textures, const BlankViews& blanks);
  /// Its layout and sets last until the GPU has run what is recorded.
  void forget(const ShaderProgram& program);

 private:
  /// Pools for one layout, each of the same number of sets.
  struct Supply {
    std::vector<Owned<VkDescriptorPool>> pools;
    std::uint64_t serial = 0;
    std::size_t used = 0;
  };

  struct SetKind {
    std::vector<VkDescriptorSetLayoutBinding> bindings;
    Owned<VkDescriptorSetLayout> layout;
    std::array<Supply, kFramesInFlight> supplies;
  };

  /// It has only the texture slots that the program names, since each one makes binding slower.
  struct ProgramLayout {
    SetKind textures;
    Owned<VkPipelineLayout> pipeline;
  };

  struct RecentSet {
    std::uint64_t serial = 0;
    const ShaderProgram* program = nullptr;
    Bindings bindings{};
    VkDescriptorSet set = VK_NULL_HANDLE;
  };

  ProgramLayout& getLayout(const ShaderProgram& program);
  SetKind makeKind(std::vector<VkDescriptorSetLayoutBinding> bindings);
  VkDescriptorSet allocate(SetKind& kind);
  /// `point(write)` gives each write its resource.
  template <class Point>
  VkDescriptorSet makeSet(SetKind& kind, const Point& point);
  VkSampler getSampler(const Sampler& sampler);
  Owned<VkSampler> makeSampler(const Sampler& sampler, bool compares);

  Gpu& gpu_;
  Frames& frames_;
  SetKind uniforms_;
  std::map<const ShaderProgram*, ProgramLayout> layouts_;
  std::vector<std::pair<Sampler, Owned<VkSampler>>> samplers_;
  Owned<VkSampler> comparingSampler_;
  /// By a hash of the textures. Draws are sorted by depth, so the same ones come back often.
  std::vector<RecentSet> recent_;
};

}  // namespace marsh::vulkan
