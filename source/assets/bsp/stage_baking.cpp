#include "assets/bsp/stage_baking.h"

#include <glm/common.hpp>
#include <glm/exponential.hpp>

#include <algorithm>
#include <cmath>

#include "assets/bsp/light.h"
#include "assets/load_context.h"

// The game blends displayed values, from 0 to 1, and so does this file.
namespace marsh::bsp {
namespace {

using Images = std::span<const ModelData::Texture>;

/// Blending in linear light can match the game's over one background only. This is a usual one.
constexpr float kUsualBackground = 0.2f;
/// Stages that repeat are baked no larger than this, or than the largest of their images.
constexpr float kMaxRepeatedSide = 512.0f;

glm::vec4 toUnits(Color color) {
  return glm::vec4(color.r, color.g, color.b, color.a) * (1.0f / 255.0f);
}

Color toBytes(const glm::vec3& color, float alpha) {
  const glm::u8vec4 bytes(glm::clamp(glm::vec4(color, alpha), 0.0f, 1.0f) * 255.0f + 0.5f);
  return {bytes.r, bytes.g, bytes.b, bytes.a};
}

float getLargest(const glm::vec3& color) {
  return std::max({color.r, color.g, color.b});
}

/// The colour to add in linear light, where the game adds `added` and keeps `kept` of the background.
glm::vec3 toAddedLight(const glm::vec3& added, float kept) {
  return glm::sqrt(added * (added + 2.0f * kept * kUsualBackground));
}

bool hidesBackground(const Stage& stage) {
  return stage.blending.behind == BlendFactor::Zero && stage.blending.source != BlendFactor::BehindColor &&
         stage.blending.source != BlendFactor::OneMinusBehindColor;
}

float getCutoff(AlphaTest test) {
  return test == AlphaTest::AboveZero ? 0.02f : 0.5f;
}

/// What is held against the cutoff.
float getTestedAlpha(AlphaTest test, float alpha) {
  if (test == AlphaTest::None) return 1.0f;
  return test == AlphaTest::BelowHalf ? 1.0f - alpha : alpha;
}

glm::vec3 weigh(BlendFactor factor, const glm::vec4& source, const glm::vec3& behind) {
  switch (factor) {
    case BlendFactor::Zero:
      return glm::vec3(0.0f);
    case BlendFactor::One:
      return glm::vec3(1.0f);
    case BlendFactor::SourceColor:
      return {source};
    case BlendFactor::OneMinusSourceColor:
      return 1.0f - glm::vec3(source);
    case BlendFactor::BehindColor:
      return behind;
    case BlendFactor::OneMinusBehindColor:
      return 1.0f - behind;
    case BlendFactor::SourceAlpha:
      return glm::vec3(source.a);
    default:
      return glm::vec3(1.0f - source.a);
  }
}

/// Bilinear and repeating, at a place that is not negative and counts texels from the corner.
glm::vec4 sampleImage(const Image& image, const glm::vec2& place) {
  const glm::ivec2 size(image.getSize().width, image.getSize().height);
  const glm::vec2 shifted = place + 0.5f;
  const glm::ivec2 whole(shifted);
  const glm::vec2 share = shifted - glm::vec2(whole);
  const glm::ivec2 low = (whole + size - 1) % size;
  const auto read = [&](int x, int y) { return toUnits(image.getPixels()[static_cast<std::size_t>(y) * size.x + x]); };
  if (share == glm::vec2(0.0f)) return read(low.x, low.y);
  const glm::ivec2 high = whole % size;
  return glm::mix(glm::mix(read(low.x, low.y), read(high.x, low.y), share.x),
                  glm::mix(read(low.x, high.y), read(high.x, high.y), share.x), share.y);
}

glm::vec4 findMeanColor(const Image& image) {
  glm::dvec4 sum(0.0);
  for (const Color texel : image.getPixels()) sum += toUnits(texel);
  return {sum / static_cast<double>(image.getPixels().size())};
}

/// Draws stages over one another, as the game would, at the texels of one image.
class StageStack {
 public:
  StageStack(std::span<const Stage> stages, Images images, Budget& budget) : stages_(stages) {
    // The stages repeat a whole number of times within the one that is not scaled, or else within the first.
    const auto rank = [](const Stage& stage) {
      return stage.image ? (stage.isReflection ? 2 : 0) + (stage.scale == glm::vec2(1.0f) ? 0 : 1) : 4;
    };
    main_ = &*std::ranges::min_element(stages, {}, rank);
    const bool hasLightmap = std::ranges::any_of(stages, &Stage::isLightmap);
    glm::vec2 size(1.0f);
    for (const Stage& stage : stages) {
      Input& input = inputs_.emplace_back(Input{.color = stage.color});
      input.isLit = hasLightmap ? stage.isLightmap : stage.usesVertexColor;
      if (input.isLit) lighting_ = hasLightmap ? Lighting::Lightmap : Lighting::Vertices;
      if (!stage.image) continue;
      const Image& image = images[*stage.image].image;
      const glm::vec2 ownSize(image.getSize().width, image.getSize().height);
      if (stage.isReflection && !main_->isReflection) {
        budget.spend(image.getPixels().size());
        input.color *= findMeanColor(image);
        continue;
      }
      const glm::vec2 ratio = glm::abs(stage.scale) / glm::max(glm::abs(main_->scale), 1e-3f);
      input.image = &image;
      input.step = ownSize * glm::clamp(glm::round(ratio), 1.0f, 16.0f);
      size = glm::max(size, glm::max(ownSize, glm::min(input.step, kMaxRepeatedSide)));
    }
    for (Input& input : inputs_) input.step /= size;
    size_ = {static_cast<int>(size.x), static_cast<int>(size.y)};
  }

