#pragma once

#include "video/backend.h"
#include "vulkan/frames.h"

namespace marsh::vulkan {

using GpuTextures = HandlePool<TextureHandle, GpuTexture>;

inline constexpr std::uint32_t kUniformSet = 0;
inline constexpr std::uint32_t kTextureSet = 1;

/// The layout of each program, and descriptor sets that last for the open submission.
class Descriptors {
 public:
  using Uniforms = decltype(Draw::uniforms);
  using Bindings = decltype(Draw::textures);

  Descriptors(Gpu& gpu, Frames& frames);

  /// All have the same uniform set, which so stays bound from one program to the next.
  VkPipelineLayout getPipelineLayout(const ShaderProgram& program) { return *getLayout(program).pipeline; }
  /// Blocks of these sizes in `buffer`. Their offsets are given when the set is bound.
  VkDescriptorSet makeUniformSet(VkBuffer buffer, const Uniforms& blocks);
  /// `blank` fills the empty slots: Vulkan wants each one that a shader names, even behind a feature that is off.
  VkDescriptorSet getTextureSet(const Draw& draw, GpuTextures& textures, VkImageView blank);

 private:
  /// Pools for one layout, each of the same number of sets.
  struct Supply {
    std::vector<Owned<VkDescriptorPool>> pools;
    std::uint64_t serial = 0;
    std::size_t used = 0;
  };

  struct SetKind {
    VkDescriptorType type{};
    std::vector<std::uint32_t> slots;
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
  SetKind makeKind(VkDescriptorType type, std::vector<std::uint32_t> slots, VkShaderStageFlags stages);
  VkDescriptorSet allocate(SetKind& kind);
  /// One of the arrays is given, with an element for every slot.
  VkDescriptorSet makeSet(SetKind& kind, const VkDescriptorImageInfo* images, const VkDescriptorBufferInfo* buffers);
  VkSampler getSampler(const Sampler& sampler);

  Gpu& gpu_;
  Frames& frames_;
  SetKind uniforms_;
  std::map<const ShaderProgram*, ProgramLayout> layouts_;
  std::vector<std::pair<Sampler, Owned<VkSampler>>> samplers_;
  /// By a hash of the textures. Draws are sorted by depth, so the same ones come back often.
  std::vector<RecentSet> recent_;
};

}  // namespace marsh::vulkan
