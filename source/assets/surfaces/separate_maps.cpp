#include "assets/surfaces/separate_maps.h"

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include <algorithm>
#include <cmath>
#include <map>

#include "assets/load_context.h"
#include "assets/material_maps.h"
#include "core/fail.h"
#include "core/finite.h"
#include "core/job_pool.h"

namespace marsh {
namespace {

using Channel = SeparateMaps::Channel;
using OptionalMap = std::optional<ModelData::Map>;

/// What the pixels of an image show it to be.
struct ImageFacts {
  AlphaMode alphaMode = AlphaMode::Opaque;
  bool hasAlpha = false;
  bool isNormalMap = false;
};

ImageFacts examineImage(const Image& image) {
  std::size_t clear = 0;
  std::size_t partial = 0;
  std::size_t normals = 0;
  bool hasAlpha = false;
  for (const Color pixel : image.getPixels()) {
    hasAlpha = hasAlpha || pixel.a != 255;
    clear += pixel.a < 16 ? 1 : 0;
    partial += pixel.a >= 16 && pixel.a < 240 ? 1 : 0;
    const int x = pixel.r - 128;
    const int y = pixel.g - 128;
    const int z = pixel.b - 128;
    const bool isGrey = std::abs(z - x) < 16 && std::abs(z - y) < 16;
    normals += !isGrey && z > 0 && x * x + y * y + z * z > 100 * 100 ? 1 : 0;
  }
  const std::size_t area = image.getPixels().size();
  ImageFacts facts{.hasAlpha = hasAlpha, .isNormalMap = normals * 3 > area};
  // A cut-out has partial alpha only along its edges. As a mask it needs no sorting.
  if (clear + partial > 0) {
    facts.alphaMode = partial * 3 < area - clear && partial < clear ? AlphaMode::Mask : AlphaMode::Blend;
  }
  return facts;
}

glm::vec4 toNumbers(Color pixel) {
  return {pixel.r, pixel.g, pixel.b, pixel.a};
}

std::uint8_t roundToByte(float value) {
  return static_cast<std::uint8_t>(std::lrint(std::clamp(value, 0.0f, 255.0f)));
}

float pickChannel(const glm::vec4& pixel, Channel channel) {
  return channel <= Channel::Alpha ? pixel[static_cast<int>(channel)] : (pixel.r + pixel.g + pixel.b) / 3.0f;
}

/// `index` is at most one outside the image.
int wrapIndex(int index, int size, Wrap wrap) {
  return wrap == Wrap::Repeat ? (index + size) % size : std::clamp(index, 0, size - 1);
}

float wrapCoordinate(float coordinate, Wrap wrap) {
  if (wrap == Wrap::Repeat) coordinate = glm::fract(coordinate);
  if (wrap == Wrap::Mirror) coordinate = 1.0f - std::abs(2.0f * glm::fract(coordinate * 0.5f) - 1.0f);
  return std::clamp(coordinate, 0.0f, 1.0f);
}

glm::mat3 toMatrix(const TextureTransform& transform) {
  const float cosine = std::cos(transform.rotation);
  const float sine = std::sin(transform.rotation);
  return {glm::vec3(cosine, -sine, 0.0f) * transform.scale.x, glm::vec3(sine, cosine, 0.0f) * transform.scale.y,
          glm::vec3(transform.offset, 1.0f)};
}

/// Reads a map at the pixels of a new image, which takes the place of the map `lead`.
class MapReader {
 public:
  MapReader(const Image& image, const ModelData::Map& map, const ModelData::Map& lead, Size size)
      : pixels_(image.getPixels()),
        own_(image.getSize()),
        sampler_(map.sampler),
        size_(size.width, size.height),
        isAligned_(own_ == size && map.transform == lead.transform),
        fromLead_(toMatrix(map.transform) * glm::inverse(toMatrix(lead.transform))) {}

  /// From 0 to 255.
  [[nodiscard]] glm::vec4 read(int x, int y) const {
    if (isAligned_) return readPixel(x, y);
    if (pixels_.size() == 1) return readPixel(0, 0);
    const glm::vec2 place(fromLead_ * glm::vec3((glm::vec2(x, y) + 0.5f) / size_, 1.0f));
    if (!isFinite(place)) return readPixel(0, 0);
    const glm::vec2 texel(wrapCoordinate(place.x, sampler_.wrapU) * own_.width - 0.5f,
                          wrapCoordinate(place.y, sampler_.wrapV) * own_.height - 0.5f);
    const glm::ivec2 low(glm::floor(texel));
    const glm::vec2 share = glm::fract(texel);
    return glm::mix(glm::mix(readNear(low.x, low.y), readNear(low.x + 1, low.y), share.x),
                    glm::mix(readNear(low.x, low.y + 1), readNear(low.x + 1, low.y + 1), share.x), share.y);
  }

