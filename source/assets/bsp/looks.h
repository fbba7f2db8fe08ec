#pragma once

#include "assets/bsp/level_file.h"
#include "assets/bsp/stage_baking.h"

namespace marsh::bsp {

/// How the surfaces of one shader are drawn.
struct Look {
  Shader shader{};
  /// Their maps count the model's textures.
  std::vector<Layer> layers{};
  /// The lightmap that its script names, if any.
  std::string lightmapName{};
};

/// A reference to the image that the game would take for `name`, whatever its extension.
std::optional<std::string> findImageFile(LoadContext& context, std::string_view name);

/// One for each of the file's shaders, from its script or else from its flags. Adds their textures to `model`.
/// Of several skies, only the one with the most surfaces has `isSky`, and the others draw nothing.
std::vector<Look> readLooks(LoadContext& context, const LevelFile& file, ModelData& model);

/// The parts of a sky: its box, and its clouds.
std::vector<ModelData::Part> addSky(LoadContext& context, const Look& look, ModelData& model);

}  // namespace marsh::bsp
