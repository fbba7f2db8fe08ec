#pragma once

#include <marshlight/assets/fog.h>
#include <marshlight/core/color.h>
#include <marshlight/core/geometry.h>
#include <marshlight/video/environment.h>

#include <cstdint>
#include <optional>
#include <span>

namespace marsh {

enum class LightType : std::uint8_t { Directional, Point, Spot };

/// How a light casts shadows.
struct Shadow {
  bool enabled = false;
  /// The side of each of its maps in texels, a power of two from 64 to 4096. 0 suits the type of light.
  int resolution = 0;
  /// A directional light's shadows fade out at this distance from the camera. With 0 they reach as far as the view.
  float distance = 0.0f;
};

/// A light as glTF's KHR_lights_punctual defines it, in world space.
struct Light {
  LightType type = LightType::Directional;
  /// Linear light.
  glm::vec3 color{1.0f};
  /// Lux for a directional light, candela for the others. An illuminance of pi makes a white matte surface white.
  float intensity = 3.0f;
  glm::vec3 position{0.0f};
  /// Where the light travels.
  glm::vec3 direction{0.0f, 0.0f, -1.0f};
  /// The distance at which a point or spot light has faded to nothing, or 0 for no limit.
  float range = 0.0f;
  /// A spot light fades between these angles from its axis, in radians.
  float innerConeAngle = 0.0f;
  float outerConeAngle = 0.7853982f;
  Shadow shadow{};
};

/// How linear light is brought into the range of a display.
enum class ToneMapping : std::uint8_t {
  Neutral,  ///< Khronos PBR Neutral: keeps base colours, and rolls highlights off.
  None,     ///< Clips at 1.
};

inline constexpr std::size_t kMaxClipPlanes = 6;

/// The camera and the light for the draws that follow `VideoDriver::setView`.
struct View {
  /// World space to the camera's space, which looks along -Z.
  glm::mat4 view{1.0f};
  /// The camera's space to clip space, with Y up and depth from 0 to 1.
  glm::mat4 projection{1.0f};
  /// Copied by `setView`.
  std::span<const Light> lights{};
  /// The strength of the environment.
  float environmentIntensity = 1.0f;
  /// Light that comes evenly from all sides, in linear light.
  glm::vec3 ambientLight{0.0f};
  /// Multiplies light before tone mapping.
  float exposure = 1.0f;
  ToneMapping toneMapping = ToneMapping::Neutral;
  /// Null for the built-in studio.
  Ref<Environment> environment{};
  /// Turns the environment about +Y, in radians.
  float environmentRotation = 0.0f;
  /// Draws the environment behind everything.
  bool showsEnvironment = false;
  Fog fog{};
  /// Planes in world space, copied by `setView`. A point is drawn where `dot(plane, vec4(point, 1)) >= 0` for all.
  std::span<const glm::vec4> clipPlanes{};
  /// The part of the target to draw into, or empty for all of it. It lasts until the target changes.
  Rect viewport{};
  /// Clears the viewport's depth, and its colour to this, before anything is drawn.
  std::optional<Color> background{};
  /// Seconds, for shaders.
  float time = 0.0f;
};

}  // namespace marsh
