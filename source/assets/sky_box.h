#pragma once

#include <marshlight/assets/model_data.h>
#include <marshlight/assets/sky_box_images.h>

namespace marsh {

inline constexpr MaterialProperties kSkyProperties{
    .shading = Shading::Unlit, .depthMode = DepthMode::Sky, .castsShadows = false};

struct SkyFace {
  std::string name;
  MeshData square;
  /// It has a border of its neighbours' texels, and is to be clamped.
  Image image;
};

/// Throws `Error` if an image is empty or too large for a border.
std::vector<SkyFace> makeSkyBox(const SkyBoxImages& images);
/// Appends those faces to a model whose textures are finished, and returns the parts for a node.
std::vector<ModelData::Part> addSkyBox(ModelData& model, const SkyBoxImages& images);

}  // namespace marsh
