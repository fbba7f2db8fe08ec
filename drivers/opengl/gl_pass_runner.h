#pragma once

#include <optional>

#include "opengl/gl_objects.h"
#include "opengl/gl_programs.h"
#include "opengl/gl_samplers.h"

namespace marsh {

/// Turns passes into OpenGL calls, and skips those that would change nothing.
class GlPassRunner {
 public:
  GlPassRunner(const GlApi& gl, GlGeometries& geometries, GlTextures& textures);

  void run(const Pass& pass, const GlTexture& target);
  void forgetProgram(const ShaderProgram& program) { programs_.forget(program); }

 private:
  struct StreamBuffer {
    GLuint name = 0;
    std::size_t largest = 0;
  };

  /// What the running pass has set. Between passes, objects are created and destroyed, so nothing is assumed.
  struct Bound {
    std::optional<PipelineState> pipeline;
    GeometryHandle geometry;
    Rect viewport;
    std::array<UniformRange, kUniformBlockCount> uniforms{};
    std::array<TextureBinding, kTextureSlotCount> textures{};
  };

  void stream(GLenum target, StreamBuffer& buffer, std::span<const std::byte> contents);
  void streamAll(const Pass& pass);
  void bindViewport(const Draw& draw);
  void bindPipeline(const PipelineState& pipeline);
  void bindUniforms(const Draw& draw);
  void bindTextures(const Draw& draw);
  void bindExtras(const Draw& draw, GlGeometry& geometry);
  void submit(const Draw& draw);

  const GlApi& gl_;
  GlGeometries& geometries_;
  GlTextures& textures_;
  GlPrograms programs_;
  GlSamplers samplers_;
  StreamBuffer uniforms_;
  StreamBuffer instances_;
  StreamBuffer extras_;
  GlDataBuffer data_;
  Bound bound_;
};

}  // namespace marsh
