#include "opengl/gl_samplers.h"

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

GLuint GlSamplers::get(const Sampler& sampler) {
  for (const auto& [known, object] : objects_) {
    if (known == sampler) return object;
  }
  GLuint& object = objects_.emplace_back(sampler, 0).second;
  gl_.glGenSamplers(1, &object);
  gl_.glSamplerParameteri(object, GL_TEXTURE_MAG_FILTER, toGl(sampler.magFilter, MipFilter::None));
  gl_.glSamplerParameteri(object, GL_TEXTURE_MIN_FILTER, toGl(sampler.minFilter, sampler.mipFilter));
  gl_.glSamplerParameteri(object, GL_TEXTURE_WRAP_S, toGl(sampler.wrapU));
  gl_.glSamplerParameteri(object, GL_TEXTURE_WRAP_T, toGl(sampler.wrapV));
  return object;
}

}  // namespace marsh
