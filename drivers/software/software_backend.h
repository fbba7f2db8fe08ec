#pragma once

#include <marshlight/video/surface.h>

#include <memory>

#include "video/backend.h"

namespace marsh {

class JobPool;

enum class SoftwareKernels : std::uint8_t {
  CompiledIfPresent,
  /// To check and time the interpreter on the built-in programs.
  Interpreted,
};

/// `presenter` is null where there is no window. Throws Error if the CPU lacks the instruction set asked for.
std::unique_ptr<Backend> createSoftwareBackend(std::unique_ptr<PixelPresenter> presenter, JobPool& jobs, SimdLevel simd,
                                               SoftwareKernels kernels = SoftwareKernels::CompiledIfPresent);

}  // namespace marsh
