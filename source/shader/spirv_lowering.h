#pragma once

#include <cstdint>

#include "shader/ir.h"
#include "shader/spirv_module.h"

namespace marsh::shader {

enum class Slice : std::uint8_t {
  Whole,
  /// A vertex shader's position and point size alone, for vertices of one instance: what culling needs.
  Position,
};

/// Lowers glslang's unoptimised output, inlining all calls. Throws Error for what is not supported.
Program lowerSpirv(const SpirvModule& module, Slice slice);

}  // namespace marsh::shader
