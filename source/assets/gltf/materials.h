#pragma once

#include "assets/gltf/primitive.h"
#include "assets/gltf/textures.h"

namespace marsh::gltf {

/// Collects the materials that are used.
class MaterialReader {
 public:
  struct Entry {
    /// In `ModelData::materials`.
    std::size_t index = 0;
    TexCoordSets texCoordSets{};
  };

  MaterialReader(const Document& document, TextureReader& textures, std::vector<ModelData::Material>& materials);

  /// `material` is an index in the file, or -1 for glTF's default material.
  Entry add(int material);

 private:
  const Document& document_;
  TextureReader& textures_;
  std::vector<ModelData::Material>& materials_;
  std::map<int, Entry> entries_;
};

}  // namespace marsh::gltf
