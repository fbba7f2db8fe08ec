#pragma once

#include <marshlight/assets/model_data.h>

#include <map>

#include "assets/texture_table.h"

namespace marsh::gltf {

struct Document;

/// Adds the images that are used to a table.
class TextureReader {
 public:
  TextureReader(const Document& document, TextureTable& table) : document_(document), table_(table) {}

  /// The map for one of the file's textures. If its image is missing, it is one pixel of `placeholder`.
  ModelData::Map addMap(int texture, Color placeholder);

 private:
  /// Nothing if the image is missing.
  std::optional<std::size_t> addImage(int image);
  [[nodiscard]] std::string getName(int image) const;

  const Document& document_;
  TextureTable& table_;
  std::map<int, std::optional<std::size_t>> byImage_;
};

}  // namespace marsh::gltf
