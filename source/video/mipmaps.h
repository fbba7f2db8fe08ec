#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "video/backend.h"

namespace marsh {

class JobPool;

/// The levels of a texture. The first is the image itself, which must outlive the chain.
class MipChain {
 public:
  explicit MipChain(const Image& image) : image_(image), levels_{std::as_bytes(image.getPixels())} {}

  /// Adds the levels down to 1x1. Each texel is the mean of the area that it covers, in linear light for Srgb8.
  void complete(TextureFormat format, JobPool& jobs);
  [[nodiscard]] std::span<const std::span<const std::byte>> getLevels() const { return levels_; }

 private:
  const Image& image_;
  std::vector<Image> smaller_;
  std::vector<std::span<const std::byte>> levels_;
};

}  // namespace marsh
