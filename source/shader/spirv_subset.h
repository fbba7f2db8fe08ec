#pragma once

#include "shader/spirv_module.h"

namespace marsh::shader {

/// Throws Error for the first construct outside the subset of docs/glsl.md, even in code that never runs. The message
/// starts with its file and line if the module has them, and names it as GLSL does.
void checkSubset(const SpirvModule& module);

}  // namespace marsh::shader
