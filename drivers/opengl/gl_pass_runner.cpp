#include "opengl/gl_pass_runner.h"

#include "core/scope_exit.h"

namespace marsh {

GlPassRunner::GlPassRunner(const GlApi& gl, GlGeometries& geometries, GlTextures& textures)
    : gl_(gl), geometries_(geometries), textures_(textures), programs_(gl), samplers_(gl) {
  gl.glGenBuffers(1, &uniforms_.name);
  gl.glGenBuffers(1, &instances_.name);
  gl.glGenBuffers(1, &extras_.name);
  gl.glEnable(GL_DEPTH_TEST);
  gl.glDepthFunc(GL_GEQUAL);
  gl.glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
  gl.glEnable(GL_FRAMEBUFFER_SRGB);
  gl.glEnable(GL_PROGRAM_POINT_SIZE);
  gl.glDisable(GL_DITHER);
}

void GlPassRunner::run(const Pass& pass, const GlTexture& target) {
  if (!pass.draws.empty()) streamAll(pass);
  gl_.glBindFramebuffer(GL_FRAMEBUFFER, target.framebuffer);
  if (pass.clear) clearFramebuffer(gl_, *pass.clear, target.format);
  {
    // The scissor would cut blits and clears too.
    gl_.glEnable(GL_SCISSOR_TEST);
    const ScopeExit endScissor([this] { gl_.glDisable(GL_SCISSOR_TEST); });
    bound_ = {};
    for (const Draw& draw : pass.draws) {
      bindViewport(draw);
      if (bound_.pipeline != draw.pipeline) bindPipeline(draw.pipeline);
      bindUniforms(draw);
      bindTextures(draw);
      submit(draw);
    }
  }
  resolveSamples(gl_, target);
}

void GlPassRunner::streamAll(const Pass& pass) {
  stream(GL_UNIFORM_BUFFER, uniforms_, pass.uniforms);
  if (!pass.data.empty()) fillDataBuffer(gl_, data_, kPassDataSlot, pass.data, GL_STREAM_DRAW);
  if (!pass.extras.empty()) stream(GL_ARRAY_BUFFER, extras_, std::as_bytes(pass.extras));
  stream(GL_ARRAY_BUFFER, instances_, std::as_bytes(pass.instances));
}

void GlPassRunner::bindViewport(const Draw& draw) {
  if (draw.viewport != bound_.viewport) {
    const auto [x, y, width, height] = bound_.viewport = draw.viewport;
    gl_.glViewport(x, y, width, height);
    gl_.glScissor(x, y, width, height);
  }
  if (draw.clearsDepth) {
    gl_.glDepthMask(GL_TRUE);
    gl_.glClear(GL_DEPTH_BUFFER_BIT);
    bound_.pipeline.reset();
  }
}

// Each pass gets a new store, so the driver need not wait for draws that read the old one.
void GlPassRunner::stream(GLenum target, StreamBuffer& buffer, std::span<const std::byte> contents) {
  gl_.glBindBuffer(target, buffer.name);
  gl_.glBufferData(target, static_cast<GLsizeiptr>(contents.size()), contents.data(), GL_STREAM_DRAW);
  if (contents.size() > buffer.largest) {
    gl_.check("store a frame's instances and materials");
    buffer.largest = contents.size();
  }
}

void GlPassRunner::bindPipeline(const PipelineState& pipeline) {
  const auto changed = [&](auto member) { return !bound_.pipeline || (*bound_.pipeline).*member != pipeline.*member; };
  if (changed(&PipelineState::program) || changed(&PipelineState::features)) {
    programs_.use(*pipeline.program, pipeline.features);
  }
  if (changed(&PipelineState::blend)) gl_.setEnabled(GL_BLEND, pipeline.blend != BlendMode::Replace);
  if (changed(&PipelineState::cullBackFaces)) gl_.setEnabled(GL_CULL_FACE, pipeline.cullBackFaces);
  // OpenGL counts rows from the bottom, so it sees the picture upside down and every winding reversed.
  if (changed(&PipelineState::mirrored)) gl_.glFrontFace(pipeline.mirrored ? GL_CCW : GL_CW);
  if (changed(&PipelineState::depthWrite)) gl_.glDepthMask(pipeline.depthWrite ? GL_TRUE : GL_FALSE);
  bound_.pipeline = pipeline;
}

void GlPassRunner::bindUniforms(const Draw& draw) {
  for (GLuint block = 0; block < kUniformBlockCount; ++block) {
    const UniformRange range = draw.uniforms[block];
    if (range == bound_.uniforms[block]) continue;
    gl_.glBindBufferRange(GL_UNIFORM_BUFFER, block, uniforms_.name, range.offset, range.size);
    bound_.uniforms[block] = range;
  }
}

void GlPassRunner::bindTextures(const Draw& draw) {
  for (GLuint slot = 0; slot < kTextureSlotCount; ++slot) {
    const TextureBinding& wanted = draw.textures[slot];
    TextureBinding& bound = bound_.textures[slot];
    if (!wanted.texture) continue;
    if (!bound.texture || wanted.sampler != bound.sampler) {
      gl_.glBindSampler(slot, slot == kDepthTextureSlot ? samplers_.getComparing() : samplers_.get(wanted.sampler));
    }
    if (wanted.texture != bound.texture) {
      gl_.glActiveTexture(GL_TEXTURE0 + slot);
      gl_.glBindTexture(GL_TEXTURE_2D, textures_[wanted.texture].texture);
    }
    bound = wanted;
  }
}

void GlPassRunner::bindExtras(const Draw& draw, GlGeometry& geometry) {
  const auto wanted = draw.pipeline.hasExtras ? std::optional(draw.firstInstance) : std::nullopt;
  if (geometry.firstExtra == wanted) return;
  gl_.glBindBuffer(GL_ARRAY_BUFFER, extras_.name);
  for (std::size_t part = 0; part < kExtraAttributeCount; ++part) {
    const auto location = static_cast<GLuint>(kVertexAttributeCount + kInstanceAttributeCount + part);
    (wanted ? gl_.glEnableVertexAttribArray : gl_.glDisableVertexAttribArray)(location);
    pointAttribute(gl_, location, 4, sizeof(InstanceExtra),
                   draw.firstInstance * sizeof(InstanceExtra) + part * sizeof(glm::vec4));
  }
  gl_.glBindBuffer(GL_ARRAY_BUFFER, instances_.name);
  geometry.firstExtra = wanted;
}

void GlPassRunner::submit(const Draw& draw) {
  GlGeometry& geometry = geometries_[draw.geometry];
  if (draw.geometry != bound_.geometry) {
    gl_.glBindVertexArray(geometry.vertexArray);
    if (geometry.data.texture != 0) {
      gl_.glActiveTexture(GL_TEXTURE0 + kGeometryDataSlot);
      gl_.glBindTexture(GL_TEXTURE_BUFFER, geometry.data.texture);
    }
  }
  bound_.geometry = draw.geometry;
  bindExtras(draw, geometry);

  // OpenGL 3.3 has no base instance, so the attributes move instead.
  if (geometry.firstInstance != draw.firstInstance) {
    for (std::size_t part = 0; part < kInstanceAttributeCount; ++part) {
      pointAttribute(gl_, kVertexAttributeCount + part, 4, sizeof(glm::mat4x3),
                     draw.firstInstance * sizeof(glm::mat4x3) + part * sizeof(glm::vec4));
    }
    geometry.firstInstance = draw.firstInstance;
  }
  gl_.glDrawElementsInstanced(geometry.mode, geometry.indexCount, geometry.indexType, nullptr,
                              static_cast<GLsizei>(draw.instanceCount));
}

}  // namespace marsh
