#pragma once

#include <marshlight/core/geometry.h>

#include <bit>
#include <cstdint>
#include <vector>

namespace marsh::test {

/// What a discarded pixel keeps.
inline constexpr std::uint32_t kDiscarded = 0x44332211;

/// One line of cases.glsl.
struct Case {
  /// The result that has these bits.
  [[nodiscard]] double read(std::uint32_t bits) const {
    return isWord ? static_cast<double>(bits) : static_cast<double>(std::bit_cast<float>(bits));
  }

  int line = 0;
  const char* text = "";
  /// Whether the result is an integer, and the inputs are the halves of two.
  bool isWord = false;
  double low = 0.0;
  double high = 0.0;
  double error = 0.0;
  /// The result as C++ computes it. For a pixel that is discarded, the float with the bits kDiscarded.
  double (*expect)(const glm::vec4& inputs) = nullptr;
};

std::vector<Case> listCases();

}  // namespace marsh::test
