#pragma once

#include <cstdint>
#include <span>

#include "shader/value.h"

namespace marsh::shader {

/// What the operands of an instruction do not tell about its result.
struct ResultShape {
  bool isFloat = false;
  /// The columns of a matrix, or the components of a vector.
  std::size_t parts = 0;
};

/// Lowers a SPIR-V instruction whose operands are all values. Throws Error if `opcode` is not supported.
Value lowerArithmetic(std::uint32_t opcode, std::span<const Value> operands, ResultShape result);

/// The same for a function of the GLSL.std.450 library.
Value lowerLibraryCall(std::uint32_t function, std::span<const Value> operands);

}  // namespace marsh::shader
