#pragma once

#include <marshlight/core/geometry.h>

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

// What billboards, terrains, water and particle systems are made from, by a program or by a file.

namespace marsh {

class Image;
class ParticleRandom;
struct Particle;

enum class BillboardFacing : std::uint8_t {
  Camera,   ///< Flat on the screen, as for a marker or a glow.
  Upright,  ///< Turns about the node's Y axis alone, as for a tree or a beam.
};

struct BillboardOptions {
  /// The node's X and Y scales multiply it.
  glm::vec2 size{1.0f};
  /// The point of the picture that lies at the node: (0, 0) is its top left, and (0.5, 1) the middle of its foot.
  glm::vec2 anchor{0.5f};
  BillboardFacing facing = BillboardFacing::Camera;
  /// Radians counter-clockwise about the anchor.
  float roll = 0.0f;
  /// Multiplies the material's base colour, in linear light.
  glm::vec4 color{1.0f};
};

/// The most samples along a side of a terrain.
inline constexpr int kMaxTerrainSide = 16385;

/// A grid of heights, row by row. Columns run along +X and rows along +Z, so the top of a picture is towards -Z.
struct HeightMap {
  Size size{};
  std::vector<float> heights{};

  /// The mean of red, green and blue: 0 for black and 1 for white.
  static HeightMap fromImage(const Image& image);
};

struct TerrainOptions {
  /// The distance between samples along X and Z.
  glm::vec2 spacing{1.0f};
  /// Multiplies the heights.
  float heightScale = 1.0f;
  /// How often each height is blurred with its neighbours, from 0 to 100. One or two take the steps out of 8-bit maps.
  int smoothing = 0;
};

struct WaterOptions {
  /// Along X and Z.
  glm::vec2 size{20.0f};
  /// What the water shows from straight above in full light, in linear light. An alpha below 1 lets the ground through.
  glm::vec4 color{0.01f, 0.07f, 0.1f, 1.0f};
  /// The height above the mean and the length of the longest wave. Shorter ones are lower in proportion.
  float waveHeight = 0.03f;
  float waveLength = 3.0f;
  /// With 1, each wave moves as fast as on deep water.
  float waveSpeed = 0.6f;
  /// The angle about +Y from +X to where the waves go, in radians.
  float waveDirection = 0.6f;
  /// How far a slope of 1 shifts the reflection, as a share of the view.
  float distortion = 0.12f;
  /// The reflection's pixels for each of the view's, along each side, up to 1. With 0, the scene is drawn only once and
  /// the water reflects an even sky.
  float reflectionScale = 0.5f;
};

/// The values from `min` to `max`, all equally likely.
struct ValueRange {
  float min = 0.0f;
  float max = 0.0f;
};

/// Places a new particle in the node's space. It runs after the emitter's ranges, and may change any of their values.
using EmitterShape = std::function<void(Particle& particle, ParticleRandom& random)>;

/// How many particles are born, and what they start as. The default is a gentle white fountain.
struct ParticleEmitter {
  /// Particles in a second. With 0 there are only bursts.
  float rate = 100.0f;
  /// With none, they start at the node's origin.
  EmitterShape shape{};
  /// In the node's space, of any length but 0.
  glm::vec3 direction{0.0f, 1.0f, 0.0f};
  /// The largest angle from `direction`, from 0 to pi radians.
  float spread = 0.3f;
  ValueRange speed{1.0f, 2.0f};
  ValueRange lifetime{1.0f, 2.0f};
  ValueRange size{0.1f, 0.1f};
  ValueRange roll{};
  ValueRange spin{};
  glm::vec4 color{1.0f};
  /// If set, each particle gets a random mix of the two colours.
  std::optional<glm::vec4> secondColor{};
};

enum class ParticleSpace : std::uint8_t {
  World,  ///< Particles stay behind when the node moves, as smoke does.
  Local,  ///< They move, turn and scale with the node.
};

/// The highest `ParticleSystemOptions::maxParticles`.
inline constexpr std::size_t kMaxParticles = 50'000'000;

}  // namespace marsh
