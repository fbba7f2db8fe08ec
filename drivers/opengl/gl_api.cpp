#include "opengl/gl_api.h"

#include <marshlight/core/logger.h>

#include <utility>

#include "core/fail.h"

namespace marsh {
namespace {

template <class Function>
Function load(GlContext& context, const char* name) {
  const GlContext::Function function = context.getFunction(name);
  if (!function) fail("OpenGL 3.3 is needed, but the driver lacks {}", name);
  return reinterpret_cast<Function>(function);
}

std::string_view asText(const GLubyte* text) {
  return text ? reinterpret_cast<const char*>(text) : "";
}

void APIENTRY receiveMessage(GLenum, GLenum type, GLuint, GLenum, GLsizei, const GLchar* message, const void* logger) {
  const bool isFault = type == GL_DEBUG_TYPE_ERROR || type == GL_DEBUG_TYPE_UNDEFINED_BEHAVIOR;
  try {
    static_cast<Logger*>(const_cast<void*>(logger))->log(isFault ? LogLevel::Error : LogLevel::Debug, message);
  } catch (...) {  // NOLINT(bugprone-empty-catch): a sink's exception cannot pass through the driver's C code.
  }
}

}  // namespace

#define MARSHLIGHT_LOAD(name) name = load<decltype(name)>(context, #name);

GlApi::GlApi(GlContext& context) {
  MARSHLIGHT_GL_FUNCTIONS(MARSHLIGHT_LOAD)
  if (std::pair(getInteger(GL_MAJOR_VERSION), getInteger(GL_MINOR_VERSION)) < std::pair(3, 3)) {
    fail("OpenGL 3.3 is needed, but the driver offers {}", getText(GL_VERSION));
  }
}

GLint GlApi::getInteger(GLenum name) const {
  GLint value = 0;
  glGetIntegerv(name, &value);
  return value;
}

std::string GlApi::getText(GLenum name) const {
  return std::string(asText(glGetString(name)));
}

bool GlApi::hasExtension(std::string_view name) const {
  const auto count = static_cast<GLuint>(getInteger(GL_NUM_EXTENSIONS));
  for (GLuint index = 0; index < count; ++index) {
    if (asText(glGetStringi(GL_EXTENSIONS, index)) == name) return true;
  }
  return false;
}

void GlApi::check(std::string_view action) const {
  const GLenum error = glGetError();
  if (error == GL_OUT_OF_MEMORY) fail("OpenGL cannot {}: out of memory", action);
  if (error != GL_NO_ERROR) fail("OpenGL cannot {}: error {:#06x}", action, error);
}

float setUpDepthRange(const GlApi& gl, GlContext& context) {
  // Without the extension clip space reaches to -1, so the far plane is in the middle, and the depth test clips what
  // lies beyond it.
  float farDepth = 0.5f;
  if (gl.hasExtension("GL_ARB_clip_control")) {
    load<decltype(&glClipControl)>(context, "glClipControl")(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
    farDepth = 0.0f;
  }
  gl.glClearDepth(farDepth);
  return farDepth;
}

void logDebugOutput(const GlApi& gl, GlContext& context, Logger& logger) {
  if (!gl.hasExtension("GL_KHR_debug")) return;
  const auto control = load<decltype(&glDebugMessageControl)>(context, "glDebugMessageControl");
  control(GL_DONT_CARE, GL_DONT_CARE, GL_DEBUG_SEVERITY_NOTIFICATION, 0, nullptr, GL_FALSE);
  load<decltype(&glDebugMessageCallback)>(context, "glDebugMessageCallback")(receiveMessage, &logger);
  gl.glEnable(GL_DEBUG_OUTPUT);
}

}  // namespace marsh
