#pragma once

#include <cstdint>
#include <optional>

#include "shader/ir.h"
#include "shader/spirv_module.h"

namespace marsh::shader {

enum class Slice : std::uint8_t {
  Whole,
  /// A vertex shader's position and point size alone, for vertices of one instance: what culling needs.
  Position,
};

/// Lowers glslang's unoptimised output, inlining all calls. With `features`, the result is for those alone.
/// Throws Error for what docs/glsl.md does not allow; the message starts with "file:line: " if the SPIR-V has lines.
Program lowerSpirv(const SpirvModule& module, Slice slice, std::optional<std::uint64_t> features = std::nullopt);

}  // namespace marsh::shader
