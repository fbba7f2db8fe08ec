#include "assets/glb_writer/material_writer.h"

#include <marshlight/assets/image_io.h>

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>

#include "assets/gltf/schema.h"
#include "assets/material_maps.h"
#include "core/job_pool.h"

namespace marsh::glb {
namespace {

float clampToUnit(float value) {
  return std::clamp(value, 0.0f, 1.0f);
}

/// The roughness whose highlight is as wide as that of a classic material.
float findRoughness(const MaterialProperties& source) {
  if (source.shading == Shading::Pbr) return clampToUnit(source.roughness);
  if (source.shading != Shading::BlinnPhong || source.specular == glm::vec3(0.0f)) return 1.0f;
  return std::sqrt(std::sqrt(2.0f / (std::max(source.shininess, 0.0f) + 2.0f)));
}

/// The nearest material that plain glTF can hold, as the loader would read it.
ModelData::Material makePlain(const ModelData::Material& material) {
  const MaterialProperties& source = material.properties;
  const bool isPbr = source.shading == Shading::Pbr;
  ModelData::Material plain{.baseColorMap = material.baseColorMap};
  MaterialProperties& properties = plain.properties;
  properties.baseColor = glm::clamp(source.baseColor, 0.0f, 1.0f);
  properties.roughness = findRoughness(source);
  properties.alphaMode = source.alphaMode == AlphaMode::Additive ? AlphaMode::Blend : source.alphaMode;
  if (source.alphaMode == AlphaMode::Mask) properties.alphaCutoff = std::max(source.alphaCutoff, 0.0f);
  properties.doubleSided = source.doubleSided;

  // Viewers dim their surroundings by an occlusion map, which is as near as they come to baked light.
  plain.occlusionMap = isPbr ? material.occlusionMap : material.lightMap;
  if (source.shading == Shading::Unlit) {
    if (!material.lightMap) properties.shading = Shading::Unlit;
    return plain;
  }
  properties.emissive = glm::max(source.emissive, 0.0f);
  if (source.shading == Shading::Lambert) return plain;
  plain.emissiveMap = material.emissiveMap;
  plain.normalMap = material.normalMap;
  if (plain.normalMap) properties.normalScale = source.normalScale;
  if (!isPbr) return plain;

  properties.metallic = clampToUnit(source.metallic);
  plain.metallicRoughnessMap = material.metallicRoughnessMap;
  if (plain.occlusionMap) properties.occlusionStrength = clampToUnit(source.occlusionStrength);
  properties.clearcoat = clampToUnit(source.clearcoat);
  properties.clearcoatRoughness = clampToUnit(source.clearcoatRoughness);
  plain.clearcoatMap = material.clearcoatMap;
  plain.clearcoatRoughnessMap = material.clearcoatRoughnessMap;
  // Without a normal map below it, glTF allows this one only on meshes that have tangents.
  if (plain.normalMap) plain.clearcoatNormalMap = material.clearcoatNormalMap;
  if (plain.clearcoatNormalMap) properties.clearcoatNormalScale = source.clearcoatNormalScale;
  return plain;
}

/// Where the coded data of a JPEG's scan ends: at the next marker that is no escaped byte and no restart.
std::size_t findEndOfScan(std::string_view file, std::size_t start) {
  for (std::size_t at = file.find('\xff', start); at < file.size() - 1; at = file.find('\xff', at + 1)) {
    const auto next = static_cast<std::uint8_t>(file[at + 1]);
    if (next != 0 && next != 0xff && (next < 0xd0 || next > 0xd7)) return at;
  }
  return file.size();
}

/// A JPEG file with only what decoding needs: no EXIF, XMP, comments, thumbnails or data after its end.
/// Empty unless every viewer reads its kind: grey or colour, 8 bits, and baseline or progressive.
std::string stripJpeg(ByteSpan file) {
  using namespace std::string_view_literals;
  constexpr std::size_t kJfifFields = 12;
  constexpr std::size_t kAdobeFields = 12;
  const std::string_view text = asText(file);
  std::string kept = "\xff\xd8";
  for (std::size_t at = 2; at + 4 <= file.size() && !text.substr(at).starts_with("\xff\xd9");) {
    if (file[at] != 0xff) return {};
    const std::uint8_t marker = file[at + 1];
    if (marker == 0xff) {
      ++at;
      continue;
    }
    const std::size_t length = file[at + 2] * std::size_t{256} + file[at + 3];
    if (length < 2 || at + 2 + length > file.size()) return {};
    const std::string_view body = text.substr(at + 4, length - 2);
    const std::size_t end = marker == 0xda ? findEndOfScan(text, at + 2 + length) : at + 2 + length;
    const bool isOrdinaryFrame =
        marker >= 0xc0 && marker <= 0xc2 && body.size() >= 6 && body[0] == 8 && (body[5] == 1 || body[5] == 3);
    const bool isTableOrScan = marker == 0xc4 || marker == 0xdb || marker == 0xdd || marker == 0xda;
    if (isOrdinaryFrame || isTableOrScan) {
      kept += text.substr(at, end - at);
    } else if (marker == 0xe0 && body.starts_with("JFIF\0"sv) && body.size() >= kJfifFields + 2) {
      // The last two bytes are the size of its thumbnail.
      kept.append("\xff\xe0\0\x10"sv).append(body.substr(0, kJfifFields)).append(2, '\0');
    } else if (marker == 0xee && body.starts_with("Adobe") && body.size() >= kAdobeFields) {
      kept.append("\xff\xee\0\x0e"sv).append(body.substr(0, kAdobeFields));
    } else if (marker < 0xe0) {
      return {};
    }
    at = end;
  }
  return kept + "\xff\xd9";
}

/// The JPEG file to store, or none. A loader or a program may have changed the pixels since they were decoded.
std::vector<std::uint8_t> findCurrentJpeg(const ModelData::Texture& texture) try {
  if (texture.jpeg.empty()) return {};
  const std::string stripped = stripJpeg(texture.jpeg);
  std::vector<std::uint8_t> jpeg(stripped.begin(), stripped.end());
  if (jpeg.empty() || decodeImage(jpeg, texture.name) != texture.image) return {};
  return jpeg;
} catch (const Error&) {
  return {};
}

}  // namespace

MaterialWriter::Entry MaterialWriter::add(std::size_t material) {
  const ModelData::Material& source = pick(model_.materials, material, "material");
  if (!entries_[material]) entries_[material] = add(source);
  return *entries_[material];
}

MaterialWriter::Entry MaterialWriter::add(const ModelData::Material& material) try {
  const ModelData::Material plain = makePlain(material);
  Entry entry{materials_.add(describe(material, plain))};
  for (const auto map : kMaterialMaps) {
    if (plain.*map) entry.texCoordSets = std::max(entry.texCoordSets, (plain.*map)->usesSecondTexCoords ? 2 : 1);
  }
  return entry;
} catch (const Error& error) {
  fail("the material {}: {}", quote(material.name), error.what());
}

JsonObject MaterialWriter::describe(const ModelData::Material& material, const ModelData::Material& plain) {
  const MaterialProperties& properties = plain.properties;
  JsonObject pbr;
  pbr.setUnless("baseColorFactor", properties.baseColor, glm::vec4(1.0f));
  pbr.set("baseColorTexture", describeMap(plain.baseColorMap));
  pbr.set("metallicFactor", properties.metallic).set("roughnessFactor", properties.roughness);
  pbr.set("metallicRoughnessTexture", describeMap(plain.metallicRoughnessMap));

  JsonObject result;
  result.set("name", file_.checkName(material.name)).set("pbrMetallicRoughness", pbr);
  result.set("normalTexture", describeMap(plain.normalMap).setUnless("scale", properties.normalScale, 1.0f));
  result.set("occlusionTexture",
             describeMap(plain.occlusionMap).setUnless("strength", properties.occlusionStrength, 1.0f));
  result.set("emissiveTexture", describeMap(plain.emissiveMap));
  // A power of two, so that the product is exact.
  const float brightest = std::max({properties.emissive.r, properties.emissive.g, properties.emissive.b});
  const double strength = brightest > 1.0f && std::isfinite(brightest) ? std::ldexp(2.0, std::ilogb(brightest)) : 1.0;
  result.setUnless("emissiveFactor", glm::vec3(glm::dvec3(properties.emissive) / strength), glm::vec3(0.0f));
  if (properties.alphaMode == AlphaMode::Blend) result.set("alphaMode", "BLEND");
  if (properties.alphaMode == AlphaMode::Mask)
    result.set("alphaMode", "MASK").set("alphaCutoff", properties.alphaCutoff);
  result.setUnless("doubleSided", properties.doubleSided, false);

  JsonObject extensions;
  if (properties.shading == Shading::Unlit) {
    file_.declare("KHR_materials_unlit");
    extensions.setEvenIfEmpty("KHR_materials_unlit", JsonObject());
  }
  file_.extend(extensions, "KHR_materials_emissive_strength",
               JsonObject().setUnless("emissiveStrength", strength, 1.0));
  file_.extend(extensions, "KHR_materials_clearcoat", describeClearcoat(plain));

  JsonObject own;
  own.setDifferences(material.properties, properties);
  const auto isPlain = [&](auto map) { return (material.*map).has_value() == (plain.*map).has_value(); };
  if (!std::ranges::all_of(kMaterialMaps, isPlain)) {
    JsonObject maps;
    for (std::size_t i = 0; i < kMaterialMaps.size(); ++i) {
      maps.set(gltf::kStoredMapKeys[i], describeMap(material.*kMaterialMaps[i]));
    }
    own.set("maps", maps);
  }
  file_.extend(extensions, gltf::kOwnExtension, own);
  return result.set("extensions", extensions);
}

JsonObject MaterialWriter::describeClearcoat(const ModelData::Material& plain) {
  JsonObject coat;
  coat.setUnless("clearcoatFactor", plain.properties.clearcoat, 0.0f);
  coat.setUnless("clearcoatRoughnessFactor", plain.properties.clearcoatRoughness, 0.0f);
  coat.set("clearcoatTexture", describeMap(plain.clearcoatMap));
  coat.set("clearcoatRoughnessTexture", describeMap(plain.clearcoatRoughnessMap));
  coat.set("clearcoatNormalTexture",
           describeMap(plain.clearcoatNormalMap).setUnless("scale", plain.properties.clearcoatNormalScale, 1.0f));
  return coat;
}

JsonObject MaterialWriter::describeMap(const std::optional<ModelData::Map>& map) {
  if (!map) return {};
  const ModelData::Texture& texture = pick(model_.textures, map->texture, "texture");
  if (texture.image.getSize().isEmpty()) fail("texture {} is empty", map->texture);
  std::optional<std::size_t>& image = imageOfTexture_[map->texture];
  if (!image) {
    image = images_.size();
    images_.push_back(&texture);
  }
  JsonObject transform;
  transform.setUnless("offset", map->transform.offset, glm::vec2(0.0f));
  transform.setUnless("rotation", map->transform.rotation, 0.0f);
  transform.setUnless("scale", map->transform.scale, glm::vec2(1.0f));
  JsonObject extensions;
  file_.extend(extensions, "KHR_texture_transform", transform);

  JsonObject info;
  info.set("index", textures_.addOnce(JsonObject().set("sampler", addSampler(map->sampler)).set("source", image)));
  if (map->usesSecondTexCoords) info.set("texCoord", 1);
  return info.set("extensions", extensions);
}

std::size_t MaterialWriter::addSampler(const Sampler& sampler) {
  // The code of each filter that is linear follows that of the nearest.
  const auto toCode = [](Filter filter, MipFilter mipFilter) {
    const int withMipmaps = mipFilter == MipFilter::Nearest ? 9984 : 9986;
    return (mipFilter == MipFilter::None ? 9728 : withMipmaps) + (filter == Filter::Linear ? 1 : 0);
  };
  JsonObject result;
  result.set("magFilter", toCode(sampler.magFilter, MipFilter::None));
  result.set("minFilter", toCode(sampler.minFilter, sampler.mipFilter));
  for (const auto& [key, wrap] : {std::pair("wrapS", sampler.wrapU), std::pair("wrapT", sampler.wrapV)}) {
    if (wrap != Wrap::Repeat) result.set(key, wrap == Wrap::Clamp ? 33071 : 33648);
  }
  file_.setOwn(result, JsonObject().setDifferences(sampler, Sampler()));
  return samplers_.addOnce(result);
}

void MaterialWriter::finish(JsonObject& root, JobPool& jobs) {
  GlbFile::setList(root, "materials", materials_, gltf::kShortList);
  GlbFile::setList(root, "textures", textures_, gltf::kShortList);
  GlbFile::setList(root, "samplers", samplers_, gltf::kShortList);

  std::vector<std::vector<std::uint8_t>> files(images_.size());
  jobs.forEach(images_.size(), [&](std::size_t image, int /*thread*/) {
    files[image] = findCurrentJpeg(*images_[image]);
    if (files[image].empty()) files[image] = encodePng(images_[image]->image);
  });
  JsonList images;
  for (const ModelData::Texture* texture : images_) {
    const std::vector<std::uint8_t>& bytes = file_.keep(std::move(files[images.size()]));
    const bool isJpeg = bytes.front() == 0xff;
    JsonObject image;
    image.set("name", file_.checkName(texture->name)).set("mimeType", isJpeg ? "image/jpeg" : "image/png");
    images.add(image.set("bufferView", file_.addView(bytes, Use::Image)));
  }
  GlbFile::setList(root, "images", images, gltf::kShortList);
}

}  // namespace marsh::glb
