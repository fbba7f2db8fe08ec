#pragma once

// The prototypes give the functions' types. None of them is linked.
#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>
#include <marshlight/video/surface.h>

#include <string>
#include <string_view>

// clang-format off
#define MARSHLIGHT_GL_FUNCTIONS(X) \
  X(glActiveTexture) \
  X(glAttachShader) \
  X(glBindBuffer) \
  X(glBindBufferRange) \
  X(glBindFramebuffer) \
  X(glBindRenderbuffer) \
  X(glBindSampler) \
  X(glBindTexture) \
  X(glBindVertexArray) \
  X(glBlendFunc) \
  X(glBlitFramebuffer) \
  X(glBufferData) \
  X(glCheckFramebufferStatus) \
  X(glClear) \
  X(glClearColor) \
  X(glClearDepth) \
  X(glCompileShader) \
  X(glCreateProgram) \
  X(glCreateShader) \
  X(glDeleteBuffers) \
  X(glDeleteFramebuffers) \
  X(glDeleteProgram) \
  X(glDeleteRenderbuffers) \
  X(glDeleteShader) \
  X(glDeleteTextures) \
  X(glDeleteVertexArrays) \
  X(glDepthFunc) \
  X(glDepthMask) \
  X(glDisable) \
  X(glDisableVertexAttribArray) \
  X(glDrawBuffer) \
  X(glDrawElementsInstanced) \
  X(glEnable) \
  X(glEnableVertexAttribArray) \
  X(glFinish) \
  X(glFlush) \
  X(glFramebufferRenderbuffer) \
  X(glFramebufferTexture2D) \
  X(glFrontFace) \
  X(glGenBuffers) \
  X(glGenFramebuffers) \
  X(glGenRenderbuffers) \
  X(glGenSamplers) \
  X(glGenTextures) \
  X(glGenVertexArrays) \
  X(glGetError) \
  X(glGetIntegerv) \
  X(glGetProgramInfoLog) \
  X(glGetProgramiv) \
  X(glGetShaderInfoLog) \
  X(glGetString) \
  X(glGetStringi) \
  X(glGetUniformBlockIndex) \
  X(glGetUniformLocation) \
  X(glLinkProgram) \
  X(glReadBuffer) \
  X(glReadPixels) \
  X(glRenderbufferStorageMultisample) \
  X(glSamplerParameteri) \
  X(glScissor) \
  X(glShaderSource) \
  X(glTexBuffer) \
  X(glTexImage2D) \
  X(glTexParameteri) \
  X(glUniform1i) \
  X(glUniformBlockBinding) \
  X(glUseProgram) \
  X(glVertexAttribDivisor) \
  X(glVertexAttribPointer) \
  X(glViewport)
// clang-format on

namespace marsh {

class Logger;

/// The functions of one context, which is current.
struct GlApi {
  /// Throws Error if a function is missing or the context is older than 3.3.
  explicit GlApi(GlContext& context);

  [[nodiscard]] GLint getInteger(GLenum name) const;
  [[nodiscard]] std::string getText(GLenum name) const;
  [[nodiscard]] bool hasExtension(std::string_view name) const;
  void setEnabled(GLenum capability, bool enabled) const { (enabled ? glEnable : glDisable)(capability); }
  /// Throws Error, saying that `action` failed, if a call since the last check did. This waits for the driver.
  void check(std::string_view action) const;

// NOLINTNEXTLINE(bugprone-macro-parentheses): a member's name.
#define MARSHLIGHT_DECLARE(name) decltype(&::name) name = nullptr;
  MARSHLIGHT_GL_FUNCTIONS(MARSHLIGHT_DECLARE)
#undef MARSHLIGHT_DECLARE
};

/// Makes clip space and the cleared depth those of backend.h. Returns the stored depth of the far plane.
float setUpDepthRange(const GlApi& gl, GlContext& context);

/// Sends the driver's messages to `logger`, where the context has KHR_debug.
void logDebugOutput(const GlApi& gl, GlContext& context, Logger& logger);

}  // namespace marsh