  [[nodiscard]] const Stage& getMainStage() const { return *main_; }
  [[nodiscard]] Lighting getLighting() const { return lighting_; }
  [[nodiscard]] Size getSize() const { return size_; }
  [[nodiscard]] bool doublesLight() const {
    return std::ranges::any_of(stages_,
                               [](const Stage& stage) { return stage.isLightmap && stage.blending == kDoubling; });
  }

  /// Calls `visit` with the index of each texel, while `draw` and `getCoverage` answer for that texel.
  template <class Visit>
  void forEachTexel(const Visit& visit) {
    std::size_t index = 0;
    for (int y = 0; y < size_.height; ++y) {
      for (int x = 0; x < size_.width; ++x) {
        for (Input& input : inputs_) {
          input.texel = input.color;
          if (input.image) input.texel *= sampleImage(*input.image, (glm::vec2(x, y) + 0.5f) * input.step);
        }
        visit(index++);
      }
    }
  }

  /// The first stage's alpha test cuts all of them out.
  [[nodiscard]] float getCoverage() const { return getTestedAlpha(stages_[0].alphaTest, inputs_[0].texel.a); }

  [[nodiscard]] glm::vec3 draw(float light, float background) const {
    glm::vec3 behind(background);
    for (std::size_t index = 0; index < stages_.size(); ++index) {
      const Stage& stage = stages_[index];
      glm::vec4 source = inputs_[index].texel;
      if (index > 0 && getTestedAlpha(stage.alphaTest, source.a) < getCutoff(stage.alphaTest)) continue;
      if (inputs_[index].isLit) source *= glm::vec4(light, light, light, 1.0f);
      behind = glm::min(glm::vec3(source) * weigh(stage.blending.source, source, behind) +
                            behind * weigh(stage.blending.behind, source, behind),
                        1.0f);
    }
    return behind;
  }

 private:
  struct Input {
    glm::vec4 color{};
    const Image* image = nullptr;
    glm::vec2 step{};
    bool isLit = false;
    glm::vec4 texel{};
  };

