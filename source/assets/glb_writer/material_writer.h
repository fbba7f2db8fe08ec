#pragma once

#include "assets/glb_writer/glb_file.h"

namespace marsh {
class JobPool;
}

namespace marsh::glb {

/// Writes the materials that are used, with their samplers and images.
class MaterialWriter {
 public:
  struct Entry {
    std::size_t index = 0;
    /// How many sets of texture coordinates a primitive must have for it.
    int texCoordSets = 0;
  };

  MaterialWriter(const ModelData& model, GlbFile& file)
      : model_(model), file_(file), entries_(model.materials.size()), imageOfTexture_(model.textures.size()) {}

  /// One of the model's, which is written once.
  Entry add(std::size_t material);
  Entry add(const ModelData::Material& material);

  /// Encodes the images, and sets the lists in `root`.
  void finish(JsonObject& root, JobPool& jobs);

 private:
  JsonObject describe(const ModelData::Material& material, const ModelData::Material& plain);
  /// Empty without a map.
  JsonObject describeMap(const std::optional<ModelData::Map>& map);
  JsonObject describeClearcoat(const ModelData::Material& plain);
  std::size_t addSampler(const Sampler& sampler);

  const ModelData& model_;
  GlbFile& file_;
  std::vector<std::optional<Entry>> entries_;
  std::vector<std::optional<std::size_t>> imageOfTexture_;
  std::vector<const ModelData::Texture*> images_;
  JsonList materials_;
  JsonList textures_;
  JsonList samplers_;
};

}  // namespace marsh::glb
