#pragma once

#include <marshlight/core/color.h>

#include <cstdint>

namespace marsh {

enum class FogMode : std::uint8_t {
  None,
  Linear,              ///< Clear at `start` and opaque at `end`.
  Exponential,         ///< What shows through is exp(-density * distance).
  ExponentialSquared,  ///< What shows through is exp(-(density * distance)^2).
};

/// Fades surfaces to a colour by their distance from the camera.
struct Fog {
  FogMode mode = FogMode::None;
  /// As it is shown, so the same colour as a background matches it exactly.
  Color color = Color::fromRgb(0xb8c4d0);
  float start = 10.0f;
  float end = 100.0f;
  float density = 0.02f;
};

}  // namespace marsh
