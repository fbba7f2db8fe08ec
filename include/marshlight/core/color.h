#pragma once

#include <glm/vec4.hpp>

#include <cstdint>

namespace marsh {

/// A colour as displays and image files hold it: sRGB, with alpha that is not premultiplied.
/// Colours that take part in lighting are GLM vectors in linear light; `toLinear` converts.
struct Color {
  std::uint8_t r = 0;
  std::uint8_t g = 0;
  std::uint8_t b = 0;
  std::uint8_t a = 255;

  /// An opaque colour from 0xRRGGBB.
  static constexpr Color fromRgb(std::uint32_t rgb) {
    return {static_cast<std::uint8_t>(rgb >> 16), static_cast<std::uint8_t>(rgb >> 8), static_cast<std::uint8_t>(rgb)};
  }
  /// The nearest colour to `linear`, which is clamped to 0..1.
  static Color fromLinear(const glm::vec4& linear);
  [[nodiscard]] glm::vec4 toLinear() const;

  bool operator==(const Color&) const = default;
};

/// The sRGB transfer function, from a stored value in 0..1 to linear light.
float srgbToLinear(float encoded);
/// The inverse of `srgbToLinear`.
float linearToSrgb(float linear);

}  // namespace marsh
