#include "vulkan/descriptors.h"

#include <algorithm>
#include <numeric>

namespace marsh::vulkan {
namespace {

constexpr std::uint32_t kSetsPerPool = 256;
constexpr std::size_t kRecentSetCount = 509;
constexpr std::string_view kAction = "bind textures and uniforms";

std::vector<std::uint32_t> listUniformSlots() {
  std::vector<std::uint32_t> slots(kUniformBlockCount);
  std::iota(slots.begin(), slots.end(), 0U);
  return slots;
}

VkFilter toVulkan(Filter filter) {
  return filter == Filter::Linear ? VK_FILTER_LINEAR : VK_FILTER_NEAREST;
}

VkSamplerAddressMode toVulkan(Wrap wrap) {
  if (wrap == Wrap::Clamp) return VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE;
  return wrap == Wrap::Mirror ? VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT : VK_SAMPLER_ADDRESS_MODE_REPEAT;
}

}  // namespace

Descriptors::Descriptors(Gpu& gpu, Frames& frames)
    : gpu_(gpu),
      frames_(frames),
      uniforms_(makeKind(VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC, listUniformSlots(),
                         VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT)),
      recent_(kRecentSetCount) {}

VkDescriptorSet Descriptors::makeUniformSet(VkBuffer buffer, const Uniforms& blocks) {
  std::array<VkDescriptorBufferInfo, kUniformBlockCount> buffers{};
  std::ranges::transform(blocks, buffers.begin(), [&](UniformRange block) {
    return VkDescriptorBufferInfo{buffer, 0, std::max(block.size, 1U)};
  });
  return makeSet(uniforms_, nullptr, buffers.data());
}

VkDescriptorSet Descriptors::getTextureSet(const Draw& draw, GpuTextures& textures, VkImageView blank) {
  const ShaderProgram* program = draw.pipeline.program;
  std::size_t hash = std::hash<const void*>()(program);
  for (const TextureBinding& binding : draw.textures) hash = hash * 31 + binding.texture.index;
  RecentSet& recent = recent_[hash % kRecentSetCount];
  if (recent.serial == frames_.getSerial() && recent.program == program && recent.bindings == draw.textures) {
    return recent.set;
  }
  SetKind& kind = getLayout(*program).textures;
  std::array<VkDescriptorImageInfo, kTextureSlotCount> images{};
  for (const std::uint32_t slot : kind.slots) {
    const auto& [texture, sampler] = draw.textures[slot];
    images[slot] = {getSampler(sampler), texture ? *textures[texture].color.view : blank, kSampled.layout};
  }
  recent = {frames_.getSerial(), program, draw.textures, makeSet(kind, images.data(), nullptr)};
  return recent.set;
}

Descriptors::ProgramLayout& Descriptors::getLayout(const ShaderProgram& program) {
  if (const auto known = layouts_.find(&program); known != layouts_.end()) return known->second;
  std::vector<std::uint32_t> slots = {0};  // A pool may not be empty.
  for (const ShaderBinding& texture : program.textures) {
    if (texture.slot != 0) slots.push_back(texture.slot);
  }
  ProgramLayout layout{
      makeKind(VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, std::move(slots), VK_SHADER_STAGE_FRAGMENT_BIT)};
  const std::array sets = {*uniforms_.layout, *layout.textures.layout};
  const VkPipelineLayoutCreateInfo info{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                        .setLayoutCount = countOf(sets),
                                        .pSetLayouts = sets.data()};
  layout.pipeline = gpu_.make(gpu_.vkCreatePipelineLayout, gpu_.vkDestroyPipelineLayout, info, kAction);
  return layouts_.emplace(&program, std::move(layout)).first->second;
}

Descriptors::SetKind Descriptors::makeKind(VkDescriptorType type, std::vector<std::uint32_t> slots,
                                           VkShaderStageFlags stages) {
  std::vector<VkDescriptorSetLayoutBinding> bindings;
  bindings.reserve(slots.size());
  for (const std::uint32_t slot : slots) bindings.push_back({slot, type, 1, stages});
  const VkDescriptorSetLayoutCreateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                             .bindingCount = countOf(bindings),
                                             .pBindings = bindings.data()};
  return {type, std::move(slots),
          gpu_.make(gpu_.vkCreateDescriptorSetLayout, gpu_.vkDestroyDescriptorSetLayout, info, kAction)};
}

