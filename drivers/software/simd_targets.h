#pragma once

#include <marshlight/video/driver_type.h>

#include <array>
#include <cstddef>
#include <string_view>

// Read by Highway, so this header comes before its own. The baseline on x86 is SSSE3.
#define HWY_DISABLED_TARGETS (HWY_SSE4 | HWY_AVX3_DL | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)
#define HWY_IS_DEBUG_BUILD 0

/// Initialises a PerSimdTarget with the address of `name` in each of Highway's namespaces.
#define MARSHLIGHT_FOR_EACH_SIMD_TARGET(name) {&HWY_STATIC_DISPATCH(name), HWY_CHOOSE_AVX2(name), HWY_CHOOSE_AVX3(name)}

namespace marsh::software {

/// Each device has its own, where Highway's dispatch would keep one for the process.
enum SimdTarget : std::uint8_t { kBaseline, kAvx2, kAvx512, kSimdTargetCount };

template <class T>
using PerSimdTarget = std::array<T, kSimdTargetCount>;

/// Throws Error if this CPU lacks what `level` names.
SimdTarget chooseSimdTarget(SimdLevel level);
std::string_view nameOf(SimdTarget target);

}  // namespace marsh::software
