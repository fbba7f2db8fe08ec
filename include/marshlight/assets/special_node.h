#pragma once

#include <marshlight/assets/node_options.h>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <variant>
#include <vector>

namespace marsh {

/// A node of a model that is not made of meshes, as plain data. Materials and meshes are indices into the model's.
/// Without a material, a node gets the default of its class.
struct SpecialNode {
  /// A `BillboardNode`.
  struct Billboard {
    BillboardOptions options{};
    std::optional<std::size_t> material{};
  };

  /// A `TerrainNode`.
  struct Terrain {
    HeightMap map{};
    TerrainOptions options{};
    float maxPixelError = 2.0f;
    std::optional<std::size_t> material{};
  };

  /// A `WaterNode`.
  struct Water {
    WaterOptions options{};
  };

  /// The arguments of one of the functions `emitFromBox` and so on. A ring is a cylinder of no height.
  struct Shape {
    enum class Kind : std::uint8_t { Box, Sphere, Cylinder, Mesh };

    Kind kind = Kind::Box;
    glm::vec3 size{0.0f};
    ValueRange radius{};
    float height = 0.0f;
    float outwardSpeed = 0.0f;
    std::size_t mesh = 0;
  };

  /// The arguments of one of the functions `createGravityAffector` and so on.
  struct Affector {
    enum class Kind : std::uint8_t { Gravity, Drag, Attraction, Rotation, Color, Size, Fade };

    Kind kind = Kind::Gravity;
    /// The acceleration of gravity, the wind of drag, or the angular velocity of a rotation.
    glm::vec3 vector{0.0f};
    /// What attracts, or the pivot of a rotation.
    glm::vec3 point{0.0f};
    /// The strength of drag, or the acceleration of an attraction.
    float strength = 0.0f;
    std::vector<glm::vec4> colors{};
    std::vector<float> factors{};
    float fadeIn = 0.0f;
    float fadeOut = 0.0f;
  };

  /// A `ParticleSystemNode`. The members without a comment are as in `ParticleSystemOptions`.
  struct ParticleSystem {
    ParticleEmitter emitter{};
    /// Takes the place of the emitter's own shape, which is code.
    std::optional<Shape> shape{};
    std::vector<Affector> affectors{};
    ParticleSpace space = ParticleSpace::World;
    std::uint64_t seed = 0;
    std::size_t maxParticles = 1'000'000;
    int stepsPerSecond = 60;
    float stretch = 0.0f;
    bool isEmitting = true;
    /// The seconds that it has run when the model is created. Once the systems of a model have taken 100 million steps
    /// of one particle for that, the rest start empty.
    double time = 0.0;
    std::optional<std::size_t> material{};
  };

  std::variant<Billboard, Terrain, Water, ParticleSystem> data = Billboard();
};

}  // namespace marsh
