#include "assets/bsp/looks.h"

#include <fmt/core.h>

#include <algorithm>

#include "assets/load_context.h"
#include "assets/texture_table.h"
#include "core/job_pool.h"
#include "core/text.h"

namespace marsh::bsp {
namespace {

using Entry = ShaderEntry;

/// White would glare under a lightmap.
constexpr glm::vec4 kPlainGrey{0.5f, 0.5f, 0.5f, 1.0f};

void warnOfMissingImage(LoadContext& context, std::string_view name, std::string_view outcome) {
  context.warn(fmt::format("the image \"{}\" was not found, and {}", name, outcome));
}

/// Scripts name their variants of an image by adding to its name, as in lamp_10k.
std::string findShorterName(LoadContext& context, const std::string& name) {
  constexpr std::size_t kLeastLetters = 5;
  for (std::size_t size = name.size(); size > name.rfind('/') + 1 + kLeastLetters;) {
    --size;
    const auto isDigit = [&](std::size_t index) { return name[index] >= '0' && name[index] <= '9'; };
    const bool endsWord = name[size] == '_' || isDigit(size) != isDigit(size - 1);
    if (endsWord && findImageFile(context, name.substr(0, size))) return name.substr(0, size);
  }
  return {};
}

Shader guessSky(LoadContext& context, const std::string& name, Stage clouds) {
  const std::string stem = name.substr(name.rfind('/') + 1);
  for (const std::string& box : {fmt::format("env/{0}/{0}", stem), "env/" + stem.substr(0, stem.find('_'))}) {
    if (findImageFile(context, box + "_up")) return {.isSky = true, .skyBox = box};
  }
  if (clouds.imageName.empty()) clouds.color = {0.2f, 0.25f, 0.35f, 1.0f};
  clouds.scale = glm::vec2(3.0f);
  return {.stages = {clouds}, .isSky = true};
}

Shader guessLiquid(std::uint32_t contents, Stage surface) {
  glm::vec4 plain(0.2f, 0.35f, 0.45f, 1.0f);
  if ((contents & Entry::kSlime) != 0) plain = {0.2f, 0.45f, 0.1f, 1.0f};
  if ((contents & Entry::kLava) != 0) plain = {0.9f, 0.3f, 0.05f, 1.0f};
  if (surface.imageName.empty()) surface.color = plain;
  if ((contents & (Entry::kSlime | Entry::kLava)) == 0) {
    surface.blending = kMixing;
    surface.color.a = 0.5f;
  }
  return {.stages = {surface}, .doubleSided = true};
}

/// With no script, the game lights the image of that name. The flags tell when there was one, and roughly what it did.
Shader guessShader(LoadContext& context, const Entry& entry) {
  const bool isLiquid = (entry.contents & (Entry::kLava | Entry::kSlime | Entry::kWater)) != 0;
  if ((entry.contents & Entry::kFog) != 0 && !isLiquid) return {};
  Stage image{.imageName = entry.name};
  if (!findImageFile(context, entry.name)) image.imageName = findShorterName(context, entry.name);
  const bool isPlain = image.imageName.empty();
  if ((entry.flags & Entry::kSky) != 0) {
    Shader sky = guessSky(context, entry.name, image);
    if (isPlain && sky.skyBox.empty()) warnOfMissingImage(context, entry.name, "is left plain");
    return sky;
  }

  const bool isTranslucent = (entry.contents & Entry::kTranslucent) != 0;
  const bool isUnlit = (entry.flags & Entry::kNoLightmap) != 0;
  const bool isEffect = !isLiquid && isUnlit && (isTranslucent || (entry.flags & Entry::kNoMarks) != 0);
  if (isPlain) {
    warnOfMissingImage(context, entry.name, isEffect ? "is left out" : "is left plain");
  } else if (image.imageName != entry.name) {
    warnOfMissingImage(context, entry.name, fmt::format("\"{}\" takes its place", image.imageName));
  }
  if (isLiquid) return guessLiquid(entry.contents, image);
  if (isEffect) {
    image.blending = {BlendFactor::SourceAlpha, BlendFactor::One};
    return isPlain ? Shader() : Shader{.stages = {image}, .doubleSided = true, .isDecal = true};
  }

  if (isPlain) image.color = kPlainGrey;
  const bool hasHoles = !isPlain && (isTranslucent || (entry.flags & Entry::kAlphaShadow) != 0);
  if (hasHoles) image.alphaTest = AlphaTest::FromHalf;
  Shader shader{.stages = {image, {.blending = kFiltering, .isLightmap = true}},
                .doubleSided = hasHoles,
                .isDecal = hasHoles && (entry.flags & Entry::kNonSolid) != 0};
  if (const std::string glow = image.imageName + ".blend"; !isPlain && findImageFile(context, glow)) {
    shader.stages.push_back({.imageName = glow, .blending = kAdding});
  }
  return shader;
}

void addStageImages(LoadContext& context, TextureTable& table, Look& look) {
  std::vector<Stage> stages;
  bool hasLightmap = false;
  for (Stage& stage : look.shader.stages) {
    if (stage.isLightmap && !stage.imageName.empty()) {
      // Further ones are light styles, which flicker.
      if (hasLightmap) continue;
      look.lightmapName = stage.imageName;
    } else if (!stage.imageName.empty()) {
      const std::optional<std::string> reference = findImageFile(context, stage.imageName);
      if (!reference) warnOfMissingImage(context, stage.imageName, "is left plain");
      if (reference) stage.image = table.tryAddFile(*reference);
      if (!stage.image && stage.blending != Blending() && stage.blending != kFiltering) continue;
      if (!stage.image) stage.color *= kPlainGrey;
    }
    hasLightmap = hasLightmap || stage.isLightmap;
    stages.push_back(std::move(stage));
  }
  // Nothing lies behind clouds but their box.
  if (look.shader.isSky && look.shader.skyBox.empty() && !stages.empty() && stages[0].blending != Blending()) {
    stages.insert(stages.begin(), {.color = {0.0f, 0.0f, 0.0f, 1.0f}});
  }
  look.shader.stages = std::move(stages);
}

std::vector<Look> chooseShaders(LoadContext& context, const LevelFile& file) {
  std::vector<std::size_t> uses(file.shaders.size());
  std::map<std::string, std::optional<Shader>> scripted;
  for (const Surface& surface : file.surfaces) {
    if (!surface.hasShape() || (file.shaders[surface.shader].flags & Entry::kNoDraw) != 0) continue;
    if (uses[surface.shader]++ == 0) scripted.try_emplace(toShaderKey(file.shaders[surface.shader].name));
  }
  readScripts(context, scripted);

  std::vector<Look> looks(file.shaders.size());
  std::optional<std::size_t> sky;
  for (std::size_t index = 0; index < looks.size(); ++index) {
    if (uses[index] == 0) continue;
    context.reportProgress(0.2);
    const Entry& entry = file.shaders[index];
    const std::optional<Shader>& script = scripted[toShaderKey(entry.name)];
    Shader& shader = looks[index].shader = script ? *script : guessShader(context, entry);
    if ((entry.flags & Entry::kSky) != 0) shader.isSky = true;
    if (!shader.isSky) continue;
    if (sky) looks[uses[index] > uses[*sky] ? *sky : index] = {};
    if (shader.isSky) sky = index;
  }
  return looks;
}

/// Gives a model the baked images, and those decoded ones that are still used.
class TextureMover {
 public:
  TextureMover(std::vector<ModelData::Texture> images, ModelData& model)
      : images_(std::move(images)), moved_(images_.size()), model_(model) {}

