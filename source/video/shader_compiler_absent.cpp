// Stands in for shader_compiler.cpp where its libraries are missing.
#include <marshlight/video/shader_compiler.h>

#include "core/fail.h"

namespace marsh {

bool canCompileShaders() {
  return false;
}

Ref<Shader> loadShader(const FileSystem& /*files*/, std::string_view path) {
  return compileShader({}, path);
}

Ref<Shader> compileShader(std::string_view /*text*/, std::string_view name) {
  fail(
      "cannot compile {}: this build of Marshlight lacks glslang and SPIRV-Cross; compile the shader ahead, with "
      "marshlight_compile_shaders in CMake",
      name);
}

}  // namespace marsh
