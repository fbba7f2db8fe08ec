#pragma once

#include <marshlight/core/geometry.h>

#include <cstdint>

namespace marsh {

enum class Shading : std::uint8_t {
  Pbr,         ///< glTF's metallic-roughness model.
  Lambert,     ///< Diffuse light alone: much cheaper.
  Unlit,       ///< The base colour as it is, with no light and no tone mapping.
  BlinnPhong,  ///< Lambert with a highlight, a normal map and an emissive map: the classic material.
};

enum class AlphaMode : std::uint8_t {
  Opaque,    ///< Alpha is ignored.
  Mask,      ///< A pixel is drawn where alpha reaches `alphaCutoff`.
  Blend,     ///< Blended over what is behind, in linear light, from back to front.
  Additive,  ///< The colour times alpha is added to what is behind, as for fire and glows.
};

enum class DepthMode : std::uint8_t {
  Normal,
  Sky,      ///< Infinitely far: behind everything, and around the camera wherever that is. Fog leaves it alone.
  Overlay,  ///< Drawn last, over everything.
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
  /// From 1 to 16: the most reads along a pixel that is stretched by a shallow angle. It needs the trilinear filters.
  std::uint8_t anisotropy = 1;

  bool operator==(const Sampler&) const = default;
};

/// Moves texture coordinates as glTF's KHR_texture_transform does: scale first, then rotation, then offset.
struct TextureTransform {
  glm::vec2 offset{0.0f};
  /// Radians. The coordinates turn counter-clockwise, and so the picture clockwise.
  float rotation = 0.0f;
  glm::vec2 scale{1.0f};

  bool operator==(const TextureTransform&) const = default;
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

  /// Pbr: the strength of a clear layer over the surface, from 0 to 1, as in glTF's KHR_materials_clearcoat.
  float clearcoat = 0.0f;
  float clearcoatRoughness = 0.0f;
  float clearcoatNormalScale = 1.0f;

  /// BlinnPhong: the colour of a highlight under a light that makes white matte white.
  glm::vec3 specular{0.5f};
  /// BlinnPhong: the exponent of a highlight.
  float shininess = 32.0f;
  /// Multiplies the light map.
  float lightMapStrength = 1.0f;

  /// Draws the edges of triangles as lines.
  bool wireframe = false;
  DepthMode depthMode = DepthMode::Normal;
  bool castsShadows = true;
  bool receivesShadows = true;
};

}  // namespace marsh
