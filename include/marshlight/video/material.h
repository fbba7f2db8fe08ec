#pragma once

#include <marshlight/assets/material_properties.h>
#include <marshlight/video/shader.h>
#include <marshlight/video/texture.h>

#include <string>

namespace marsh {

/// A texture and the way to read it.
struct TextureMap {
  Ref<Texture> texture{};
  Sampler sampler{};
  bool usesSecondTexCoords = false;
  TextureTransform transform{};
};

/// How a surface looks. Change its members at any time; a draw takes the values that they have at the call.
class Material : public RefCounted, public MaterialProperties, public ShaderInputs {
 public:
  static Ref<Material> create(const MaterialProperties& properties = {});

  /// Has a surface shader edit what the members below give, or with null no longer. The shader's kind of shading takes
  /// the place of `shading`. Values that were set stay, where the new shader declares them alike. Throws `Error` for
  /// the shader of a post effect.
  void setShader(Ref<Shader> shader);

  std::string name;
  /// sRGB colour and alpha.
  TextureMap baseColorMap;
  /// Roughness in green, metalness in blue.
  TextureMap metallicRoughnessMap;
  /// Tangent-space normals, with green pointing up.
  TextureMap normalMap;
  /// Ambient occlusion in red.
  TextureMap occlusionMap;
  /// sRGB colour, multiplied by `emissive`.
  TextureMap emissiveMap;

  /// Pbr: the clear layer's strength in red, its roughness in green, and its own normals.
  TextureMap clearcoatMap;
  TextureMap clearcoatRoughnessMap;
  TextureMap clearcoatNormalMap;

  /// All but Pbr: baked light in sRGB. It adds to the other light, or with `Unlit` it is the only light.
  TextureMap lightMap{.usesSecondTexCoords = true};
  /// All but Pbr: multiplies the base colour. Middle grey, the byte 128, changes nothing.
  TextureMap detailMap;
  /// All but Pbr: a picture of a mirror ball, in sRGB. What the surface reflects of it multiplies the base colour.
  TextureMap sphereMap;

 private:
  explicit Material(const MaterialProperties& properties) : MaterialProperties(properties) {}
};

}  // namespace marsh
