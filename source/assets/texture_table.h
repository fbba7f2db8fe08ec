#pragma once

#include <marshlight/assets/model_data.h>

#include <map>
#include <utility>

#include "core/bytes.h"

namespace marsh {

class LoadContext;

/// Collects a model's images, each once, and decodes them together. The calls that add return an index into the
/// result of `finish`.
class TextureTable {
 public:
  static constexpr Color kWhite{255, 255, 255, 255};
  static constexpr Color kFlatNormal{128, 128, 255, 255};

  explicit TextureTable(LoadContext& context) : context_(context) {}

  /// An image file that the model names. If it is missing, or in a format that is not read, that gives one warning and
  /// nothing is added.
  std::optional<std::size_t> tryAddFile(std::string_view reference);
  /// The same, but then it adds one pixel of `placeholder`.
  std::size_t addFile(std::string_view reference, Color placeholder = kWhite);
  /// The bytes of an image file, which must live until it is decoded. `description` stands for it in errors.
  std::size_t addBytes(std::string name, ByteSpan bytes, std::string description);
  std::size_t addPlaceholder(const std::string& name, Color color);
  std::size_t addImage(std::string name, Image image);

  /// Decodes the images on the device's threads. Throws `Error` if one is damaged.
  std::vector<ModelData::Texture> finish();

  // The steps of `finish`, for a loader that has other work to run beside them.
  [[nodiscard]] std::size_t getCount() const { return textures_.size(); }
  /// Several threads may each decode a different one.
  void decode(std::size_t texture);
  std::vector<ModelData::Texture> release() { return std::move(textures_); }

 private:
  struct Source {
    ByteSpan bytes{};
    std::string description{};
  };

  LoadContext& context_;
  std::vector<ModelData::Texture> textures_;
  std::vector<Source> sources_;
  std::map<std::string, std::optional<std::size_t>, std::less<>> byReference_;
  std::map<std::pair<const std::uint8_t*, std::size_t>, std::size_t> byBytes_;
  std::map<std::pair<std::string, std::uint32_t>, std::size_t> placeholders_;
};

}  // namespace marsh
