#include "assets/irrlicht/materials.h"

#include <fmt/core.h>
#include <glm/common.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "assets/load_context.h"
#include "assets/texture_table.h"

namespace marsh::irrlicht {
namespace {

/// What a material does with its second texture.
enum class SecondLayer : std::uint8_t { None, LightMap, LitLightMap, Added, Detail, Reflection, Normals };

struct MaterialType {
  std::string_view name;
  SecondLayer second = SecondLayer::None;
  AlphaMode alphaMode = AlphaMode::Opaque;
  bool usesVertexAlpha = false;
  /// Multiplies what is shown.
  float brightness = 1.0f;
};

constexpr auto kMaterialTypes = std::to_array<MaterialType>({
    {"solid"},
    {"solid_2layer"},
    {"lightmap", SecondLayer::LightMap},
    {"lightmap_add", SecondLayer::Added},
    {"lightmap_m2", SecondLayer::LightMap, AlphaMode::Opaque, false, 2.0f},
    {"lightmap_m4", SecondLayer::LightMap, AlphaMode::Opaque, false, 4.0f},
    {"lightmap_light", SecondLayer::LitLightMap},
    {"lightmap_light_m2", SecondLayer::LitLightMap, AlphaMode::Opaque, false, 2.0f},
    {"lightmap_light_m4", SecondLayer::LitLightMap, AlphaMode::Opaque, false, 4.0f},
    {"detail_map", SecondLayer::Detail},
    {"sphere_map"},
    {"reflection_2layer", SecondLayer::Reflection},
    {"trans_add", SecondLayer::None, AlphaMode::Additive},
    {"trans_alphach", SecondLayer::None, AlphaMode::Blend},
    {"trans_alphach_ref", SecondLayer::None, AlphaMode::Mask, true},
    {"trans_vertex_alpha", SecondLayer::None, AlphaMode::Blend, true},
    {"trans_reflection_2layer", SecondLayer::Reflection, AlphaMode::Blend, true},
    {"normalmap_solid", SecondLayer::Normals},
    {"normalmap_trans_add", SecondLayer::Normals, AlphaMode::Additive},
    {"normalmap_trans_vertexalpha", SecondLayer::Normals, AlphaMode::Blend, true},
    {"parallaxmap_solid", SecondLayer::Normals},
    {"parallaxmap_trans_add", SecondLayer::Normals, AlphaMode::Additive},
    {"parallaxmap_trans_vertexalpha", SecondLayer::Normals, AlphaMode::Blend, true},
    {"onetexture_blend", SecondLayer::None, AlphaMode::Blend, true},
});

/// The parameter packs, from its lowest four bits up: the factors of what is behind and of the material, a multiplier
/// and the source of alpha. Irrlicht 1.8 keeps them in a float's bits and so saves a 0, which stays a plain blend.
void unpackBlend(float parameter, MaterialType& type) {
  constexpr std::uint32_t kZero = 0;
  constexpr std::uint32_t kOne = 1;
  constexpr std::uint32_t kOneMinusColor = 5;
  constexpr std::uint32_t kAlpha = 6;
  const auto state =
      parameter >= 1.0f ? static_cast<std::uint32_t>(parameter) : std::bit_cast<std::uint32_t>(parameter);
  if (!(parameter > 0.0f)) return;
  const std::uint32_t behind = state & 15;
  const std::uint32_t own = state >> 4 & 15;
  if (behind == kZero && own == kOne) type.alphaMode = AlphaMode::Opaque;
  if (behind == kOne || behind == kOneMinusColor) type.alphaMode = AlphaMode::Additive;
  type.brightness = static_cast<float>(std::clamp(state >> 8 & 15, 1u, 4u));
  type.usesVertexAlpha = own == kAlpha && (state >> 12 & 1) != 0;
}

/// An unknown type is solid, as in Irrlicht.
MaterialType findType(const Attributes& material) {
  const auto* const found = std::ranges::find(kMaterialTypes, material.getText("Type"), &MaterialType::name);
  MaterialType type = found == kMaterialTypes.end() ? kMaterialTypes[0] : *found;
  if (type.name == "onetexture_blend") unpackBlend(material.getNumber("Param1", 0.0f), type);
  return type;
}

bool showsTextureAlone(const MaterialType& type) {
  return type.second == SecondLayer::LightMap || type.second == SecondLayer::Added;
}

/// Older files have one value for all layers.
std::string findLayerAttribute(const Attributes& material, std::string_view name, int layer) {
  return material.has(name) ? std::string(name) : fmt::format("{}{}", name, layer);
}

Wrap readWrap(const Attributes& material, char axis, int layer) {
  std::string_view name = material.getText(fmt::format("TextureWrap{}{}", axis, layer));
  if (name.empty()) name = material.getText(findLayerAttribute(material, "TextureWrap", layer));
  if (name.starts_with("texture_clamp_mirror")) return Wrap::Mirror;
  return name.starts_with("texture_clamp_clamp") ? Wrap::Clamp : Wrap::Repeat;
}

Sampler readSampler(const Attributes& material, int layer) {
  const std::string anisotropic = findLayerAttribute(material, "AnisotropicFilter", layer);
  const int anisotropy = material.getText(anisotropic) == "true" ? 16 : material.getInt(anisotropic, 1, 1, 16);
  const bool isTrilinear = material.getBool(findLayerAttribute(material, "TrilinearFilter", layer), false);
  const bool isSmooth = isTrilinear || material.getBool(findLayerAttribute(material, "BilinearFilter", layer), true);
  Sampler sampler{.magFilter = isSmooth ? Filter::Linear : Filter::Nearest,
                  .minFilter = isSmooth ? Filter::Linear : Filter::Nearest,
                  .mipFilter = isTrilinear || anisotropy > 1 ? MipFilter::Linear : MipFilter::Nearest,
                  .wrapU = readWrap(material, 'U', layer),
                  .wrapV = readWrap(material, 'V', layer),
                  .anisotropy = static_cast<std::uint8_t>(anisotropy)};
  if (!material.getBool("UseMipMaps", true)) sampler.mipFilter = MipFilter::None;
  return sampler;
}

std::optional<ModelData::Map> readLayer(const Attributes& material, int layer, TextureTable& textures,
                                        LoadContext& context, Color placeholder = TextureTable::kWhite) {
  const std::string_view reference = material.getText(fmt::format("Texture{}", layer));
  if (reference.empty()) return {};
  return ModelData::Map{textures.addFile(shortenToFind(context, reference, ReferenceKind::Image), placeholder),
                        readSampler(material, layer)};
}

void readLighting(const Attributes& source, ModelData::Material& material) {
  MaterialProperties& properties = material.properties;
  const glm::vec4 black(0.0f);
  const float shininess = std::min(source.getNumber("Shininess", 0.0f), 128.0f);
  properties.shininess = std::max(shininess, 1.0f);
  properties.specular = shininess > 0.0f ? toLinearLight(source.getColor("Specular", black)) : black;
  properties.emissive = toLinearLight(source.getColor("Emissive", black));
  // The texture multiplies all the light, the material's own too.
  if (properties.emissive != glm::vec3(0.0f)) material.emissiveMap = material.baseColorMap;
  const bool isMatte = properties.specular == glm::vec3(0.0f) && !material.emissiveMap;
  properties.shading = isMatte ? Shading::Lambert : Shading::BlinnPhong;
}

/// Returns what multiplies the colour that is shown, to make up for it.
float addSecondLayer(const Attributes& source, SecondLayer use, const Wearer& wearer, TextureTable& textures,
                     LoadContext& context, ModelData::Material& material) {
  if (use == SecondLayer::None) return 1.0f;
  Color placeholder = TextureTable::kWhite;
  if (use == SecondLayer::Normals) placeholder = TextureTable::kFlatNormal;
  if (use == SecondLayer::Detail) placeholder = Color::fromRgb(0x808080);
  if (use == SecondLayer::Added) placeholder = Color::fromRgb(0);
  std::optional<ModelData::Map> map = readLayer(source, 2, textures, context, placeholder);
  if (!map) return 1.0f;
  map->usesSecondTexCoords = wearer.hasSecondTexCoords && use != SecondLayer::Normals;

  MaterialProperties& properties = material.properties;
  if (use == SecondLayer::Normals) {
    // Irrlicht's shader for these is always lit, and has no highlight.
    properties.shading = Shading::BlinnPhong;
    properties.specular = glm::vec3(0.0f);
    material.normalMap = map;
  } else if (use == SecondLayer::Added) {
    // Both layers glow, since a light map can only multiply.
    properties.shading = Shading::BlinnPhong;
    properties.specular = glm::vec3(0.0f);
    properties.emissive = glm::vec3(1.0f);
    material.emissiveMap = map;
    material.lightMap = ModelData::Map{textures.addPlaceholder("white", TextureTable::kWhite)};
  } else if (use == SecondLayer::Reflection) {
    material.sphereMap = map;
  } else if (use == SecondLayer::Detail) {
    material.detailMap = map;
  } else if (properties.shading == Shading::Unlit) {
    material.lightMap = map;
  } else {
    // A light map would add to the lights. A detail map multiplies them, by twice its value.
    material.detailMap = map;
    return 0.5f;
  }
  return 1.0f;
}

}  // namespace

MeshFit::MeshFit(const Attributes& material) {
  const MaterialType type = findType(material);
  const bool isLit = material.getBool("Lighting", true);
  dropsColors = showsTextureAlone(type) || type.second == SecondLayer::Normals
                    ? !type.usesVertexAlpha
                    : isLit && !material.getBool("ColorMaterial", true);
  dropsAlpha = type.alphaMode != AlphaMode::Opaque && !type.usesVertexAlpha;
  dropsNormals = isLit && !material.getBool("GouraudShading", true);
  turnsInsideOut = material.getBool("FrontfaceCulling", false) && !material.getBool("BackfaceCulling", true);
}

bool MeshFit::changes(const MeshData& mesh) const {
  return turnsInsideOut || ((dropsColors || dropsAlpha) && !mesh.colors.empty()) ||
         (dropsNormals && !mesh.normals.empty());
}

void MeshFit::apply(MeshData& mesh) const {
  if (dropsColors) mesh.colors.clear();
  if (dropsAlpha) {
    for (glm::vec4& color : mesh.colors) color.a = 1.0f;
  }
  if (dropsNormals) mesh.normals.clear();
  if (!turnsInsideOut || mesh.topology != Topology::Triangles) return;
  if (mesh.indices.empty()) {
    for (std::uint32_t index = 0; index < mesh.positions.size(); ++index) mesh.indices.push_back(index);
  }
  std::ranges::reverse(mesh.indices);
}

ModelData::Material convertMaterial(const Attributes& source, const Wearer& wearer, TextureTable& textures,
                                    LoadContext& context) {
  const MaterialType type = findType(source);
  if (source.has("Type") && type.name != source.getText("Type")) {
    context.warn(fmt::format("the material type \"{}\" is not known, and is shown as solid", source.getText("Type")));
  }
  ModelData::Material material{.name = std::string(type.name),
                               .properties = {.shading = Shading::Unlit,
                                              .alphaMode = type.alphaMode,
                                              .doubleSided = !source.getBool("BackfaceCulling", true),
                                              .wireframe = source.getBool("Wireframe", false)}};
  MaterialProperties& properties = material.properties;
  if (MeshFit(source).turnsInsideOut) {
    properties.doubleSided = false;
    material.name += kInsideOut;
  }
  (type.name == "sphere_map" ? material.sphereMap : material.baseColorMap) = readLayer(source, 1, textures, context);
  const bool isLit = source.getBool("Lighting", true) && !showsTextureAlone(type);
  if (isLit) readLighting(source, material);

  if (!showsTextureAlone(type) && (wearer.showsDiffuse || (isLit && !source.getBool("ColorMaterial", true)))) {
    properties.baseColor = toLinearLight(glm::min(source.getColor("Diffuse", glm::vec4(1.0f)), 1.0f));
    if (!type.usesVertexAlpha) properties.baseColor.a = 1.0f;
  }
  // A factor on what is shown is about this power of it in linear light.
  const float factor =
      std::pow(type.brightness * addSecondLayer(source, type.second, wearer, textures, context, material), 2.2f);
  if (material.lightMap) {
    properties.lightMapStrength = factor;
  } else {
    properties.baseColor *= glm::vec4(glm::vec3(factor), 1.0f);
  }
  return material;
}

}  // namespace marsh::irrlicht
