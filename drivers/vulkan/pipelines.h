#pragma once

#include <unordered_map>

#include "vulkan/descriptors.h"
#include "vulkan/render_passes.h"

namespace marsh::vulkan {

/// One (0, 0, 0, 1), which stands in for the attributes that a mesh lacks.
inline constexpr std::uint32_t kDefaultsBinding = 0;
inline constexpr std::uint32_t kInstanceBinding = 1;
inline constexpr std::uint32_t kVertexBinding = 2;
inline constexpr std::uint32_t kExtraBinding = 3;

struct PipelineKey {
  PipelineState state;
  std::uint32_t vertexLayout = 0;
  Attachments target;

  bool operator==(const PipelineKey&) const = default;
};

/// Compiles each pipeline when a draw first needs it. The viewport and scissor are dynamic.
class Pipelines {
 public:
  Pipelines(Gpu& gpu, RenderPasses& renderPasses, Descriptors& descriptors);

  /// A number that is the same for all geometry with this topology and these attributes.
  std::uint32_t findLayout(const GeometryDescription& geometry);
  VkPipeline get(const PipelineKey& key);
  /// Forgets `program`, and hands over its pipelines, which the GPU may still need.
  std::vector<Owned<VkPipeline>> release(const ShaderProgram& program);

 private:
  struct KeyHash {
    std::size_t operator()(const PipelineKey& key) const;
  };

  VkShaderModule getModule(std::span<const std::uint32_t> spirv);
  Owned<VkPipeline> compile(const PipelineKey& key);

  Gpu& gpu_;
  RenderPasses& renderPasses_;
  Descriptors& descriptors_;
  /// Lets pipelines that differ only in fixed state share compiled shaders.
  Owned<VkPipelineCache> cache_;
  /// Without their vertices and indices.
  std::vector<GeometryDescription> vertexLayouts_;
  std::vector<std::pair<const std::uint32_t*, Owned<VkShaderModule>>> modules_;
  std::unordered_map<PipelineKey, Owned<VkPipeline>, KeyHash> pipelines_;
};

}  // namespace marsh::vulkan
