#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace marsh::shader {

/// One whole stage in GLSL 450: a file of media/shaders, with macros before it and more code after it.
struct StageSource {
  bool isFragment = false;
  std::string macros;
  std::string_view engineFile;
  std::string code;
};

/// The result says which line each instruction came from. Throws Error with glslang's messages.
std::vector<std::uint32_t> compileToSpirv(const StageSource& source);
/// Gives GLSL 330.
std::string translateForOpenGl(const std::vector<std::uint32_t>& spirv);

}  // namespace marsh::shader