  std::span<const Stage> stages_;
  std::vector<Input> inputs_;
  const Stage* main_ = nullptr;
  Lighting lighting_ = Lighting::None;
  Size size_;
};

/// One image as it is, lit or not.
bool needsNoBaking(std::span<const Stage> stages) {
  const auto isUnchanged = [](const Stage& stage) { return stage.color == glm::vec4(1.0f); };
  if (!std::ranges::all_of(stages, isUnchanged) || stages[0].blending != Blending()) return false;
  if (stages[0].alphaTest == AlphaTest::BelowHalf || stages.size() > 2) return false;
  if (stages.size() == 1) return stages[0].image.has_value();
  return stages[1].blending == kFiltering && stages[1].alphaTest == AlphaTest::None &&
         (stages[0].image ? stages[1].isLightmap : stages[0].isLightmap && stages[1].image.has_value());
}

/// Returns what shows with no light, or an empty image if that is nothing.
Image bakeOpaque(StageStack& stack, Layer& layer) {
  const bool isLit = layer.lighting != Lighting::None;
  std::vector<glm::vec4> lit(stack.getSize().getArea());
  Image glow(stack.getSize());
  float brightest = 0.0f;
  float brightestGlow = 0.0f;
  stack.forEachTexel([&](std::size_t index) {
    // Half the light leaves room for stages that double it.
    const glm::vec3 dark = isLit ? stack.draw(0.0f, 0.0f) : glm::vec3(0.0f);
    const glm::vec3 color = (stack.draw(0.5f, 0.0f) - dark) * (isLit ? 2.0f : 1.0f);
    lit[index] = {color, stack.getCoverage()};
    glow.getPixels()[index] = toBytes(toAddedLight(dark, 1.0f), stack.getCoverage());
    brightest = std::max(brightest, getLargest(color));
    brightestGlow = std::max(brightestGlow, getLargest(dark));
  });
  brightest = std::max(brightest, stack.doublesLight() ? 2.0f : 1.0f);
  // Exact for the dim light that such stages are meant for.
  layer.gain = 1.0f / toLightFactor(1.0f / brightest);
  std::ranges::transform(lit, layer.baked.getPixels().begin(),
                         [&](const glm::vec4& texel) { return toBytes(glm::vec3(texel) / brightest, texel.a); });
  return brightestGlow > 0.02f ? std::move(glow) : Image();
}

/// Squares stand for linear light here. Nothing if the stages leave the background as it is.
std::optional<AlphaMode> bakeTransparent(StageStack& stack, float cutoff, Image& baked) {
  std::vector<glm::vec4> texels(stack.getSize().getArea());
  float mostAlpha = 0.0f;
  float leastAlpha = 1.0f;
  float brightest = 0.0f;
  stack.forEachTexel([&](std::size_t index) {
    if (stack.getCoverage() >= cutoff) {
      const glm::vec3 usual = stack.draw(1.0f, kUsualBackground);
      const glm::vec3 alone = stack.draw(1.0f, 0.0f);
      // A channel that is clamped tells nothing of what it keeps.
      const glm::vec3 through = (usual - alone) / kUsualBackground + glm::step(0.999f, usual);
      const float kept = std::clamp(-getLargest(-through), 0.0f, 1.0f);
      texels[index] = {toAddedLight(glm::max(usual - kept * kUsualBackground, alone), kept), 1.0f - kept * kept};
    }
    mostAlpha = std::max(mostAlpha, texels[index].a);
    leastAlpha = std::min(leastAlpha, texels[index].a);
    brightest = std::max(brightest, getLargest(glm::vec3(texels[index])));
  });
  const bool onlyAdds = mostAlpha < 0.02f;
  if (onlyAdds && brightest < 0.02f) return {};
  std::ranges::transform(texels, baked.getPixels().begin(), [&](const glm::vec4& texel) {
    const glm::vec3 added(texel);
    const float alpha = onlyAdds ? 1.0f : std::max({texel.a, getLargest(added * added), 1e-6f});
    return toBytes(added / std::sqrt(alpha), alpha);
  });
  if (onlyAdds) return AlphaMode::Additive;
  return leastAlpha > 0.99f ? AlphaMode::Opaque : AlphaMode::Blend;
}

ModelData::Map makeStageMap(const Stage& stage) {
  const Wrap wrap = stage.clamps ? Wrap::Clamp : Wrap::Repeat;
  return {.texture = stage.image.value_or(0),
          .sampler = {.wrapU = wrap, .wrapV = wrap},
          .transform = {.scale = stage.scale}};
}

/// A layer and its glow, one layer, or none.
std::vector<Layer> bakeLayers(std::span<const Stage> stages, Images images, Budget& budget) {
  StageStack stack(stages, images, budget);
  const Stage& main = stack.getMainStage();
  Layer layer{.material = {.properties = {.shading = Shading::Unlit}}, .lighting = stack.getLighting()};
  MaterialProperties& properties = layer.material.properties;
  (main.isReflection ? layer.material.sphereMap : layer.material.baseColorMap) = makeStageMap(main);
  properties.alphaCutoff = getCutoff(stages[0].alphaTest);
  if (stages[0].alphaTest != AlphaTest::None) properties.alphaMode = AlphaMode::Mask;
  if (needsNoBaking(stages)) return {layer};

  budget.spend(stack.getSize().getArea() * (sizeof(glm::vec4) + sizeof(Color) * (stages.size() + 1)));
  layer.baked = Image(stack.getSize());
  const auto isCovering = [](const Stage& stage) {
    return hidesBackground(stage) && stage.alphaTest == AlphaTest::None;
  };
  if (!hidesBackground(stages[0]) && std::ranges::none_of(stages, isCovering)) {
    const std::optional<AlphaMode> mode = bakeTransparent(stack, properties.alphaCutoff, layer.baked);
    if (!mode) return {};
    properties.alphaMode = *mode;
    properties.castsShadows = *mode == AlphaMode::Opaque;
    return {std::move(layer)};
  }
  Layer glow{.material = layer.material, .baked = bakeOpaque(stack, layer)};
  if (glow.baked.getSize().isEmpty()) return {std::move(layer)};
  glow.material.properties.alphaMode = AlphaMode::Additive;
  glow.material.properties.castsShadows = false;
  return {std::move(layer), std::move(glow)};
}

}  // namespace

std::vector<Layer> bakeStages(const Shader& shader, Images images, Budget& budget) {
  std::vector<Stage> stages;
  std::optional<ModelData::Map> detail;
  // Terrain fades a second image in from vertex to vertex.
  std::optional<std::size_t> faded;
  for (const Stage& stage : shader.stages) {
    const bool isOverOpaque = !stages.empty() && hidesBackground(stages[0]) && stage.image && !shader.isSky;
    if (isOverOpaque && stage.blending == kDoubling && !stage.isReflection) {
      if (!detail) detail = makeStageMap(stage);
      continue;
    }
    if (isOverOpaque && stage.blending == kMixing && stage.usesVertexAlpha && !faded) faded = stages.size();
    stages.push_back(stage);
    // With overbright bits the game halves a first stage that has no rgbGen, which such a lightmap makes up for.
    if (stage.isLightmap && stage.blending == kDoubling && !stages[0].hasColorSource) {
      stages.back().blending = kFiltering;
    }
  }
  if (stages.empty()) return {};

  std::vector<Layer> overlays;
  if (faded) {
    std::vector<Stage> upper(stages.begin() + static_cast<std::ptrdiff_t>(*faded), stages.end());
    upper[0].blending = {};
    upper[0].alphaTest = AlphaTest::None;
    if (stages[0].isLightmap) upper.push_back({.blending = kFiltering, .isLightmap = true});
    overlays = bakeLayers(upper, images, budget);
    overlays.resize(1);
    overlays[0].material.properties.alphaMode = AlphaMode::Blend;
    overlays[0].usesVertexAlpha = true;
    stages.erase(stages.begin() + static_cast<std::ptrdiff_t>(*faded));
  }
  std::vector<Layer> layers = bakeLayers(stages, images, budget);
  for (Layer& overlay : overlays) layers.push_back(std::move(overlay));
  for (Layer& layer : layers) {
    layer.material.properties.doubleSided = shader.doubleSided;
    if (layer.material.properties.alphaMode != AlphaMode::Additive) layer.material.detailMap = detail;
  }
  return layers;
}

}  // namespace marsh::bsp
