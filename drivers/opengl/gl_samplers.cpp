#include "opengl/gl_samplers.h"

#include <algorithm>

namespace marsh {
namespace {

GLint toGl(Filter filter, MipFilter mipFilter) {
  const bool linear = filter == Filter::Linear;
  if (mipFilter == MipFilter::None) return linear ? GL_LINEAR : GL_NEAREST;
  if (mipFilter == MipFilter::Nearest) return linear ? GL_LINEAR_MIPMAP_NEAREST : GL_NEAREST_MIPMAP_NEAREST;
  return linear ? GL_LINEAR_MIPMAP_LINEAR : GL_NEAREST_MIPMAP_LINEAR;
}

GLint toGl(Wrap wrap) {
  if (wrap == Wrap::Clamp) return GL_CLAMP_TO_EDGE;
  return wrap == Wrap::Mirror ? GL_MIRRORED_REPEAT : GL_REPEAT;
}

}  // namespace

GlSamplers::GlSamplers(const GlApi& gl) : gl_(gl) {
  if (gl.hasExtension("GL_EXT_texture_filter_anisotropic"))
    maxAnisotropy_ = gl.getInteger(GL_MAX_TEXTURE_MAX_ANISOTROPY);
}

GLuint GlSamplers::get(const Sampler& sampler) {
  for (const auto& [known, object] : objects_) {
    if (known == sampler) return object;
  }
  return objects_.emplace_back(sampler, create(sampler)).second;
}

GLuint GlSamplers::getComparing() {
  if (comparing_ == 0) {
    comparing_ = create({.mipFilter = MipFilter::None, .wrapU = Wrap::Clamp, .wrapV = Wrap::Clamp});
    gl_.glSamplerParameteri(comparing_, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    gl_.glSamplerParameteri(comparing_, GL_TEXTURE_COMPARE_FUNC, GL_GEQUAL);
  }
  return comparing_;
}

GLuint GlSamplers::create(const Sampler& sampler) const {
  GLuint object = 0;
  gl_.glGenSamplers(1, &object);
  gl_.glSamplerParameteri(object, GL_TEXTURE_MAG_FILTER, toGl(sampler.magFilter, MipFilter::None));
  gl_.glSamplerParameteri(object, GL_TEXTURE_MIN_FILTER, toGl(sampler.minFilter, sampler.mipFilter));
  gl_.glSamplerParameteri(object, GL_TEXTURE_WRAP_S, toGl(sampler.wrapU));
  gl_.glSamplerParameteri(object, GL_TEXTURE_WRAP_T, toGl(sampler.wrapV));
  if (const GLint anisotropy = std::min<GLint>(sampler.anisotropy, maxAnisotropy_); anisotropy > 1) {
    gl_.glSamplerParameteri(object, GL_TEXTURE_MAX_ANISOTROPY, anisotropy);
  }
  return object;
}

}  // namespace marsh
