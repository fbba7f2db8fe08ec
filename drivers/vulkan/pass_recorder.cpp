#include "vulkan/pass_recorder.h"

#include <algorithm>

namespace marsh::vulkan {

PassRecorder::PassRecorder(Gpu& gpu, Frames& frames, Transfers& transfers, RenderPasses& renderPasses,
                           GpuGeometries& geometries, GpuTextures& textures)
    : gpu_(gpu),
      frames_(frames),
      transfers_(transfers),
      renderPasses_(renderPasses),
      geometries_(geometries),
      textures_(textures),
      descriptors_(gpu, frames),
      pipelines_(gpu, renderPasses, descriptors_) {
  constexpr std::array kAttribute = {0.0f, 0.0f, 0.0f, 1.0f};
  const std::span<const std::byte> attribute = std::as_bytes(std::span(kAttribute));
  defaultAttribute_ = transfers.uploadBuffer({&attribute, 1});
  constexpr std::array<std::byte, 4> kTexel{};
  const std::span<const std::byte> level = kTexel;
  blank_ = transfers.uploadTexture({TextureFormat::Unorm8, {1, 1}, {&level, 1}});
}

void PassRecorder::record(const Pass& pass, GpuTexture& target, bool isSampled) {
  transfers_.publishBuffers();
  VkCommandBuffer commands = frames_.record();
  begin(commands, pass, target);
  const auto end = [&] {
    gpu_.vkCmdEndRenderPass(commands);
    if (isSampled) target.color.prepare(gpu_, commands, kSampled);
  };
  try {
    if (!pass.draws.empty()) recordDraws(commands, pass, target);
  } catch (...) {
    end();
    throw;
  }
  end();
}

void PassRecorder::begin(VkCommandBuffer commands, const Pass& pass, GpuTexture& target) {
  // The target encodes this back to the same bytes.
  const glm::vec4 color = pass.clear.value_or(Color()).toLinear();
  const std::array clears = {VkClearValue{.color = {{color.r, color.g, color.b, color.a}}},
                             VkClearValue{.depthStencil = {0.0f, 0}}};
  const VkRenderPassBeginInfo info{
      .sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
      .renderPass = renderPasses_.get({target.format, pass.clear.has_value(), pass.keepDepth}),
      .framebuffer = *target.framebuffer,
      .renderArea = {{0, 0}, toExtent(target.color.size)},
      .clearValueCount = countOf(clears),
      .pClearValues = clears.data()};
  const Contents contents = pass.clear ? Contents::Discard : Contents::Keep;
  target.color.prepare(gpu_, commands, kDrawnInto, contents);
  target.depth.prepare(gpu_, commands, kDepthTested, contents);
  if (target.samples.handle) target.samples.prepare(gpu_, commands, kDrawnInto, contents);
  gpu_.vkCmdBeginRenderPass(commands, &info, VK_SUBPASS_CONTENTS_INLINE);

  const glm::vec2 size(target.color.size.width, target.color.size.height);
  const VkViewport viewport{0.0f, 0.0f, size.x, size.y, 0.0f, 1.0f};
  gpu_.vkCmdSetViewport(commands, 0, 1, &viewport);
  gpu_.vkCmdSetScissor(commands, 0, 1, &info.renderArea);
}

void PassRecorder::recordDraws(VkCommandBuffer commands, const Pass& pass, const GpuTexture& target) {
  const auto bindVertices = [&](std::uint32_t binding, const BufferPlace& place) {
    gpu_.vkCmdBindVertexBuffers(commands, binding, 1, &place.buffer, &place.offset);
  };
  bindVertices(kDefaultsBinding, {*defaultAttribute_.handle});
  bindVertices(kInstanceBinding, frames_.stream(std::as_bytes(pass.instances), sizeof(glm::vec4)));

  Bound bound{.commands = commands, .uniforms = frames_.stream(pass.uniforms, kUniformAlignment)};
  for (const Draw& draw : pass.draws) {
    const GpuGeometry& geometry = geometries_[draw.geometry];
    if (const PipelineKey key{draw.pipeline, geometry.layout, target.format}; key != bound.pipeline) {
      gpu_.vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipelines_.get(key));
      bound.pipeline = key;
      bound.layout = descriptors_.getPipelineLayout(*draw.pipeline.program);
    }
    if (!bound.last || draw.uniforms != bound.last->uniforms) bindUniforms(bound, draw);
    if (!bound.last || draw.textures != bound.last->textures || draw.pipeline.program != bound.last->pipeline.program) {
      bindSet(bound, kTextureSet, descriptors_.getTextureSet(draw, textures_, *blank_.view), {});
    }
    if (!bound.last || draw.geometry != bound.last->geometry) {
      bindVertices(kVertexBinding, {*geometry.buffer.handle});
      gpu_.vkCmdBindIndexBuffer(commands, *geometry.buffer.handle, geometry.indexOffset, geometry.indexType);
    }
    gpu_.vkCmdDrawIndexed(commands, geometry.indexCount, draw.instanceCount, 0, 0, draw.firstInstance);
    bound.last = &draw;
  }
}

void PassRecorder::bindUniforms(Bound& bound, const Draw& draw) {
  if (!bound.last ||
      !std::ranges::equal(draw.uniforms, bound.last->uniforms, {}, &UniformRange::size, &UniformRange::size)) {
    bound.uniformSet = descriptors_.makeUniformSet(bound.uniforms.buffer, draw.uniforms);
  }
  std::array<std::uint32_t, kUniformBlockCount> offsets{};
  std::ranges::transform(draw.uniforms, offsets.begin(), [&](UniformRange block) {
    return static_cast<std::uint32_t>(bound.uniforms.offset) + block.offset;
  });
  bindSet(bound, kUniformSet, bound.uniformSet, offsets);
}

void PassRecorder::bindSet(const Bound& bound, std::uint32_t index, VkDescriptorSet set,
                           std::span<const std::uint32_t> offsets) {
  gpu_.vkCmdBindDescriptorSets(bound.commands, VK_PIPELINE_BIND_POINT_GRAPHICS, bound.layout, index, 1, &set,
                               countOf(offsets), offsets.data());
}

}  // namespace marsh::vulkan
