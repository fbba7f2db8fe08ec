#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "shader/ir_builder.h"

namespace marsh::shader {

/// A scalar, vector, matrix, array or struct, spread out in order. Matrices go column by column.
using Scalars = std::vector<ValueId>;

/// Lowers a SPIR-V instruction whose operands are all values. Throws Error if `opcode` is not supported.
Scalars lowerArithmetic(Builder& builder, std::uint32_t opcode, std::span<const Scalars> operands);

/// The same for a function of the GLSL.std.450 library.
Scalars lowerLibraryCall(Builder& builder, std::uint32_t function, std::span<const Scalars> operands);

}  // namespace marsh::shader
