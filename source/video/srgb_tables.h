#pragma once

#include <array>
#include <cstdint>

namespace marsh {

/// The sRGB transfer function for whole images. Linear light runs from 0 to kOne.
class SrgbTables {
 public:
  static constexpr std::uint32_t kOne = 65535;

  static const SrgbTables& get();

  [[nodiscard]] std::uint32_t decode(std::uint8_t stored) const { return decoded_[stored]; }
  [[nodiscard]] std::uint8_t encode(std::uint32_t linear) const { return encoded_[linear >> kDroppedBits]; }

 private:
  /// Leaves five entries to the smallest step of sRGB, in a table that fits the first-level cache.
  static constexpr int kDroppedBits = 2;

  SrgbTables();

  std::array<std::uint16_t, 256> decoded_{};
  std::array<std::uint8_t, (kOne >> kDroppedBits) + 1> encoded_{};
};

}  // namespace marsh