  /// A pixel of the map's own image, or one next to it.
  [[nodiscard]] glm::vec4 readNear(int x, int y) const {
    return readPixel(wrapIndex(x, own_.width, sampler_.wrapU), wrapIndex(y, own_.height, sampler_.wrapV));
  }

 private:
  [[nodiscard]] glm::vec4 readPixel(int x, int y) const { return toNumbers(pixels_[y * own_.width + x]); }

  std::span<const Color> pixels_;
  Size own_;
  Sampler sampler_;
  glm::vec2 size_;
  bool isAligned_;
  glm::mat3 fromLead_;
};

class MapMerger {
 public:
  MapMerger(std::vector<ModelData::Texture>& textures, LoadContext& context) : textures_(textures), context_(context) {}

  void mergeOpacity(ModelData::Material& material, const SeparateMaps& maps) {
    OptionalMap& base = material.baseColorMap;
    AlphaMode& mode = material.properties.alphaMode;
    if (maps.opacity) {
      Channel channel = maps.opacityChannel;
      if (channel == Channel::Usual && getFacts(*maps.opacity).hasAlpha) channel = Channel::Alpha;
      const bool isBaseAlpha = base && base->texture == maps.opacity->texture && channel == Channel::Alpha;
      if (!isBaseAlpha) base = withAlpha(base, maps.opacity, channel, maps.usesBaseAlpha);
    } else if (base && !maps.usesBaseAlpha) {
      if (mode != AlphaMode::Opaque && getFacts(*base).hasAlpha) base = withAlpha(base, {}, Channel::Alpha, false);
      return;
    }
    if (base && mode == AlphaMode::Opaque) mode = getFacts(*base).alphaMode;
  }

  void mergeBump(ModelData::Material& material, const SeparateMaps& maps) {
    if (!maps.bump || material.normalMap) return;
    material.properties.normalScale = maps.bumpScale;
    material.normalMap = maps.bump;
    if (getFacts(*maps.bump).isNormalMap) return;

    // White stands above black by this share of the image's side, so that the look does not depend on its resolution.
    constexpr float kRelief = 1.0f / 128.0f;
    const Size size = textures_[maps.bump->texture].image.getSize();
    const float steepness = std::max(2.0f, kRelief * std::max(size.width, size.height)) / (2.0f * 255.0f);
    const Channel channel = maps.bumpChannel;
    const auto paint = [=](const MapReader& heights, const MapReader& /*none*/, int x, int y) {
      const auto at = [&](int right, int down) { return pickChannel(heights.readNear(x + right, y + down), channel); };
      const glm::vec3 normal((at(-1, 0) - at(1, 0)) * steepness, (at(0, 1) - at(0, -1)) * steepness, 1.0f);
      return glm::vec4(glm::normalize(normal) * 127.5f + 127.5f, 255.0f);
    };
    material.normalMap = combine(fmt::format("normals {}", static_cast<int>(channel)), maps.bump, {}, paint);
  }

  void mergeRoughnessAndMetal(ModelData::Material& material, const SeparateMaps& maps) {
    if (!maps.roughness && !maps.metallic) return;
    const auto paint = [&](const MapReader& roughness, const MapReader& metallic, int x, int y) {
      return glm::vec4(255.0f, pickChannel(roughness.read(x, y), maps.roughnessChannel),
                       pickChannel(metallic.read(x, y), maps.metallicChannel), 255.0f);
    };
    material.metallicRoughnessMap = combine(
        fmt::format("metal {} {}", static_cast<int>(maps.roughnessChannel), static_cast<int>(maps.metallicChannel)),
        maps.roughness, maps.metallic, paint);
  }

 private:
  ImageFacts getFacts(const ModelData::Map& map) {
    const auto [known, isNew] = facts_.try_emplace(map.texture);
    if (isNew) known->second = examineImage(textures_[map.texture].image);
    return known->second;
  }

