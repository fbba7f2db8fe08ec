#pragma once

#include "shader/user/user_shader.h"

// The C++ that marshlight_shaderc writes. `file` is the name of the file that the result goes to.
namespace marsh::shader {

/// Defines the ShaderProgram marsh::shaders::`name`.
std::string writeBuiltInProgram(std::string_view file, std::string_view name, const CompiledStage& vertex,
                                const CompiledStage& fragment);

/// These declare and define `function`, which returns the Shader. `space` is its namespace, or empty.
std::string writeShaderHeader(std::string_view space, std::string_view function);
std::string writeShaderSource(std::string_view file, std::string_view space, std::string_view function,
                              const UserShader& shader);

}  // namespace marsh::shader
