#pragma once

#include <marshlight/assets/model_data.h>

#include <span>

namespace marsh {

class LoadContext;

/// The maps of one material that other formats keep apart, and the engine packs into fewer.
struct SeparateMaps {
  /// Which part of an image holds a map's one number. `Usual` is its grey, unless the map's comment says more.
  enum class Channel : std::uint8_t { Red, Green, Blue, Alpha, Grey, Usual };

  /// Its alpha if it has any, or else its grey, becomes the base colour's alpha.
  std::optional<ModelData::Map> opacity{};
  /// A height map or a normal map, told apart by its pixels. It becomes the normal map, unless there is one.
  std::optional<ModelData::Map> bump{};
  float bumpScale = 1.0f;
  /// These two multiply the material's numbers.
  std::optional<ModelData::Map> roughness{};
  std::optional<ModelData::Map> metallic{};
  /// Whether the base colour map's own alpha counts. It then makes an opaque material masked or blended.
  bool usesBaseAlpha = true;
  Channel opacityChannel = Channel::Usual;
  Channel bumpChannel = Channel::Usual;
  Channel roughnessChannel = Channel::Usual;
  Channel metallicChannel = Channel::Usual;
};

/// `maps` has one item for each material of a model whose textures are finished. Textures that no material uses
/// afterwards are removed.
void mergeSeparateMaps(ModelData& model, std::span<const SeparateMaps> maps, LoadContext& context);

}  // namespace marsh
