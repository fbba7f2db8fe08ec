#include "video/srgb_tables.h"

#include <marshlight/core/color.h>

#include <algorithm>
#include <cmath>

namespace marsh {

const SrgbTables& SrgbTables::get() {
  static const SrgbTables tables;
  return tables;
}

SrgbTables::SrgbTables() {
  const auto toLinear = [](float stored) {
    return static_cast<std::uint16_t>(std::lround(srgbToLinear(stored / 255.0f) * static_cast<float>(kOne)));
  };
  std::size_t entry = 0;
  for (std::size_t stored = 0; stored < decoded_.size(); ++stored) {
    decoded_[stored] = toLinear(static_cast<float>(stored));
    const std::size_t upperEdge = toLinear(std::min(static_cast<float>(stored) + 0.5f, 255.0f));
    for (; entry << kDroppedBits < upperEdge; ++entry) encoded_[entry] = static_cast<std::uint8_t>(stored);
  }
}

}  // namespace marsh
