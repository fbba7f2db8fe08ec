#pragma once

#include <spirv/unified1/spirv.hpp>

#include <span>

#include "shader/value.h"

namespace marsh::shader {

/// Lowers an instruction that reads a texture or its size, once checkSubset() has passed it. `operands` start with
/// the texture, and leave out the mask that says what the later ones are.
Value lowerTextureRead(spv::Op op, std::span<const Value> operands);

}  // namespace marsh::shader
