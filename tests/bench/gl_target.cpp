#include "bench/gl_target.h"

#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>

#include "bench/scenes.h"

namespace marsh::bench {
namespace {

void attachRenderbuffer(GLenum attachment, GLenum format, Size size) {
  GLuint buffer = 0;
  glGenRenderbuffers(1, &buffer);
  glBindRenderbuffer(GL_RENDERBUFFER, buffer);
  glRenderbufferStorage(GL_RENDERBUFFER, format, size.width, size.height);
  glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, buffer);
}

}  // namespace

void bindNewGlTarget(Size size) {
  GLuint framebuffer = 0;
  glGenFramebuffers(1, &framebuffer);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  attachRenderbuffer(GL_COLOR_ATTACHMENT0, GL_SRGB8_ALPHA8, size);
  attachRenderbuffer(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT32F, size);
  glEnable(GL_FRAMEBUFFER_SRGB);
  glViewport(0, 0, size.width, size.height);
  const glm::vec4 background = kBackground.toLinear();
  glClearColor(background.r, background.g, background.b, 1.0f);
}

Image readGlTarget(Size size) {
  Image image(size);
  glReadPixels(0, 0, size.width, size.height, GL_RGBA, GL_UNSIGNED_BYTE, image.getPixels().data());
  return image;
}

}  // namespace marsh::bench
