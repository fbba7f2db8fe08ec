#pragma once

#include <marshlight/assets/mesh_data.h>

#include <glm/ext/quaternion_float.hpp>

#include <random>

#include "bench/contender.h"

// What the workloads are made of, as plain data that every contender builds its own scene from.
namespace marsh::bench {

inline constexpr Color kBackground = Color::fromRgb(0x203040);
inline constexpr float kFieldOfView = 0.8f;
inline constexpr float kNearPlane = 1.0f;
inline constexpr float kAmbient = 0.15f;
/// What a white surface that faces the sun reflects.
inline constexpr float kSunlight = 0.85f;
inline constexpr glm::vec3 kTowardsSun{0.36f, 0.8f, 0.48f};

/// Radians.
float swayAt(int frame);
float aspectOf(Size size);
/// Squares of random colours with fine grain, so that every mipmap level has detail.
Image makeTexture(int side, std::mt19937& random);

/// Copies of one textured mesh, with no tone mapping.
struct Objects {
  struct Object {
    glm::vec3 position;
    glm::quat rotation;
  };

  enum class Look : std::uint8_t {
    Lit,      ///< By the sun and the ambient light, with Lambert's law.
    Unlit,    ///< The texture as it is.
    Blended,  ///< Unlit, and blended by the texture's alpha.
  };

  /// The camera looks at the origin.
  [[nodiscard]] glm::vec3 cameraAt(int frame) const;

  MeshData mesh{};
  Image texture{};
  std::vector<Object> objects{};
  Look look = Look::Lit;
  float cameraDistance = 0.0f;
  float farPlane = 1000.0f;
};

/// `count` copies of `mesh`, turned at random, each somewhere in its own cell of a wide grid with `layers` in depth.
/// All are in view.
Objects scatter(MeshData mesh, int count, int layers, float spacing, const Settings& settings);
/// Eight squares behind each other that each fill the frame, with a texel for about 0.7 pixels.
Objects stackLayers(Objects::Look look, const Settings& settings);

/// Many cubes for a driver that draws nothing.
struct Graph {
  /// The camera pans, and looks along -Z.
  [[nodiscard]] glm::vec3 cameraAt(int frame) const { return {20.0f * swayAt(frame), 0.0f, cubes.cameraDistance}; }
  /// Where a moving cube is from its place, and its angle about Y in radians.
  static glm::vec3 offsetAt(int frame) { return glm::vec3(4.0f * swayAt(frame)); }
  static float angleAt(int frame) { return 0.1f * static_cast<float>(frame); }

  Objects cubes{};
  float shareInView = 1.0f;
  bool moves = false;
};

Graph makeGraph(float shareInView, bool moves, const Settings& settings);

}  // namespace marsh::bench
