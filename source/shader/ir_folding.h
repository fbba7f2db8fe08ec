#pragma once

#include "shader/ir.h"

namespace marsh::shader {

/// The bits that a kernel would compute for `op` on one or two constants of `type`.
std::uint32_t fold(Op op, Type type, std::uint32_t first, std::uint32_t second);

}  // namespace marsh::shader
