#include "assets/bsp/light.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "assets/bsp/looks.h"
#include "assets/load_context.h"

namespace marsh::bsp {
namespace {

/// A border of one texel keeps filtering inside a lightmap. There are no mipmaps, as in the game.
constexpr int kCellSide = kLightmapSide + 2;
/// The most that fit in 2,048 texels.
constexpr std::size_t kMaxCellsAcross = 15;

/// The game doubles the bytes, and keeps the hue of those that would overflow. Its display doubles them again.
Color shiftOverbright(Color stored) {
  const int limit = std::max(255, 2 * std::max({stored.r, stored.g, stored.b}));
  const auto shift = [&](int value) { return static_cast<std::uint8_t>(value * 2 * 255 / limit); };
  return {shift(stored.r), shift(stored.g), shift(stored.b)};
}

}  // namespace

float toLightFactor(float factor) {
  // sRGB is not a pure power, so no factor is right for every colour.
  constexpr float kUsualTexel = 0.35f;
  return srgbToLinear(kUsualTexel * factor) / srgbToLinear(kUsualTexel);
}

LightCurve::LightCurve() {
  for (std::size_t value = 0; value < factors_.size(); ++value) {
    factors_[value] = std::min(toLightFactor(static_cast<float>(value) * 2.0f / 255.0f), kLightRange);
    texels_[value] = Color::fromLinear(glm::vec4(factors_[value] / kLightRange)).r;
  }
}

glm::vec3 LightCurve::toFactor(Color stored) const {
  const Color shifted = shiftOverbright(stored);
  return {factors_[shifted.r], factors_[shifted.g], factors_[shifted.b]};
}

Color LightCurve::toTexel(Color stored) const {
  const Color shifted = shiftOverbright(stored);
  return {texels_[shifted.r], texels_[shifted.g], texels_[shifted.b]};
}

Lightmaps::Lightmaps(LoadContext& context, const LevelFile& file, const LightCurve& curve, ModelData& model)
    : context_(context), curve_(curve), model_(model) {
  // Many levels keep a map of light directions after each lightmap, which no surface names.
  std::set<std::int32_t> used;
  for (const Surface& surface : file.surfaces) {
    if (static_cast<std::uint32_t>(surface.lightmap) < file.lightmaps.size() / kLightmapBytes) {
      used.insert(surface.lightmap);
    }
  }
  const std::vector<std::int32_t> indices(used.begin(), used.end());
  constexpr std::size_t kMaxCells = kMaxCellsAcross * kMaxCellsAcross;
  for (std::size_t first = 0; first < indices.size(); first += kMaxCells) {
    addAtlas(std::span(indices).subspan(first, std::min(kMaxCells, indices.size() - first)), file.lightmaps);
  }
}

void Lightmaps::addAtlas(std::span<const std::int32_t> indices, ByteSpan lightmaps) {
  const auto count = static_cast<int>(indices.size());
  int columns = 1;
  while (columns * columns < count) ++columns;
  const Size size{columns * kCellSide, (count + columns - 1) / columns * kCellSide};
  context_.imageBudget.spend(size.getArea() * sizeof(Color));
  Image atlas(size);
  for (int cell = 0; cell < count; ++cell) {
    const glm::ivec2 corner = glm::ivec2(cell % columns, cell / columns) * kCellSide;
    const ByteSpan source = lightmaps.subspan(static_cast<std::size_t>(indices[cell]) * kLightmapBytes);
    const auto toSource = [](int inCell) { return std::clamp(inCell - 1, 0, kLightmapSide - 1); };
    for (int y = 0; y < kCellSide; ++y) {
      Color* const row = &atlas.getPixels()[static_cast<std::size_t>(corner.y + y) * size.width + corner.x];
      for (int x = 0; x < kCellSide; ++x) {
        const std::uint8_t* const texel = &source[3 * (toSource(y) * kLightmapSide + toSource(x))];
        row[x] = curve_.toTexel({texel[0], texel[1], texel[2]});
      }
    }
    const glm::vec2 extent(size.width, size.height);
    packed_[indices[cell]] = {model_.textures.size(), glm::vec2(corner + 1) / extent,
                              glm::vec2(kLightmapSide) / extent};
  }
  model_.textures.push_back({fmt::format("lightmaps from {}", indices[0]), std::move(atlas)});
}

std::optional<LightmapPlace> Lightmaps::find(std::int32_t index) {
  if (index < 0) return {};
  if (const auto packed = packed_.find(index); packed != packed_.end()) return packed->second;
  std::string_view level = context_.getPath();
  level.remove_prefix(level.find_last_of("/\\") + 1);
  return findFile(fmt::format("{}/lm_{:04}", level.substr(0, level.rfind('.')), index));
}

std::optional<LightmapPlace> Lightmaps::findFile(const std::string& name) {
  const auto [known, isNew] = files_.try_emplace(name);
  if (!isNew) return known->second;
  if (const std::optional<std::string> reference = findImageFile(context_, name)) {
    Image image = context_.readImage(*reference);
    for (Color& texel : image.getPixels()) texel = curve_.toTexel(texel);
    known->second = LightmapPlace{model_.textures.size()};
    model_.textures.push_back({name, std::move(image)});
  } else {
    context_.warn(fmt::format("the lightmap \"{}\" was not found, so its surfaces are lit by their vertices", name));
  }
  return known->second;
}

}  // namespace marsh::bsp
