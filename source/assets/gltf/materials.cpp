#include "assets/gltf/materials.h"

#include <algorithm>
#include <glm/gtc/type_ptr.hpp>

#include "assets/gltf/document.h"
#include "assets/gltf/stored_values.h"
#include "assets/material_maps.h"
#include "core/fail.h"

namespace marsh::gltf {
namespace {

/// One of a material's textures.
struct Slot {
  std::optional<ModelData::Map> ModelData::Material::* map;
  int texture;
  int texCoordSet;
  Color placeholder;
  TextureTransform transform;
};

constexpr const char* kClearcoat = "KHR_materials_clearcoat";
constexpr const char* kTextureTransform = "KHR_texture_transform";

constexpr Color kWhite{255, 255, 255};
constexpr Color kRoughNonMetal{255, 255, 0};
constexpr Color kFlatNormal{128, 128, 255};
constexpr Color kBlack{0, 0, 0};
constexpr Color kMiddleGrey{128, 128, 128};

/// In the order of `kMaterialMaps`: what does least harm where the image is missing.
constexpr std::array<Color, kMaterialMaps.size()> kPlaceholders = {
    kWhite, kRoughNonMetal, kFlatNormal, kWhite, kBlack, kWhite, kWhite, kFlatNormal, kWhite, kMiddleGrey, kWhite};

float toFraction(double value) {
  return static_cast<float>(std::clamp(value, 0.0, 1.0));
}

glm::vec3 readEmission(const tinygltf::Material& source) {
  const Value& extension = getExtension(source.extensions, "KHR_materials_emissive_strength");
  const double strength = std::max(getNumber(extension, "emissiveStrength", 1.0), 0.0);
  return glm::clamp(glm::make_vec3(source.emissiveFactor.data()) * strength, 0.0,
                    double{std::numeric_limits<float>::max()});
}

MaterialProperties readProperties(const tinygltf::Material& source) {
  const tinygltf::PbrMetallicRoughness& pbr = source.pbrMetallicRoughness;
  MaterialProperties properties{
      .shading = source.extensions.contains("KHR_materials_unlit") ? Shading::Unlit : Shading::Pbr,
      .baseColor = glm::clamp(glm::make_vec4(pbr.baseColorFactor.data()), 0.0, 1.0),
      .metallic = toFraction(pbr.metallicFactor),
      .roughness = toFraction(pbr.roughnessFactor),
      .emissive = readEmission(source),
      .normalScale = static_cast<float>(source.normalTexture.scale),
      .occlusionStrength = toFraction(source.occlusionTexture.strength),
      .alphaCutoff = static_cast<float>(std::max(source.alphaCutoff, 0.0)),
      .doubleSided = source.doubleSided};
  const Value& coat = getExtension(source.extensions, kClearcoat);
  properties.clearcoat = toFraction(getNumber(coat, "clearcoatFactor", 0.0));
  properties.clearcoatRoughness = toFraction(getNumber(coat, "clearcoatRoughnessFactor", 0.0));
  properties.clearcoatNormalScale =
      static_cast<float>(getNumber(getMember(coat, "clearcoatNormalTexture"), "scale", 1.0));
  if (source.alphaMode == "MASK") properties.alphaMode = AlphaMode::Mask;
  if (source.alphaMode == "BLEND") properties.alphaMode = AlphaMode::Blend;
  readStored(getStored(source), properties);
  return properties;
}

TextureTransform readTransform(const Value& extension) {
  const auto readPair = [&](const char* key, float fallback) {
    const Value& pair = getMember(extension, key);
    return pair.IsArray() ? glm::vec2(pair.Get(0).GetNumberAsDouble(), pair.Get(1).GetNumberAsDouble())
                          : glm::vec2(fallback);
  };
  return {readPair("offset", 0.0f), static_cast<float>(getNumber(extension, "rotation", 0.0)), readPair("scale", 1.0f)};
}

std::vector<Slot> listSlots(const tinygltf::Material& source) {
  using Material = ModelData::Material;
  std::vector<Slot> slots;
  const auto addSlot = [&](auto map, int texture, int set, const Value& transform) {
    if (texture < 0) return;
    const Color placeholder = kPlaceholders.at(std::ranges::find(kMaterialMaps, map) - kMaterialMaps.begin());
    slots.push_back({map, texture, getInteger(transform, "texCoord", set), placeholder, readTransform(transform)});
  };
  const auto add = [&](auto map, const auto& info) {
    addSlot(map, info.index, info.texCoord, getExtension(info.extensions, kTextureTransform));
  };
  const auto addFrom = [&](const Value& owner, auto map, const char* key) {
    const Value& info = getMember(owner, key);
    addSlot(map, getInteger(info, "index", -1), getInteger(info, "texCoord", 0),
            getMember(getMember(info, "extensions"), kTextureTransform));
  };
  if (const Value& maps = getMember(getStored(source), "maps"); maps.IsObject()) {
    for (std::size_t i = 0; i < kMaterialMaps.size(); ++i) addFrom(maps, kMaterialMaps[i], kStoredMapKeys[i]);
    return slots;
  }
  add(&Material::baseColorMap, source.pbrMetallicRoughness.baseColorTexture);
  if (source.extensions.contains("KHR_materials_unlit")) return slots;
  add(&Material::metallicRoughnessMap, source.pbrMetallicRoughness.metallicRoughnessTexture);
  add(&Material::normalMap, source.normalTexture);
  add(&Material::emissiveMap, source.emissiveTexture);
  add(&Material::occlusionMap, source.occlusionTexture);
  const Value& coat = getExtension(source.extensions, kClearcoat);
  addFrom(coat, &Material::clearcoatMap, "clearcoatTexture");
  addFrom(coat, &Material::clearcoatRoughnessMap, "clearcoatRoughnessTexture");
  addFrom(coat, &Material::clearcoatNormalMap, "clearcoatNormalTexture");
  return slots;
}

/// Sets 0 and 1, unless a map asks for a higher one: then the first two that are asked for.
TexCoordSets chooseTexCoordSets(const std::vector<Slot>& slots) {
  if (std::ranges::all_of(slots, [](const Slot& slot) { return slot.texCoordSet <= 1; })) return {0, 1};
  const int first = slots.front().texCoordSet;
  const auto other = std::ranges::find_if(slots, [&](const Slot& slot) { return slot.texCoordSet != first; });
  return {first, other == slots.end() ? 0 : other->texCoordSet};
}

}  // namespace

MaterialReader::MaterialReader(const Document& document, TextureReader& textures,
                               std::vector<ModelData::Material>& materials)
    : document_(document), textures_(textures), materials_(materials) {}

MaterialReader::Entry MaterialReader::add(int material) {
  const auto [known, isNew] = entries_.try_emplace(material, Entry{materials_.size(), {0, 1}});
  if (!isNew) return known->second;
  ModelData::Material& result = materials_.emplace_back();
  if (material < 0) {
    result.properties = {.metallic = 1.0f, .roughness = 1.0f};
    return known->second;
  }

  const tinygltf::Material& source = document_.model.materials[material];
  result.name = source.name;
  result.properties = readProperties(source);
  const std::vector<Slot> slots = listSlots(source);
  const TexCoordSets sets = known->second.texCoordSets = chooseTexCoordSets(slots);
  for (const Slot& slot : slots) {
    if (std::ranges::count(sets, slot.texCoordSet) == 0) {
      document_.context.warn(
          fmt::format("materials[{}] needs a third set of texture coordinates, so a map is left out", material));
      continue;
    }
    result.*slot.map = textures_.addMap(slot.texture, slot.placeholder);
    (result.*slot.map)->usesSecondTexCoords = slot.texCoordSet == sets[1];
    (result.*slot.map)->transform = slot.transform;
  }
  return known->second;
}

}  // namespace marsh::gltf
