#pragma once

#include "video/shader_program.h"

// Generated from media/shaders.
namespace marsh::shaders {

extern const ShaderProgram pbr;
extern const ShaderProgram classic;
extern const ShaderProgram unlit;
extern const ShaderProgram facts;
extern const ShaderProgram backdrop;

}  // namespace marsh::shaders
