#include "scene/saving/saved_resources.h"

#include <fmt/core.h>

#include "assets/material_maps.h"
#include "scene/model/blueprint.h"
#include "video/shader_setup.h"

namespace marsh {
namespace {

/// In the order of `kMaterialMaps`.
constexpr std::array<TextureMap Material::*, kMaterialMaps.size()> kLiveMaps = {&Material::baseColorMap,
                                                                                &Material::metallicRoughnessMap,
                                                                                &Material::normalMap,
                                                                                &Material::occlusionMap,
                                                                                &Material::emissiveMap,
                                                                                &Material::clearcoatMap,
                                                                                &Material::clearcoatRoughnessMap,
                                                                                &Material::clearcoatNormalMap,
                                                                                &Material::lightMap,
                                                                                &Material::detailMap,
                                                                                &Material::sphereMap};

}  // namespace

std::size_t SavedResources::addMesh(const Mesh& mesh) {
  const auto [known, isNew] = meshes_.try_emplace({&mesh, mesh.getRevision()}, model_.meshes.size());
  if (isNew) {
    held_.emplace_back(&mesh);
    model_.meshes.push_back(mesh.getData());
  }
  return known->second;
}

std::size_t SavedResources::addMaterial(const Material* material) {
  const auto [known, isNew] = materials_.try_emplace(material, model_.materials.size());
  if (!isNew) return known->second;
  ModelData::Material& saved = model_.materials.emplace_back();
  if (material == nullptr) return known->second;

  held_.emplace_back(material);
  saved.name = material->name;
  saved.properties = static_cast<const MaterialProperties&>(*material);
  for (std::size_t i = 0; i < kLiveMaps.size(); ++i)
    saved.*kMaterialMaps[i] = addMap(material->*kLiveMaps[i], *material);
  if (const Ref<Shader>& shader = material->getShader()) {
    saved.properties.shading = findUserShading(*material);
    warnings_.insert(fmt::format("the shader \"{}\" cannot be stored, so its materials are saved without it",
                                 shader->getInterface().name));
  }
  return known->second;
}

std::optional<ModelData::Map> SavedResources::addMap(const TextureMap& map, const Material& owner) {
  if (!map.texture) return {};
  if (map.texture->isRenderTarget()) {
    warnings_.insert(
        fmt::format("a render target cannot be stored, so the material \"{}\" is saved without it", owner.name));
    return {};
  }
  const auto [known, isNew] = textures_.try_emplace(map.texture.get(), model_.textures.size());
  if (isNew) model_.textures.push_back({.image = map.texture->getImage()});
  return ModelData::Map{known->second, map.sampler, map.usesSecondTexCoords, map.transform};
}

void SavedResources::nameTextures(const Blueprint& blueprint) {
  for (std::size_t i = 0; i < blueprint.textures.size(); ++i) {
    const auto used = textures_.extract(blueprint.textures[i].texture.get());
    if (used.empty()) continue;
    model_.textures[used.mapped()].name = blueprint.textures[i].name;
    model_.textures[used.mapped()].jpeg = blueprint.jpegFiles[i];
  }
}

}  // namespace marsh
