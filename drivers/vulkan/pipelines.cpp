#include "vulkan/pipelines.h"

#include <algorithm>

namespace marsh::vulkan {
namespace {

/// Feature bit N as specialization constant N.
struct Specialization {
  explicit Specialization(Features bits) {
    for (std::uint32_t bit = 0; bit < kFeatureCount; ++bit) {
      values[bit] = bits >> bit & 1;
      entries[bit] = {bit, bit * std::uint32_t{sizeof(VkBool32)}, sizeof(VkBool32)};
    }
  }

  [[nodiscard]] VkSpecializationInfo describe() const {
    return {kFeatureCount, entries.data(), sizeof values, values.data()};
  }

  std::array<VkBool32, kFeatureCount> values{};
  std::array<VkSpecializationMapEntry, kFeatureCount> entries{};
};

VkVertexInputAttributeDescription describeInput(const GeometryDescription& layout, std::uint32_t location,
                                                bool hasExtras) {
  constexpr std::array kFloats = {VK_FORMAT_R32_SFLOAT, VK_FORMAT_R32G32_SFLOAT, VK_FORMAT_R32G32B32_SFLOAT,
                                  VK_FORMAT_R32G32B32A32_SFLOAT};
  if (constexpr std::size_t kFirstExtra = kVertexAttributeCount + kInstanceAttributeCount; location >= kFirstExtra) {
    if (!hasExtras) return {location, kDefaultsBinding, kFloats.back(), 0};
    return {location, kExtraBinding, kFloats.back(),
            static_cast<std::uint32_t>((location - kFirstExtra) * sizeof(glm::vec4))};
  }
  if (location >= kVertexAttributeCount) {
    const auto offset = static_cast<std::uint32_t>((location - kVertexAttributeCount) * sizeof(glm::vec4));
    return {location, kInstanceBinding, kFloats.back(), offset};
  }
  const auto [offset, components] = layout.attributes[location];
  if (components == 0) return {location, kDefaultsBinding, kFloats.back(), 0};
  return {location, kVertexBinding, kFloats[components - 1], offset * std::uint32_t{sizeof(float)}};
}

struct VertexInput {
  VertexInput(const GeometryDescription& layout, std::uint32_t locations, bool hasExtras)
      : bindings{{kDefaultsBinding, 0, VK_VERTEX_INPUT_RATE_VERTEX},
                 {kInstanceBinding, sizeof(glm::mat4x3), VK_VERTEX_INPUT_RATE_INSTANCE},
                 {kVertexBinding, layout.stride * std::uint32_t{sizeof(float)}, VK_VERTEX_INPUT_RATE_VERTEX}} {
    if (hasExtras) bindings.push_back({kExtraBinding, sizeof(InstanceExtra), VK_VERTEX_INPUT_RATE_INSTANCE});
    for (std::uint32_t location = 0; (locations >> location) != 0; ++location) {
      if (locations >> location & 1) attributes.push_back(describeInput(layout, location, hasExtras));
    }
  }

  [[nodiscard]] VkPipelineVertexInputStateCreateInfo describe() const {
    return {.sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
            .vertexBindingDescriptionCount = countOf(bindings),
            .pVertexBindingDescriptions = bindings.data(),
            .vertexAttributeDescriptionCount = countOf(attributes),
            .pVertexAttributeDescriptions = attributes.data()};
  }

