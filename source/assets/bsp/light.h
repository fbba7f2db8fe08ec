#pragma once

#include <marshlight/assets/model_data.h>

#include <map>

#include "assets/bsp/level_file.h"

namespace marsh {
class LoadContext;
}

namespace marsh::bsp {

/// What white stands for in a converted lightmap.
inline constexpr float kLightRange = 4.0f;

/// The factor in linear light that does to a usual texture what `factor` does to its displayed values.
float toLightFactor(float factor);

/// Turns the bytes of lightmaps and vertices into factors in linear light, with the game's overbright bits.
class LightCurve {
 public:
  LightCurve();

  [[nodiscard]] glm::vec3 toFactor(Color stored) const;
  /// That over `kLightRange`, in sRGB.
  [[nodiscard]] Color toTexel(Color stored) const;

 private:
  std::array<float, 256> factors_{};
  std::array<std::uint8_t, 256> texels_{};
};

/// Where a lightmap lies among the model's textures.
struct LightmapPlace {
  std::size_t texture = 0;
  glm::vec2 offset{0.0f};
  glm::vec2 scale{1.0f};
};

/// Adds a level's lightmaps to its model: those in the file packed into atlases, and those beside it as they are.
class Lightmaps {
 public:
  Lightmaps(LoadContext& context, const LevelFile& file, const LightCurve& curve, ModelData& model);

  /// Nothing for a surface that has none, and with a warning if its file is missing.
  std::optional<LightmapPlace> find(std::int32_t index);
  std::optional<LightmapPlace> findFile(const std::string& name);

 private:
  void addAtlas(std::span<const std::int32_t> indices, ByteSpan lightmaps);

  LoadContext& context_;
  const LightCurve& curve_;
  ModelData& model_;
  std::map<std::int32_t, LightmapPlace> packed_;
  std::map<std::string, std::optional<LightmapPlace>> files_;
};

}  // namespace marsh::bsp
