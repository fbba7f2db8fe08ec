#include <marshlight/core/color.h>

#include <algorithm>
#include <cmath>

namespace marsh {
namespace {

std::uint8_t toByte(float value) {
  return value > 0.0f ? static_cast<std::uint8_t>(std::lround(std::min(value, 1.0f) * 255.0f)) : 0;
}

float toUnit(std::uint8_t value) {
  return static_cast<float>(value) / 255.0f;
}

}  // namespace

float srgbToLinear(float encoded) {
  return encoded <= 0.04045f ? encoded / 12.92f : std::pow((encoded + 0.055f) / 1.055f, 2.4f);
}

float linearToSrgb(float linear) {
  return linear <= 0.0031308f ? linear * 12.92f : 1.055f * std::pow(linear, 1.0f / 2.4f) - 0.055f;
}

Color Color::fromLinear(const glm::vec4& linear) {
  return {toByte(linearToSrgb(linear.r)), toByte(linearToSrgb(linear.g)), toByte(linearToSrgb(linear.b)),
          toByte(linear.a)};
}

glm::vec4 Color::toLinear() const {
  return {srgbToLinear(toUnit(r)), srgbToLinear(toUnit(g)), srgbToLinear(toUnit(b)), toUnit(a)};
}

}  // namespace marsh