  void move(Layer& layer) {
    ModelData::Material& material = layer.material;
    ModelData::Map& map = material.baseColorMap ? *material.baseColorMap : *material.sphereMap;
    if (layer.baked.getSize().isEmpty()) {
      moveDecoded(map);
    } else {
      map.texture = model_.textures.size();
      model_.textures.push_back({material.name, std::move(layer.baked)});
    }
    if (material.detailMap) moveDecoded(*material.detailMap);
    if (material.properties.alphaMode == AlphaMode::Mask && !hasClearTexels(map.texture)) {
      material.properties.alphaMode = AlphaMode::Opaque;
    }
  }

 private:
  bool hasClearTexels(std::size_t texture) {
    const auto [known, isNew] = isClear_.try_emplace(texture);
    const Image& image = model_.textures[texture].image;
    if (isNew) known->second = std::ranges::any_of(image.getPixels(), [](Color texel) { return texel.a < 255; });
    return known->second;
  }

  void moveDecoded(ModelData::Map& map) {
    std::optional<std::size_t>& moved = moved_[map.texture];
    if (!moved) {
      moved = model_.textures.size();
      model_.textures.push_back(std::move(images_[map.texture]));
    }
    map.texture = *moved;
  }

  std::vector<ModelData::Texture> images_;
  std::vector<std::optional<std::size_t>> moved_;
  std::map<std::size_t, bool> isClear_;
  ModelData& model_;
};

}  // namespace

std::optional<std::string> findImageFile(LoadContext& context, std::string_view name) {
  std::vector<std::string> names;
  if (const std::size_t stem = toShaderKey(name).size(); stem < name.size()) {
    names.emplace_back(name);
    name = name.substr(0, stem);
  }
  for (const char* extension : {"tga", "jpg", "png"}) names.push_back(fmt::format("{}.{}", name, extension));
  // On the disk, a level lies in maps, beside textures.
  for (const char* folder : {"", "../"}) {
    for (const std::string& file : names) {
      if (context.hasReference(folder + file, ReferenceKind::Image)) return folder + file;
    }
  }
  return {};
}

std::vector<Look> readLooks(LoadContext& context, const LevelFile& file, ModelData& model) {
  std::vector<Look> looks = chooseShaders(context, file);
  TextureTable table(context);
  for (Look& look : looks) addStageImages(context, table, look);
  std::vector<ModelData::Texture> images = table.finish();
  context.jobs.forEach(looks.size(), [&](std::size_t index, int /*thread*/) {
    context.reportImageProgress(1.0);
    looks[index].layers = bakeStages(looks[index].shader, images, context.imageBudget);
  });

  TextureMover mover(std::move(images), model);
  for (std::size_t index = 0; index < looks.size(); ++index) {
    for (Layer& layer : looks[index].layers) {
      layer.material.name = file.shaders[index].name;
      mover.move(layer);
    }
  }
  return looks;
}

}  // namespace marsh::bsp
