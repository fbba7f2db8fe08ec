#pragma once

#include <glm/vec3.hpp>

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

/// Bit N is set where lane N of a comparison holds.
inline unsigned toBits(Int4 comparison) {
  const Int4 bits = comparison & Int4{1, 2, 4, 8};
  const Int4 pairs = bits | __builtin_shufflevector(bits, bits, 2, 3, 0, 1);
  return static_cast<unsigned>(pairs[0] | pairs[1]);
}

inline Float4 toLanes(const glm::vec3& vector) {
  return Float4{vector.x, vector.y, vector.z, 0.0f};
}

}  // namespace marsh
