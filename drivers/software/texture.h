#pragma once

#include <array>
#include <cstdint>

#include "core/large_buffer.h"
#include "video/backend.h"

namespace marsh {
class JobPool;
}

namespace marsh::software {

/// RGBA in linear light, from 0 to kTexelOne. Every format becomes this, so that there is one sampler, and sRGB is
/// filtered correctly at no cost.
using Texel = std::array<std::int16_t, 4>;
/// A multiple of 255, so that bytes are exact.
inline constexpr int kTexelOne = 255 * 128;

/// Each level has a border of one texel, copied from its far side, so that a bilinear read never wraps.
class Texture {
 public:
  static constexpr std::size_t kMaxLevels = 16;
  template <class T>
  using PerLevel = std::array<T, kMaxLevels>;

  Texture(const TextureDescription& description, JobPool& jobs);
  /// One level, for copyFrom() to fill.
  explicit Texture(Size size) : Texture(size, 1) {}

  /// `pixels` are 0xAARRGGBB in sRGB.
  void copyFrom(const std::uint32_t* pixels, JobPool& jobs);

  [[nodiscard]] const Texel* texels() const { return texels_.data(); }
  [[nodiscard]] int levelCount() const { return levelCount_; }
  /// These three repeat the last level to their end. Offsets are those of the border's first texel.
  [[nodiscard]] const PerLevel<float>& widths() const { return widths_; }
  [[nodiscard]] const PerLevel<float>& heights() const { return heights_; }
  [[nodiscard]] const PerLevel<std::int32_t>& offsets() const { return offsets_; }

 private:
  Texture(Size size, std::size_t levelCount);

  template <class Convert>
  void fillLevel(std::size_t level, JobPool& jobs, const Convert& texelAt);

  LargeBuffer<Texel> texels_;
  int levelCount_;
  PerLevel<float> widths_{};
  PerLevel<float> heights_{};
  PerLevel<std::int32_t> offsets_{};
};

}  // namespace marsh::software