VkDescriptorSet Descriptors::allocate(SetKind& kind) {
  Supply& supply = kind.supplies[frames_.getSerial() % kFramesInFlight];
  if (std::exchange(supply.serial, frames_.getSerial()) != frames_.getSerial()) supply.used = 0;
  const std::size_t index = supply.used / kSetsPerPool;
  if (index == supply.pools.size()) {
    const VkDescriptorPoolSize size{kind.type, countOf(kind.slots) * kSetsPerPool};
    const VkDescriptorPoolCreateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                          .maxSets = kSetsPerPool,
                                          .poolSizeCount = 1,
                                          .pPoolSizes = &size};
    supply.pools.push_back(gpu_.make(gpu_.vkCreateDescriptorPool, gpu_.vkDestroyDescriptorPool, info, kAction));
  } else if (supply.used % kSetsPerPool == 0) {
    gpu_.check(gpu_.vkResetDescriptorPool(gpu_.device, *supply.pools[index], 0), kAction);
  }
  const VkDescriptorSetAllocateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                         .descriptorPool = *supply.pools[index],
                                         .descriptorSetCount = 1,
                                         .pSetLayouts = &*kind.layout};
  VkDescriptorSet set = VK_NULL_HANDLE;
  gpu_.check(gpu_.vkAllocateDescriptorSets(gpu_.device, &info, &set), kAction);
  ++supply.used;
  return set;
}

VkDescriptorSet Descriptors::makeSet(SetKind& kind, const VkDescriptorImageInfo* images,
                                     const VkDescriptorBufferInfo* buffers) {
  VkDescriptorSet set = allocate(kind);
  std::array<VkWriteDescriptorSet, std::max(kTextureSlotCount, kUniformBlockCount)> writes{};
  std::ranges::transform(kind.slots, writes.begin(), [&](std::uint32_t slot) {
    return VkWriteDescriptorSet{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                .dstSet = set,
                                .dstBinding = slot,
                                .descriptorCount = 1,
                                .descriptorType = kind.type,
                                .pImageInfo = images ? images + slot : nullptr,
                                .pBufferInfo = buffers ? buffers + slot : nullptr};
  });
  gpu_.vkUpdateDescriptorSets(gpu_.device, countOf(kind.slots), writes.data(), 0, nullptr);
  return set;
}

VkSampler Descriptors::getSampler(const Sampler& sampler) {
  for (const auto& [known, object] : samplers_) {
    if (known == sampler) return *object;
  }
  // A limit of 0 would turn off minFilter with the mipmaps. A quarter still rounds to the first level.
  constexpr float kFirstLevelOnly = 0.25f;
  const VkSamplerCreateInfo info{.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                 .magFilter = toVulkan(sampler.magFilter),
                                 .minFilter = toVulkan(sampler.minFilter),
                                 .mipmapMode = sampler.mipFilter == MipFilter::Linear ? VK_SAMPLER_MIPMAP_MODE_LINEAR
                                                                                      : VK_SAMPLER_MIPMAP_MODE_NEAREST,
                                 .addressModeU = toVulkan(sampler.wrapU),
                                 .addressModeV = toVulkan(sampler.wrapV),
                                 .maxLod = sampler.mipFilter == MipFilter::None ? kFirstLevelOnly : VK_LOD_CLAMP_NONE};
  samplers_.emplace_back(sampler, gpu_.make(gpu_.vkCreateSampler, gpu_.vkDestroySampler, info, kAction));
  return *samplers_.back().second;
}

}  // namespace marsh::vulkan
