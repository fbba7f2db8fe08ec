#pragma once

#include "video/shader_program.h"

// Generated from media/shaders.
namespace marsh::shaders {

extern const ShaderProgram pbr;
extern const ShaderProgram lambert;
extern const ShaderProgram unlit;

}  // namespace marsh::shaders
