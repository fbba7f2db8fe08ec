#pragma once

#include "video/shader_program.h"

namespace marsh {

/// The code of a user's Shader.
struct ShaderPrograms {
  ShaderProgram color;
  /// For shadow maps and surface images. An effect has none.
  ShaderProgram facts;
};

}  // namespace marsh
