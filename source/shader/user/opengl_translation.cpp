// Apart from glsl_compiler.cpp, since the two libraries bring their own copies of the SPIR-V headers.
#include <spirv_cross/spirv_glsl.hpp>

#include "core/fail.h"
#include "shader/user/glsl_compiler.h"

namespace marsh::shader {

std::string translateForOpenGl(const std::vector<std::uint32_t>& spirv) {
  try {
    spirv_cross::CompilerGLSL compiler(spirv);
    spirv_cross::CompilerGLSL::Options options;
    options.version = 330;
    options.enable_420pack_extension = false;
    compiler.set_common_options(options);
    return compiler.compile();
  } catch (const spirv_cross::CompilerError& error) {
    fail("GLSL 330 cannot express the shader: {}", error.what());
  }
}

}  // namespace marsh::shader
