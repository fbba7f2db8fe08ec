#pragma once

#include <array>
#include <cstdint>
#include <cstring>

namespace marsh {

/// Four values in one register, which every CPU that the engine runs on has. A comparison gives -1 or 0 in each lane.
using Float4 = float __attribute__((vector_size(16)));
using Int4 = std::int32_t __attribute__((vector_size(16)));

inline constexpr int kLanes = 4;

inline Float4 splat(float value) {
  return Float4{value, value, value, value};
}

inline Float4 minLanes(Float4 a, Float4 b) {
  return a < b ? a : b;
}

inline Float4 maxLanes(Float4 a, Float4 b) {
  return a > b ? a : b;
}

/// `floats` need not be aligned.
inline Float4 loadLanes(const float* floats) {
  Float4 lanes;
  std::memcpy(&lanes, floats, sizeof lanes);
  return lanes;
}

inline std::array<Float4, kLanes> transposeLanes(Float4 a, Float4 b, Float4 c, Float4 d) {
  const Float4 lowerAb = __builtin_shufflevector(a, b, 0, 4, 1, 5);
  const Float4 upperAb = __builtin_shufflevector(a, b, 2, 6, 3, 7);
  const Float4 lowerCd = __builtin_shufflevector(c, d, 0, 4, 1, 5);
  const Float4 upperCd = __builtin_shufflevector(c, d, 2, 6, 3, 7);
  return {__builtin_shufflevector(lowerAb, lowerCd, 0, 1, 4, 5), __builtin_shufflevector(lowerAb, lowerCd, 2, 3, 6, 7),
          __builtin_shufflevector(upperAb, upperCd, 0, 1, 4, 5), __builtin_shufflevector(upperAb, upperCd, 2, 3, 6, 7)};
}

/// Bit N is set where lane N of a comparison holds.
inline unsigned toBits(Int4 comparison) {
  const Int4 bits = comparison & Int4{1, 2, 4, 8};
  const Int4 pairs = bits | __builtin_shufflevector(bits, bits, 2, 3, 0, 1);
  return static_cast<unsigned>(pairs[0] | pairs[1]);
}

}  // namespace marsh