  std::vector<VkVertexInputBindingDescription> bindings;
  std::vector<VkVertexInputAttributeDescription> attributes;
};

VkPrimitiveTopology toVulkan(Topology topology) {
  if (topology == Topology::Points) return VK_PRIMITIVE_TOPOLOGY_POINT_LIST;
  return topology == Topology::Lines ? VK_PRIMITIVE_TOPOLOGY_LINE_LIST : VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST;
}

VkPipelineColorBlendAttachmentState toVulkan(BlendMode blend) {
  return {.blendEnable = blend != BlendMode::Replace,
          .srcColorBlendFactor = VK_BLEND_FACTOR_ONE,
          .dstColorBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
          .srcAlphaBlendFactor = VK_BLEND_FACTOR_ONE,
          .dstAlphaBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
          .colorWriteMask = VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT | VK_COLOR_COMPONENT_B_BIT |
                            VK_COLOR_COMPONENT_A_BIT};
}

VkPipelineRasterizationStateCreateInfo describeRasterization(const PipelineState& state, bool hasBresenhamLines) {
  static constexpr VkPipelineRasterizationLineStateCreateInfoEXT kBresenham{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_LINE_STATE_CREATE_INFO_EXT,
      .lineRasterizationMode = VK_LINE_RASTERIZATION_MODE_BRESENHAM_EXT};
  return {.sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
          .pNext = hasBresenhamLines ? &kBresenham : nullptr,
          .cullMode = state.cullBackFaces ? VK_CULL_MODE_BACK_BIT : VK_CULL_MODE_NONE,
          .frontFace = state.mirrored ? VK_FRONT_FACE_CLOCKWISE : VK_FRONT_FACE_COUNTER_CLOCKWISE,
          .lineWidth = 1.0f};
}

constexpr VkPipelineViewportStateCreateInfo kOneViewport{
    .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, .viewportCount = 1, .scissorCount = 1};
constexpr std::array kDynamicStates = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
constexpr VkPipelineDynamicStateCreateInfo kDynamic{.sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
                                                    .dynamicStateCount = kDynamicStates.size(),
                                                    .pDynamicStates = kDynamicStates.data()};

}  // namespace

Pipelines::Pipelines(Gpu& gpu, RenderPasses& renderPasses, Descriptors& descriptors)
    : gpu_(gpu),
      renderPasses_(renderPasses),
      descriptors_(descriptors),
      cache_(gpu.make(gpu.vkCreatePipelineCache, gpu.vkDestroyPipelineCache,
                      VkPipelineCacheCreateInfo{.sType = VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO},
                      "make a pipeline cache")) {}

std::uint32_t Pipelines::findLayout(const GeometryDescription& geometry) {
  const auto isSame = [](VertexAttribute a, VertexAttribute b) {
    return a.offset == b.offset && a.components == b.components;
  };
  const auto found = std::ranges::find_if(vertexLayouts_, [&](const GeometryDescription& known) {
    return known.topology == geometry.topology && known.stride == geometry.stride &&
           std::ranges::equal(known.attributes, geometry.attributes, isSame);
  });
  const auto index = static_cast<std::uint32_t>(found - vertexLayouts_.begin());
  if (found == vertexLayouts_.end())
    vertexLayouts_.push_back({geometry.topology, geometry.stride, geometry.attributes});
  return index;
}

VkPipeline Pipelines::get(const PipelineKey& key) {
  auto found = pipelines_.find(key);
  if (found == pipelines_.end()) found = pipelines_.emplace(key, compile(key)).first;
  return *found->second;
}

std::vector<Owned<VkPipeline>> Pipelines::release(const ShaderProgram& program) {
  // A pipeline needs its modules only while it is compiled.
  std::erase_if(modules_, [&](const auto& module) {
    return module.first == program.vertexSpirv.data() || module.first == program.fragmentSpirv.data();
  });
  std::vector<Owned<VkPipeline>> released;
  for (auto& [key, pipeline] : pipelines_) {
    if (key.state.program == &program) released.push_back(std::move(pipeline));
  }
  std::erase_if(pipelines_, [&](const auto& entry) { return entry.first.state.program == &program; });
  return released;
}

std::size_t Pipelines::KeyHash::operator()(const PipelineKey& key) const {
  return (std::hash<const void*>()(key.state.program) * 31 + key.state.features) * 31 + key.vertexLayout;
}

VkShaderModule Pipelines::getModule(std::span<const std::uint32_t> spirv) {
  for (const auto& [known, module] : modules_) {
    if (known == spirv.data()) return *module;
  }
  const VkShaderModuleCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = spirv.size_bytes(), .pCode = spirv.data()};
  modules_.emplace_back(spirv.data(),
                        gpu_.make(gpu_.vkCreateShaderModule, gpu_.vkDestroyShaderModule, info, "load a shader"));
  return *modules_.back().second;
}

Owned<VkPipeline> Pipelines::compile(const PipelineKey& key) {
  const ShaderProgram& program = *key.state.program;
  const GeometryDescription& geometry = vertexLayouts_[key.vertexLayout];
  const Specialization features(key.state.features);
  const VkSpecializationInfo specialization = features.describe();
  const auto describeStage = [&](VkShaderStageFlagBits stage, std::span<const std::uint32_t> spirv) {
    return VkPipelineShaderStageCreateInfo{.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                           .stage = stage,
                                           .module = getModule(spirv),
                                           .pName = "main",
                                           .pSpecializationInfo = &specialization};
  };
  const std::array stages = {describeStage(VK_SHADER_STAGE_VERTEX_BIT, program.vertexSpirv),
                             describeStage(VK_SHADER_STAGE_FRAGMENT_BIT, program.fragmentSpirv)};
  const VertexInput input(geometry, program.vertexInputs, key.state.hasExtras);
  const auto inputState = input.describe();
  const VkPipelineInputAssemblyStateCreateInfo assembly{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO, .topology = toVulkan(geometry.topology)};
  const auto rasterization =
      describeRasterization(key.state, gpu_.adapter.hasBresenhamLines && geometry.topology == Topology::Lines);
  const VkPipelineMultisampleStateCreateInfo samples{.sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                                                     .rasterizationSamples = key.target.samples};
  const VkPipelineDepthStencilStateCreateInfo depth{.sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
                                                    .depthTestEnable = VK_TRUE,
                                                    .depthWriteEnable = key.state.depthWrite,
                                                    .depthCompareOp = VK_COMPARE_OP_GREATER_OR_EQUAL};
  const auto color =
      key.target.kind == TargetFormat::Depth ? VkPipelineColorBlendAttachmentState{} : toVulkan(key.state.blend);
  const VkPipelineColorBlendStateCreateInfo blend{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO, .attachmentCount = 1, .pAttachments = &color};
  const VkGraphicsPipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                          .stageCount = countOf(stages),
                                          .pStages = stages.data(),
                                          .pVertexInputState = &inputState,
                                          .pInputAssemblyState = &assembly,
                                          .pViewportState = &kOneViewport,
                                          .pRasterizationState = &rasterization,
                                          .pMultisampleState = &samples,
                                          .pDepthStencilState = &depth,
                                          .pColorBlendState = &blend,
                                          .pDynamicState = &kDynamic,
                                          .layout = descriptors_.getPipelineLayout(program),
                                          .renderPass = renderPasses_.get({key.target})};
  VkPipeline pipeline = VK_NULL_HANDLE;
  gpu_.check(gpu_.vkCreateGraphicsPipelines(gpu_.device, *cache_, 1, &info, nullptr, &pipeline),
             fmt::format("compile the shader \"{}\"", program.name));
  return {gpu_.device, pipeline, gpu_.vkDestroyPipeline};
}

}  // namespace marsh::vulkan
