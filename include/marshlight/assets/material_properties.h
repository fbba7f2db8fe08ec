#pragma once

#include <marshlight/core/geometry.h>

#include <cstdint>

namespace marsh {

enum class Shading : std::uint8_t {
  Pbr,      ///< glTF's metallic-roughness model.
  Lambert,  ///< Diffuse light alone: much cheaper. Uses the base colour, its map and `emissive`.
  Unlit,    ///< The base colour as it is, with no light and no tone mapping.
};

enum class AlphaMode : std::uint8_t {
  Opaque,  ///< Alpha is ignored.
  Mask,    ///< A pixel is drawn where alpha reaches `alphaCutoff`.
  Blend,   ///< Blended over what is behind, in linear light, from back to front.
};

enum class Filter : std::uint8_t { Nearest, Linear };
enum class MipFilter : std::uint8_t { None, Nearest, Linear };
enum class Wrap : std::uint8_t { Repeat, Clamp, Mirror };

/// How a texture is read. The default is trilinear and repeating.
struct Sampler {
  Filter magFilter = Filter::Linear;
  Filter minFilter = Filter::Linear;
  MipFilter mipFilter = MipFilter::Linear;
  Wrap wrapU = Wrap::Repeat;
  Wrap wrapV = Wrap::Repeat;

  bool operator==(const Sampler&) const = default;
};

/// The part of a material that is plain numbers. Colours are in linear light.
struct MaterialProperties {
  Shading shading = Shading::Pbr;
  glm::vec4 baseColor{1.0f};
  float metallic = 0.0f;
  float roughness = 0.5f;
  glm::vec3 emissive{0.0f};
  /// Scales the x and y of the normal map.
  float normalScale = 1.0f;
  /// How much of the occlusion map applies, from 0 to 1.
  float occlusionStrength = 1.0f;
  AlphaMode alphaMode = AlphaMode::Opaque;
  float alphaCutoff = 0.5f;
  /// Draws back faces too, lit from their own side.
  bool doubleSided = false;
  /// The side of a point, in pixels, from 1 to 64.
  float pointSize = 1.0f;
};

}  // namespace marsh
