#pragma once

#include <cstdint>
#include <span>

#include "video/append_buffer.h"

namespace marsh {

/// Orders finite depths in linear time. Ties keep their order. A result is indices, and lasts until the next call.
class DepthSorter {
 public:
  /// Depths count as equal if their distances from the nearest differ by less than about 1%.
  std::span<const std::uint32_t> sortRoughlyFrontToBack(std::span<const float> depths);
  std::span<const std::uint32_t> sortBackToFront(std::span<const float> depths);

 private:
  AppendBuffer<std::uint32_t> scratch_;
};

}  // namespace marsh
