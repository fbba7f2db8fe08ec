#pragma once

#include <marshlight/assets/model_data.h>

#include <span>

namespace marsh {

class LoadContext;

/// The maps of one material that other formats keep apart, and the engine packs into fewer.
struct SeparateMaps {
  /// Its alpha if it has any, or else its grey, becomes the base colour's alpha.
  std::optional<ModelData::Map> opacity{};
  /// A height map or a normal map, told apart by its pixels. It becomes the normal map.
  std::optional<ModelData::Map> bump{};
  float bumpScale = 1.0f;
  std::optional<ModelData::Map> roughness{};
  std::optional<ModelData::Map> metallic{};
  /// Whether the base colour map's own alpha counts. It then makes an opaque material masked or blended.
  bool usesBaseAlpha = true;
};

/// `maps` has one item for each material of a model whose textures are finished. Textures that no material uses
/// afterwards are removed.
void mergeSeparateMaps(ModelData& model, std::span<const SeparateMaps> maps, LoadContext& context);

}  // namespace marsh
