#include "opengl/gl_programs.h"

#include <array>

#include "core/fail.h"

namespace marsh {
namespace {

template <class GetLog>
std::string readLog(GetLog getLog, GLuint object) {
  std::array<GLchar, 4096> text{};
  getLog(object, static_cast<GLsizei>(text.size()), nullptr, text.data());
  return text.data();
}

/// The macros go after the #version line, which has to come first.
std::string specialize(std::string source, Features features) {
  std::string macros;
  for (std::uint32_t bit = 0; bit < kFeatureCount; ++bit) {
    macros += fmt::format("#define SPIRV_CROSS_CONSTANT_ID_{} {}\n", bit, (features >> bit & 1) != 0);
  }
  return source.insert(source.find('\n', source.find("#version")) + 1, macros);
}

/// Returns what the compiler had to say.
std::string attach(const GlApi& gl, GLuint program, GLenum stage, const std::string& source) {
  const GLuint shader = gl.glCreateShader(stage);
  const GLchar* text = source.c_str();
  gl.glShaderSource(shader, 1, &text, nullptr);
  gl.glCompileShader(shader);
  gl.glAttachShader(program, shader);
  gl.glDeleteShader(shader);  // It lasts as long as the program.
  return readLog(gl.glGetShaderInfoLog, shader);
}

GLuint build(const GlApi& gl, const ShaderProgram& source, Features features) {
  const GLuint program = gl.glCreateProgram();
  std::string messages = attach(gl, program, GL_VERTEX_SHADER, specialize(source.vertexGlsl, features));
  messages += attach(gl, program, GL_FRAGMENT_SHADER, specialize(source.fragmentGlsl, features));
  gl.glLinkProgram(program);
  GLint linked = GL_FALSE;
  gl.glGetProgramiv(program, GL_LINK_STATUS, &linked);
  if (linked == GL_FALSE) {
    messages += readLog(gl.glGetProgramInfoLog, program);
    gl.glDeleteProgram(program);
    fail("OpenGL cannot compile the shader \"{}\": {}", source.name, messages);
  }

  gl.glUseProgram(program);
  for (const ShaderBinding& block : source.uniformBlocks) {
    const GLuint index = gl.glGetUniformBlockIndex(program, block.name);
    if (index != GL_INVALID_INDEX) gl.glUniformBlockBinding(program, index, block.slot);
  }
  for (const ShaderBinding& texture : source.textures) {
    gl.glUniform1i(gl.glGetUniformLocation(program, texture.name), static_cast<GLint>(texture.slot));
  }
  return program;
}

}  // namespace

void GlPrograms::use(const ShaderProgram& source, Features features) {
  GLuint& program = variants_[{&source, features}];
  if (program == 0) program = build(gl_, source, features);
  gl_.glUseProgram(program);
}

// OpenGL keeps a deleted program for the draws that are under way, and for as long as it is current.
void GlPrograms::forget(const ShaderProgram& source) {
  gl_.glUseProgram(0);
  auto variant = variants_.lower_bound({&source, 0});
  for (; variant != variants_.end() && variant->first.first == &source; variant = variants_.erase(variant)) {
    gl_.glDeleteProgram(variant->second);
  }
}

}  // namespace marsh
