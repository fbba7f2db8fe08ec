#pragma once

#include <marshlight/video/shader.h>

#include <string_view>

// Shaders that are compiled while the program runs. To call these, link Marshlight::ShaderCompiler.
// Any thread may call them. A mistake in a shader throws `Error`, with its file and line.
namespace marsh {

class FileSystem;

/// False where Marshlight was built without glslang and SPIRV-Cross. The calls below then throw `Error`.
[[nodiscard]] bool canCompileShaders();

/// Reads a shader, and the files that it includes, through `files`.
[[nodiscard]] Ref<Shader> loadShader(const FileSystem& files, std::string_view path);
/// Compiles `text`, which cannot include files. Errors call it `name`.
[[nodiscard]] Ref<Shader> compileShader(std::string_view text, std::string_view name = "shader");

}  // namespace marsh
