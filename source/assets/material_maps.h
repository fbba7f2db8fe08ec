#pragma once

#include <marshlight/assets/model_data.h>

#include <array>

namespace marsh {

/// Every map of a material.
inline constexpr std::array kMaterialMaps = {&ModelData::Material::baseColorMap,
                                             &ModelData::Material::metallicRoughnessMap,
                                             &ModelData::Material::normalMap,
                                             &ModelData::Material::occlusionMap,
                                             &ModelData::Material::emissiveMap,
                                             &ModelData::Material::clearcoatMap,
                                             &ModelData::Material::clearcoatRoughnessMap,
                                             &ModelData::Material::clearcoatNormalMap,
                                             &ModelData::Material::lightMap,
                                             &ModelData::Material::detailMap,
                                             &ModelData::Material::sphereMap};

}  // namespace marsh
