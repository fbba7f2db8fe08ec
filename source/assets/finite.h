#pragma once

#include <span>

#include "core/bytes.h"

namespace marsh {

/// Whether a contiguous range of floats, GLM vectors or matrices holds no infinity and no NaN.
template <class Range>
bool areFinite(const Range& values) {
  const auto bytes = std::as_bytes(std::span(values));
  const auto* data = reinterpret_cast<const std::uint8_t*>(bytes.data());
  // Adding one to an exponent of all ones carries into the sign bit. With no branch, the loop can be vectorised.
  std::uint32_t carries = 0;
  for (std::size_t i = 0; i < bytes.size() / sizeof(float); ++i) {
    carries |= (readLittleEndian<std::uint32_t>(data + i * sizeof(float)) & 0x7f800000U) + 0x00800000U;
  }
  return (carries & 0x80000000U) == 0;
}

}  // namespace marsh
