#pragma once

#include <span>
#include <string_view>

#include "shader/ir.h"

// The lowering does not validate a module first. Each word, id, slot and operation is checked where it is reached.
namespace marsh::shader {

/// Throws Error, for a module that breaks the rules of SPIR-V.
[[noreturn]] void failAsDamaged(std::string_view cause);

/// Throws Error unless `operands` are as many as `op` takes, and of its types.
void checkOperands(const Program& program, Op op, std::span<const ValueId> operands);

/// Throws Error if a value is used on a path that has not computed it.
void checkScopes(const Program& program);

}  // namespace marsh::shader
