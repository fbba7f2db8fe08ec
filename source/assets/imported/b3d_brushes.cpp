#include <algorithm>
#include <set>

#include "assets/imported/b3d.h"
#include "assets/imported/display_color.h"
#include "assets/load_context.h"
#include "assets/texture_table.h"

namespace marsh::imported {
namespace {

constexpr std::uint32_t kMaxLayers = 8;

constexpr std::uint32_t kTextureHasAlpha = 2;
constexpr std::uint32_t kTextureIsMasked = 4;
constexpr std::uint32_t kTextureClampsU = 16;
constexpr std::uint32_t kTextureClampsV = 32;
constexpr std::uint32_t kTextureIsSphereMap = 64;
constexpr std::uint32_t kTextureUsesSecondSet = 65536;
constexpr std::uint32_t kTextureDoubles = 5;

constexpr std::uint32_t kBrushAdds = 3;
constexpr std::uint32_t kBrushIsFullBright = 1;
constexpr std::uint32_t kBrushShowsVertexColors = 2;
constexpr std::uint32_t kBrushIsFlat = 4;
constexpr std::uint32_t kBrushIsDoubleSided = 16;
constexpr std::uint32_t kBrushUsesVertexAlpha = 32;

/// What doubling a displayed colour does to its light: 2 to the power of 2.2.
constexpr float kDoubledLight = 4.595f;

using Brush = B3dBrushes::Brush;
using Layer = B3dBrushes::Texture;

MaterialProperties makeProperties(const Brush& brush) {
  MaterialProperties look{.shading = brush.shininess > 0.0f ? Shading::BlinnPhong : Shading::Lambert};
  look.baseColor = fromDisplay(brush.color);
  // Vertex colours take the place of the brush's.
  if (brush.effects & kBrushShowsVertexColors) look.baseColor = {1.0f, 1.0f, 1.0f, look.baseColor.a};
  look.specular = fromDisplay(glm::vec4(brush.shininess));
  look.shininess = std::clamp(brush.shininess, 1.0f / 128, 1.0f) * 128;
  look.doubleSided = (brush.effects & kBrushIsDoubleSided) != 0;
  if (brush.effects & kBrushIsFullBright) look.shading = Shading::Unlit;
  if (look.baseColor.a < 1.0f || (brush.effects & kBrushUsesVertexAlpha)) look.alphaMode = AlphaMode::Blend;
  if (brush.blend == kBrushAdds) look.alphaMode = AlphaMode::Additive;
  return look;
}

ModelData::Map makeMap(const Layer& layer, std::size_t texture) {
  return {texture,
          {.wrapU = (layer.flags & kTextureClampsU) ? Wrap::Clamp : Wrap::Repeat,
           .wrapV = (layer.flags & kTextureClampsV) ? Wrap::Clamp : Wrap::Repeat},
          (layer.flags & kTextureUsesSecondSet) != 0,
          layer.transform};
}

void addBaseLayer(ModelData::Material& material, const Layer& layer, TextureTable& table) {
  material.baseColorMap = makeMap(layer, table.addFile(layer.file));
  AlphaMode& mode = material.properties.alphaMode;
  if (mode == AlphaMode::Opaque && (layer.flags & kTextureHasAlpha)) mode = AlphaMode::Blend;
  if (mode == AlphaMode::Opaque && (layer.flags & kTextureIsMasked)) mode = AlphaMode::Mask;
}

/// As in Irrlicht, it is the only light, and is read at the second texture coordinates whatever its flags say.
void addLightLayer(ModelData::Material& material, const Layer& layer, TextureTable& table) {
  const std::optional<std::size_t> texture = table.tryAddFile(layer.file);
  if (!texture) return;
  material.lightMap = makeMap(layer, *texture);
  material.lightMap->usesSecondTexCoords = true;
  material.properties.shading = Shading::Unlit;
  material.properties.lightMapStrength = layer.blend == kTextureDoubles ? kDoubledLight : 1.0f;
}

/// A masked texture with no alpha of its own has holes where it is black.
void cutOutBlack(Image& image) {
  if (std::ranges::any_of(image.getPixels(), [](Color pixel) { return pixel.a < 255; })) return;
  std::ranges::replace(image.getPixels(), Color{0, 0, 0, 255}, Color{0, 0, 0, 0});
}

}  // namespace

std::string readB3dText(ByteReader& chunk) {
  std::string text;
  while (const char letter = chunk.read<char>()) text += letter;
  return text;
}

void B3dBrushes::readTextures(ByteReader chunk) {
  while (chunk.getRemaining() > 0) {
    context_.geometryBudget.spend(sizeof(Texture));
    Texture& texture = textures_.emplace_back();
    texture.file = readB3dText(chunk);
    texture.flags = chunk.read<std::uint32_t>();
    texture.blend = chunk.read<std::uint32_t>();
    texture.transform.offset = readB3dFloatsOr(chunk, glm::vec2(0.0f), context_);
    texture.transform.scale = readB3dFloatsOr(chunk, glm::vec2(1.0f), context_);
    texture.transform.rotation = readB3dFloatsOr(chunk, 0.0f, context_);
  }
}

void B3dBrushes::readBrushes(ByteReader chunk) {
  const auto layerCount = chunk.read<std::uint32_t>();
  if (layerCount > kMaxLayers) fail("its brushes have {} textures each; the limit is {}", layerCount, kMaxLayers);
  while (chunk.getRemaining() > 0) {
    context_.geometryBudget.spend(sizeof(Brush));
    Brush& brush = brushes_.emplace_back();
    brush.name = readB3dText(chunk);
    brush.color = readB3dFloatsOr(chunk, glm::vec4(1.0f), context_);
    brush.shininess = readB3dFloatsOr(chunk, 0.0f, context_);
    brush.blend = chunk.read<std::uint32_t>();
    brush.effects = chunk.read<std::uint32_t>();
    for (const std::int32_t texture : chunk.readArray<std::int32_t>(layerCount)) {
      if (texture < -1 || texture >= std::ssize(textures_)) {
        fail("the brush \"{}\" names texture {}, but there are only {}", brush.name, texture, textures_.size());
      }
      if (texture >= 0 && !textures_[texture].file.empty()) brush.layers.push_back(texture);
    }
  }
}

B3dBrushes::Use B3dBrushes::use(std::int32_t brush) {
  if (brush < -1 || brush >= std::ssize(brushes_)) {
    fail("a mesh names brush {}, but there are only {}", brush, brushes_.size());
  }
  const auto [known, isNew] = materials_.try_emplace(brush, materials_.size());
  if (isNew) context_.geometryBudget.spend(sizeof(ModelData::Material));
  const std::uint32_t effects = brush < 0 ? kBrushShowsVertexColors : brushes_[brush].effects;
  return {known->second, (effects & kBrushShowsVertexColors) != 0, (effects & kBrushIsFlat) != 0};
}

void B3dBrushes::finish(ModelData& model) {
  TextureTable table(context_);
  std::set<std::size_t> masks;
  model.materials.resize(materials_.size());
  for (const auto& [index, slot] : materials_) {
    Brush brush = index < 0 ? Brush{} : brushes_[index];
    ModelData::Material& material = model.materials[slot];
    material = {.name = brush.name, .properties = makeProperties(brush)};
    // Level editors put the light map first.
    std::ranges::stable_sort(brush.layers, {},
                             [&](std::size_t layer) { return textures_[layer].flags & kTextureUsesSecondSet; });
    for (const std::size_t texture : brush.layers) {
      const Layer& layer = textures_[texture];
      if (layer.flags & kTextureIsSphereMap) {
        material.sphereMap = ModelData::Map{table.addFile(layer.file)};
      } else if (!material.baseColorMap) {
        addBaseLayer(material, layer, table);
        if (layer.flags & kTextureIsMasked) masks.insert(material.baseColorMap->texture);
      } else if (!material.lightMap) {
        addLightLayer(material, layer, table);
      }
    }
  }
  model.textures = table.finish();
  for (const std::size_t texture : masks) cutOutBlack(model.textures[texture].image);
}

}  // namespace marsh::imported
