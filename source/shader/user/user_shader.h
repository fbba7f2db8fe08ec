#pragma once

#include <marshlight/shader/shader_interface.h>

#include <optional>

#include "shader/spirv_module.h"
#include "shader/user/tokens.h"

namespace marsh::shader {

struct CompiledStage {
  std::vector<std::uint32_t> spirv;
  /// GLSL 330.
  std::string glsl;
};

/// What the two stages of a program read.
struct ProgramLayout {
  std::vector<NamedBinding> uniformBlocks;
  std::vector<NamedBinding> textures;
  /// A bit for each location.
  std::uint32_t vertexInputs = 0;
};

ProgramLayout findLayout(const CompiledStage& vertex, const CompiledStage& fragment);

struct UserShader {
  ShaderInterface declared;
  CompiledStage vertex;
  CompiledStage fragment;
  /// The fragment stage for shadow maps and surface images. An effect has none.
  std::optional<CompiledStage> facts;
};

/// The one way from a user's text to code, ahead of time or at run time. Throws Error, with the file and line, for a
/// mistake and for what the software driver could not run.
UserShader compileUserShader(const std::string& name, std::string_view text, const FileReader& readInclude);

}  // namespace marsh::shader
