#pragma once

#include <marshlight/assets/model_data.h>

#include <map>
#include <utility>

#include "assets/bytes.h"

namespace marsh::gltf {

struct Document;

/// Collects the images that are used, each once, to be decoded later.
class TextureReader {
 public:
  TextureReader(const Document& document, std::vector<ModelData::Texture>& textures);

  /// The map for one of the file's textures. If its image is missing, it is one pixel of `placeholder`.
  ModelData::Map addMap(int texture, Color placeholder);
  /// Fills in the image of one of `textures`. Several threads may each decode a different one.
  void decode(std::size_t texture) const;

 private:
  struct Source {
    ByteSpan bytes{};
    /// For messages.
    std::string description{};
  };

  /// Nothing if the image is missing.
  std::optional<std::size_t> addImage(int image);
  std::size_t addPlaceholder(int image, Color color);
  std::size_t add(int image, Source source, Image pixels);

  const Document& document_;
  std::vector<ModelData::Texture>& textures_;
  std::vector<Source> sources_;
  std::map<int, std::optional<std::size_t>> byImage_;
  std::map<std::pair<const std::uint8_t*, std::size_t>, std::size_t> byBytes_;
  std::map<std::pair<int, std::uint32_t>, std::size_t> placeholders_;
};

}  // namespace marsh::gltf
