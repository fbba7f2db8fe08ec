#pragma once

#include <marshlight/assets/model_data.h>

#include <span>

#include "assets/bsp/scripts.h"

namespace marsh {
class Budget;
}

namespace marsh::bsp {

enum class Lighting : std::uint8_t { None, Lightmap, Vertices };

/// One draw of a surface.
struct Layer {
  /// Its maps count the level's decoded images, and it has no light map yet.
  ModelData::Material material{};
  /// If not empty, it takes the place of the image of the base colour map, or else of the sphere map.
  Image baked{};
  Lighting lighting = Lighting::None;
  /// Multiplies the light.
  float gain = 1.0f;
  bool usesVertexAlpha = false;
};

/// Blends a shader's stages, texel by texel, into the few layers that materials can show: a lit one, one that vertices
/// fade in, and a glow. There are none if the shader draws nothing.
std::vector<Layer> bakeStages(const Shader& shader, std::span<const ModelData::Texture> images, Budget& budget);

}  // namespace marsh::bsp
