#include "vulkan/pass_recorder.h"

#include <algorithm>

namespace marsh::vulkan {

PassRecorder::PassRecorder(Gpu& gpu, MemoryAllocator& allocator, Frames& frames, Transfers& transfers,
                           RenderPasses& renderPasses, GpuGeometries& geometries, GpuTextures& textures)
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
  blankData_ = createDataView(gpu, *defaultAttribute_.handle, 0, attribute.size());
  blankDepth_ = createImage(
      gpu, allocator,
      {{1, 1}, gpu.adapter.depthFormat, VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT});
  blankDepth_.prepare(gpu, frames.record(), kSampled);
}

void PassRecorder::record(const Pass& pass, GpuTexture& target, bool isSampled) {
  transfers_.publishBuffers();
  VkCommandBuffer commands = frames_.record();
  begin(commands, pass, target);
  const auto end = [&] {
    gpu_.vkCmdEndRenderPass(commands);
    if (isSampled) target.getSampled().prepare(gpu_, commands, kSampled);
  };
  try {
    if (!pass.draws.empty()) recordDraws(commands, pass, target);
  } catch (...) {
    end();
    throw;
  }
  end();
}

void PassRecorder::forgetProgram(const ShaderProgram& program) {
  frames_.retire(pipelines_.release(program));
  descriptors_.forget(program);
}

void PassRecorder::begin(VkCommandBuffer commands, const Pass& pass, GpuTexture& target) {
  // The target encodes this back to the same bytes.
  const glm::vec4 color = decodeStored(pass.clear.value_or(Color()), target.format.kind);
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
}

void PassRecorder::recordDraws(VkCommandBuffer commands, const Pass& pass, const GpuTexture& target) {
  const auto bindVertices = [&](std::uint32_t binding, const BufferPlace& place) {
    gpu_.vkCmdBindVertexBuffers(commands, binding, 1, &place.buffer, &place.offset);
  };
  bindVertices(kDefaultsBinding, {*defaultAttribute_.handle});
  bindVertices(kInstanceBinding, frames_.stream(std::as_bytes(pass.instances), sizeof(glm::vec4)));
  if (!pass.extras.empty()) bindVertices(kExtraBinding, frames_.stream(std::as_bytes(pass.extras), sizeof(glm::vec4)));

  Bound bound{.commands = commands,
              .uniforms = frames_.stream(pass.uniforms, kUniformAlignment),
              .passData = pass.data.empty() ? *blankData_ : frames_.streamData(pass.data),
              .geometryData = *blankData_};
  for (const Draw& draw : pass.draws) {
    bindViewport(bound, draw);
    const GpuGeometry& geometry = geometries_[draw.geometry];
    if (const PipelineKey key{draw.pipeline, geometry.layout, target.format}; key != bound.pipeline) {
      gpu_.vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipelines_.get(key));
      bound.pipeline = key;
      bound.layout = descriptors_.getPipelineLayout(*draw.pipeline.program);
    }
    bindUniforms(bound, draw, *geometry.data ? *geometry.data : bound.geometryData);
    if (!bound.last || draw.textures != bound.last->textures || draw.pipeline.program != bound.last->pipeline.program) {
      bindSet(bound, kTextureSet, descriptors_.getTextureSet(draw, textures_, {*blank_.view, *blankDepth_.view}), {});
    }
    if (!bound.last || draw.geometry != bound.last->geometry) {
      bindVertices(kVertexBinding, {*geometry.buffer.handle, geometry.vertexOffset});
      gpu_.vkCmdBindIndexBuffer(commands, *geometry.buffer.handle, geometry.indexOffset, geometry.indexType);
    }
    gpu_.vkCmdDrawIndexed(commands, geometry.indexCount, draw.instanceCount, 0, 0, draw.firstInstance);
    bound.last = &draw;
  }
}

void PassRecorder::bindViewport(const Bound& bound, const Draw& draw) {
  const auto [x, y, width, height] = draw.viewport;
  const VkClearRect area{{{x, y}, toExtent({width, height})}, 0, 1};
  if (!bound.last || draw.viewport != bound.last->viewport) {
    const glm::vec4 exact(x, y, width, height);
    const VkViewport viewport{exact.x, exact.y, exact.z, exact.w, 0.0f, 1.0f};
    gpu_.vkCmdSetViewport(bound.commands, 0, 1, &viewport);
    gpu_.vkCmdSetScissor(bound.commands, 0, 1, &area.rect);
  }
  if (draw.clearsDepth) {
    const VkClearAttachment depth{.aspectMask = VK_IMAGE_ASPECT_DEPTH_BIT, .clearValue = {.depthStencil = {0.0f, 0}}};
    gpu_.vkCmdClearAttachments(bound.commands, 1, &depth, 1, &area);
  }
}

void PassRecorder::bindUniforms(Bound& bound, const Draw& draw, VkBufferView geometryData) {
  const bool hasSameData = bound.last && geometryData == bound.geometryData;
  if (hasSameData && draw.uniforms == bound.last->uniforms) return;
  bound.geometryData = geometryData;
  if (!hasSameData ||
      !std::ranges::equal(draw.uniforms, bound.last->uniforms, {}, &UniformRange::size, &UniformRange::size)) {
    bound.uniformSet = descriptors_.makeUniformSet(bound.uniforms.buffer, draw.uniforms, bound.passData, geometryData);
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
