#pragma once

#include <string>
#include <string_view>

#include "shader/ir.h"

namespace marsh::shader {

/// C++ that defines the software::Kernel `name`, in terms of software/kernel-inl.h.
std::string emitKernel(const Program& program, std::string_view name);

}  // namespace marsh::shader