  ModelData::Map withAlpha(const OptionalMap& base, const OptionalMap& opacity, Channel channel, bool keepsAlpha) {
    const auto paint = [=](const MapReader& colors, const MapReader& alphas, int x, int y) {
      const glm::vec4 color = colors.read(x, y);
      const float kept = keepsAlpha ? color.a / 255.0f : 1.0f;
      return glm::vec4(glm::vec3(color), pickChannel(alphas.read(x, y), channel) * kept);
    };
    return combine(fmt::format("alpha {} {}", static_cast<int>(channel), keepsAlpha), base, opacity, paint);
  }

  /// A map in the place of the first of two, whose pixels `paint` works out from both. One that is absent is white.
  /// Materials that ask for the same `recipe` and maps share the image.
  template <class Paint>
  ModelData::Map combine(std::string recipe, const OptionalMap& first, const OptionalMap& second, const Paint& paint) {
    const ModelData::Map& lead = first ? *first : *second;
    const bool areAligned = !first || !second || first->transform == second->transform;
    Size size{1, 1};
    std::string name;
    for (const OptionalMap& map : {first, second}) {
      recipe += ';';
      if (!map) continue;
      const auto& [offset, rotation, scale] = areAligned ? TextureTransform() : map->transform;
      recipe += fmt::format("{} {} {} {} {} {} {} {}", map->texture, static_cast<int>(map->sampler.wrapU),
                            static_cast<int>(map->sampler.wrapV), offset.x, offset.y, rotation, scale.x, scale.y);
      const std::string& ownName = textures_[map->texture].name;
      const Image& image = textures_[map->texture].image;
      size = {std::max(size.width, image.getSize().width), std::max(size.height, image.getSize().height)};
      name += name.empty() ? ownName : " + " + ownName;
    }

    const auto [known, isNew] = made_.try_emplace(std::move(recipe), textures_.size());
    if (isNew) {
      context_.imageBudget.spend(size.getArea() * sizeof(Color));
      context_.reportImageProgress(1.0);
      Image image(size);
      const MapReader firstReader = makeReader(first, lead, size);
      const MapReader secondReader = makeReader(second, lead, size);
      context_.jobs.forEach(size.height, [&](std::size_t y, int /*thread*/) {
        const std::span<Color> row = image.getPixels().subspan(y * size.width, size.width);
        for (int x = 0; x < size.width; ++x) {
          const glm::vec4 pixel = paint(firstReader, secondReader, x, static_cast<int>(y));
          row[x] = {roundToByte(pixel.r), roundToByte(pixel.g), roundToByte(pixel.b), roundToByte(pixel.a)};
        }
      });
      textures_.push_back({std::move(name), std::move(image)});
    }
    ModelData::Map result = lead;
    result.texture = known->second;
    return result;
  }

  [[nodiscard]] MapReader makeReader(const OptionalMap& map, const ModelData::Map& lead, Size size) const {
    return {map ? textures_[map->texture].image : white_, map.value_or(lead), lead, size};
  }

  std::vector<ModelData::Texture>& textures_;
  LoadContext& context_;
  Image white_{{1, 1}, {255, 255, 255, 255}};
  std::map<std::size_t, ImageFacts> facts_;
  std::map<std::string, std::size_t> made_;
};

void removeUnusedTextures(ModelData& model) {
  std::vector<std::size_t*> uses;
  std::vector<bool> isUsed(model.textures.size());
  for (ModelData::Material& material : model.materials) {
    for (const auto member : kMaterialMaps) {
      if (OptionalMap& map = material.*member) isUsed[*uses.emplace_back(&map->texture)] = true;
    }
  }
  std::vector<ModelData::Texture> kept;
  std::vector<std::size_t> places;
  for (ModelData::Texture& texture : model.textures) {
    places.push_back(kept.size());
    if (isUsed[places.size() - 1]) kept.push_back(std::move(texture));
  }
  for (std::size_t* const use : uses) *use = places[*use];
  model.textures = std::move(kept);
}

}  // namespace

void mergeSeparateMaps(ModelData& model, std::span<const SeparateMaps> maps, LoadContext& context) {
  MapMerger merger(model.textures, context);
  for (std::size_t index = 0; index < maps.size(); ++index) {
    ModelData::Material& material = model.materials[index];
    merger.mergeOpacity(material, maps[index]);
    merger.mergeBump(material, maps[index]);
    merger.mergeRoughnessAndMetal(material, maps[index]);
  }
  removeUnusedTextures(model);
}

}  // namespace marsh
