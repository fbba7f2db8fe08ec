#pragma once

#include <marshlight/core/color.h>

#include "video/srgb_tables.h"

namespace marsh {

/// `Color::toLinear` from a table, for many colours.
class LinearColors {
 public:
  glm::vec4 operator()(Color color) const {
    constexpr float kScale = 1.0f / SrgbTables::kOne;
    const auto decode = [&](std::uint8_t stored) { return static_cast<int>(tables_->decode(stored)); };
    return glm::vec4(decode(color.r), decode(color.g), decode(color.b), color.a * 257) * kScale;
  }

 private:
  const SrgbTables* tables_ = &SrgbTables::get();
};

}  // namespace marsh
