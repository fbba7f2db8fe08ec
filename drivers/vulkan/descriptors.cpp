#include "vulkan/descriptors.h"

#include <algorithm>

namespace marsh::vulkan {
namespace {

constexpr std::uint32_t kSetsPerPool = 256;
constexpr std::size_t kRecentSetCount = 509;
constexpr std::string_view kAction = "bind textures and uniforms";

constexpr VkShaderStageFlags kBothStages = VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT;

std::vector<VkDescriptorSetLayoutBinding> listUniformBindings() {
  std::vector<VkDescriptorSetLayoutBinding> bindings = {
      {kPassDataSlot, VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER, 1, kBothStages},
      {kGeometryDataSlot, VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER, 1, VK_SHADER_STAGE_VERTEX_BIT}};
  for (std::uint32_t block = 0; block < kUniformBlockCount; ++block) {
    bindings.push_back({block, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC, 1, kBothStages});
  }
  return bindings;
}

std::vector<VkDescriptorSetLayoutBinding> listTextureBindings(const ShaderProgram& program) {
  std::vector<VkDescriptorSetLayoutBinding> bindings;
  for (std::uint32_t slot = 0; slot < kTextureSlotCount; ++slot) {
    // A pool may not be empty.
    if (slot != 0 && std::ranges::count(program.textures, slot, &ShaderBinding::slot) == 0) continue;
    bindings.push_back(
        {slot, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1,
         slot < kFirstVertexTextureSlot ? VkShaderStageFlags{VK_SHADER_STAGE_FRAGMENT_BIT} : kBothStages});
  }
  return bindings;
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
      uniforms_(makeKind(listUniformBindings())),
      comparingSampler_(makeSampler({.mipFilter = MipFilter::None, .wrapU = Wrap::Clamp, .wrapV = Wrap::Clamp}, true)),
      recent_(kRecentSetCount) {}

template <class Point>
VkDescriptorSet Descriptors::makeSet(SetKind& kind, const Point& point) {
  VkDescriptorSet set = allocate(kind);
  std::array<VkWriteDescriptorSet, kTextureSlotCount> writes{};
  std::ranges::transform(kind.bindings, writes.begin(), [&](const VkDescriptorSetLayoutBinding& binding) {
    VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                               .dstSet = set,
                               .dstBinding = binding.binding,
                               .descriptorCount = 1,
                               .descriptorType = binding.descriptorType};
    point(write);
    return write;
  });
  gpu_.vkUpdateDescriptorSets(gpu_.device, countOf(kind.bindings), writes.data(), 0, nullptr);
  return set;
}

VkDescriptorSet Descriptors::makeUniformSet(VkBuffer buffer, const Uniforms& blocks, VkBufferView passData,
                                            VkBufferView geometryData) {
  std::array<VkDescriptorBufferInfo, kUniformBlockCount> buffers{};
  return makeSet(uniforms_, [&](VkWriteDescriptorSet& write) {
    const std::uint32_t slot = write.dstBinding;
    if (slot < kUniformBlockCount) {
      buffers[slot] = {buffer, 0, std::max(blocks[slot].size, 1U)};
      write.pBufferInfo = &buffers[slot];
    } else {
      write.pTexelBufferView = slot == kPassDataSlot ? &passData : &geometryData;
    }
  });
}

VkDescriptorSet Descriptors::getTextureSet(const Draw& draw, GpuTextures& textures, const BlankViews& blanks) {
  const ShaderProgram* program = draw.pipeline.program;
  std::size_t hash = std::hash<const void*>()(program);
  for (const TextureBinding& binding : draw.textures) hash = hash * 31 + binding.texture.index;
  RecentSet& recent = recent_[hash % kRecentSetCount];
  if (recent.serial == frames_.getSerial() && recent.program == program && recent.bindings == draw.textures) {
    return recent.set;
  }
  std::array<VkDescriptorImageInfo, kTextureSlotCount> images{};
  VkDescriptorSet set = makeSet(getLayout(*program).textures, [&](VkWriteDescriptorSet& write) {
    const auto& [texture, sampler] = draw.textures[write.dstBinding];
    const bool isDepth = write.dstBinding == kDepthTextureSlot;
    VkDescriptorImageInfo& image = images[write.dstBinding];
    image = {isDepth ? *comparingSampler_ : getSampler(sampler), isDepth ? blanks.depth : blanks.color,
             kSampled.layout};
    if (texture) image.imageView = *textures[texture].getSampled().view;
    write.pImageInfo = &image;
  });
  recent = {frames_.getSerial(), program, draw.textures, set};
  return recent.set;
}

void Descriptors::forget(const ShaderProgram& program) {
  if (auto entry = layouts_.extract(&program)) frames_.retire(std::move(entry.mapped()));
  for (RecentSet& recent : recent_) {
    if (recent.program == &program) recent = {};
  }
}

Descriptors::ProgramLayout& Descriptors::getLayout(const ShaderProgram& program) {
  if (const auto known = layouts_.find(&program); known != layouts_.end()) return known->second;
  ProgramLayout layout{makeKind(listTextureBindings(program))};
  const std::array sets = {*uniforms_.layout, *layout.textures.layout};
  const VkPipelineLayoutCreateInfo info{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                        .setLayoutCount = countOf(sets),
                                        .pSetLayouts = sets.data()};
  layout.pipeline = gpu_.make(gpu_.vkCreatePipelineLayout, gpu_.vkDestroyPipelineLayout, info, kAction);
  return layouts_.emplace(&program, std::move(layout)).first->second;
}

Descriptors::SetKind Descriptors::makeKind(std::vector<VkDescriptorSetLayoutBinding> bindings) {
  const VkDescriptorSetLayoutCreateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                             .bindingCount = countOf(bindings),
                                             .pBindings = bindings.data()};
  auto layout = gpu_.make(gpu_.vkCreateDescriptorSetLayout, gpu_.vkDestroyDescriptorSetLayout, info, kAction);
  return {std::move(bindings), std::move(layout)};
}

VkDescriptorSet Descriptors::allocate(SetKind& kind) {
  Supply& supply = kind.supplies[frames_.getSerial() % kFramesInFlight];
  if (std::exchange(supply.serial, frames_.getSerial()) != frames_.getSerial()) supply.used = 0;
  const std::size_t index = supply.used / kSetsPerPool;
  if (index == supply.pools.size()) {
    std::vector<VkDescriptorPoolSize> sizes;
    sizes.reserve(kind.bindings.size());
    for (const auto& binding : kind.bindings) sizes.push_back({binding.descriptorType, kSetsPerPool});
    const VkDescriptorPoolCreateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                          .maxSets = kSetsPerPool,
                                          .poolSizeCount = countOf(sizes),
                                          .pPoolSizes = sizes.data()};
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

VkSampler Descriptors::getSampler(const Sampler& sampler) {
  for (const auto& [known, object] : samplers_) {
    if (known == sampler) return *object;
  }
  return *samplers_.emplace_back(sampler, makeSampler(sampler, false)).second;
}

Owned<VkSampler> Descriptors::makeSampler(const Sampler& sampler, bool compares) {
  const float anisotropy = std::min<float>(sampler.anisotropy, gpu_.adapter.properties.limits.maxSamplerAnisotropy);
  // A limit of 0 would turn off minFilter with the mipmaps. A quarter still rounds to the first level.
  constexpr float kFirstLevelOnly = 0.25f;
  const VkSamplerCreateInfo info{.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                 .magFilter = toVulkan(sampler.magFilter),
                                 .minFilter = toVulkan(sampler.minFilter),
                                 .mipmapMode = sampler.mipFilter == MipFilter::Linear ? VK_SAMPLER_MIPMAP_MODE_LINEAR
                                                                                      : VK_SAMPLER_MIPMAP_MODE_NEAREST,
                                 .addressModeU = toVulkan(sampler.wrapU),
                                 .addressModeV = toVulkan(sampler.wrapV),
                                 .anisotropyEnable = gpu_.adapter.hasAnisotropy && sampler.anisotropy > 1,
                                 .maxAnisotropy = anisotropy,
                                 .compareEnable = compares,
                                 .compareOp = VK_COMPARE_OP_GREATER_OR_EQUAL,
                                 .maxLod = sampler.mipFilter == MipFilter::None ? kFirstLevelOnly : VK_LOD_CLAMP_NONE};
  return gpu_.make(gpu_.vkCreateSampler, gpu_.vkDestroySampler, info, kAction);
}

}  // namespace marsh::vulkan
