#pragma once

#include <marshlight/assets/material_properties.h>
#include <marshlight/video/texture.h>

#include <string>

namespace marsh {

/// A texture and the way to read it.
struct TextureMap {
  Ref<Texture> texture{};
  Sampler sampler{};
  bool usesSecondTexCoords = false;
};

/// How a surface looks. Change its members at any time; a draw takes the values that they have at the call.
class Material : public RefCounted, public MaterialProperties {
 public:
  static Ref<Material> create(const MaterialProperties& properties = {});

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

 private:
  explicit Material(const MaterialProperties& properties) : MaterialProperties(properties) {}
};

}  // namespace marsh
