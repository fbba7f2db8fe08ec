#include "software/simd_targets.h"

#include "core/fail.h"

namespace marsh::software {
namespace {

#ifdef __x86_64__
constexpr std::string_view kBaselineName = "SSSE3";

bool isSupported(SimdTarget target) {
  if (target == kBaseline) return __builtin_cpu_supports("ssse3");
  if (target == kAvx2) {
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("fma");
  }
  return __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw");
}
#else
constexpr std::string_view kBaselineName = "NEON";

bool isSupported(SimdTarget target) {
  return target == kBaseline;
}
#endif

}  // namespace

SimdTarget chooseSimdTarget(SimdLevel level) {
  const auto wanted = [level](SimdLevel named, SimdTarget target) {
    return level == named || (level == SimdLevel::Best && isSupported(target));
  };
  SimdTarget target = kBaseline;
  if (wanted(SimdLevel::Avx2, kAvx2)) target = kAvx2;
  if (wanted(SimdLevel::Avx512, kAvx512)) target = kAvx512;
  if (!isSupported(target)) fail("this CPU does not have {}", nameOf(target));
  return target;
}

std::string_view nameOf(SimdTarget target) {
  constexpr PerSimdTarget<std::string_view> kNames = {kBaselineName, "AVX2", "AVX-512"};
  return kNames[target];
}

}  // namespace marsh::software
