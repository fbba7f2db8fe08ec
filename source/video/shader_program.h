#pragma once

#include <cstdint>
#include <span>

namespace marsh {

namespace software {
struct ProgramKernels;
}

/// A name and a slot, for APIs that bind by name.
struct ShaderBinding {
  const char* name;
  std::uint32_t slot;
};

/// One pair of GLSL shaders in the form that each backend takes. marshlight_add_shader() generates these.
struct ShaderProgram {
  const char* name;
  /// GLSL 330. Bit N of PipelineState::features is the macro SPIRV_CROSS_CONSTANT_ID_N, `true` or `false`.
  const char* vertexGlsl;
  const char* fragmentGlsl;
  std::span<const ShaderBinding> uniformBlocks;
  std::span<const ShaderBinding> textures;
  /// If this is null, the software driver interprets the SPIR-V.
  const software::ProgramKernels* kernels;
  /// Bit N of PipelineState::features is the specialization constant N. Blocks are in set 0, and textures in set 1.
  std::span<const std::uint32_t> vertexSpirv{};
  std::span<const std::uint32_t> fragmentSpirv{};
  /// Bit N: the vertex shader has an input at location N.
  std::uint32_t vertexInputs = 0;
};

}  // namespace marsh
