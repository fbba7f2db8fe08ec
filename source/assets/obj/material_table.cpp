#include "assets/obj/material_table.h"

#include <glm/common.hpp>

#include <algorithm>
#include <utility>

#include "assets/load_context.h"
#include "assets/surfaces/plain_parts.h"
#include "assets/surfaces/text_scanner.h"
#include "core/fail.h"
#include "core/text.h"

namespace marsh::obj {
namespace {

constexpr std::size_t kMaxLibraries = 10'000;

float meanOf(const glm::vec3& color) {
  return color.r / 3.0f + color.g / 3.0f + color.b / 3.0f;
}

float clampToUnit(float value) {
  return std::clamp(value, 0.0f, 1.0f);
}

/// Blender and Maya write linear light. The others write what their colour pickers show, and more than 1 as a factor.
glm::vec3 toLinearLight(glm::vec3 color, Exporter exporter) {
  color = glm::clamp(color, 0.0f, 1e6f);
  if (exporter != Exporter::Other) return color;
  const float factor = std::max({color.r, color.g, color.b, 1.0f});
  color /= factor;
  return glm::vec3(srgbToLinear(color.r), srgbToLinear(color.g), srgbToLinear(color.b)) * factor;
}

float findOpacity(const MaterialStatements& source) {
  if (source.dissolve) return clampToUnit(*source.dissolve);
  // Some exporters write `Tr 1` for opaque, and nobody exports what cannot be seen.
  if (source.transparency) return *source.transparency >= 1.0f ? 1.0f : clampToUnit(1.0f - *source.transparency);
  if (source.filter && source.exporter == Exporter::Maya) return clampToUnit(meanOf(*source.filter));
  return 1.0f;
}

float findRoughness(const MaterialStatements& source) {
  if (source.roughness) return clampToUnit(*source.roughness);
  const bool isBlender = source.exporter == Exporter::Blender;
  if (isBlender && source.exponent) return 1.0f - std::sqrt(clampToUnit(*source.exponent / 1000.0f));
  const bool isMatte = !source.specular || meanOf(*source.specular) <= 0.0f || source.illumination == 1.0f;
  if (isMatte) return 1.0f;
  if (!source.exponent) return getPlainProperties().roughness;
  // The microfacet lobe that is as wide as a Blinn-Phong highlight.
  return std::pow(2.0f / (std::max(*source.exponent, 0.0f) + 2.0f), 0.25f);
}

float findMetalness(const MaterialStatements& source) {
  if (source.metallic) return clampToUnit(*source.metallic);
  // Blender writes a metal as a model with reflections, and its metalness as the ambient colour.
  const bool reflects = source.illumination == 3.0f || source.illumination == 6.0f;
  return source.exporter == Exporter::Blender && reflects && source.ambient ? clampToUnit(meanOf(*source.ambient))
                                                                            : 0.0f;
}

MaterialProperties convertNumbers(const MaterialStatements& source) {
  MaterialProperties result = getPlainProperties();
  if (source.illumination == 0.0f) result.shading = Shading::Unlit;
  if (source.diffuse) result.baseColor = {glm::min(toLinearLight(*source.diffuse, source.exporter), 1.0f), 1.0f};
  if (source.emissive) result.emissive = toLinearLight(*source.emissive, source.exporter);
  result.baseColor.a = findOpacity(source);
  result.roughness = findRoughness(source);
  result.metallic = findMetalness(source);
  result.clearcoat = clampToUnit(source.clearcoat.value_or(0.0f));
  result.clearcoatRoughness = clampToUnit(source.clearcoatRoughness.value_or(0.0f));
  return result;
}

/// A name may hold spaces, so a line is cut only after each ".mtl" that a space follows.
std::vector<std::string> splitLibraryNames(std::string_view line) {
  std::vector<std::string> names(1);
  TextScanner words(line);
  while (words.hasWord()) {
    const std::string_view word = words.readWord();
    if (!names.back().empty()) names.back() += ' ';
    names.back() += word;
    const std::string extension = getFileExtension(word);
    if ((extension == "mtl" || extension == "mtl\"") && words.hasWord()) names.emplace_back();
  }
  return names;
}

}  // namespace

MaterialTable::MaterialTable(LoadContext& context, std::string_view modelText)
    : context_(context), exporter_(findExporter(modelText)), textures_(context) {}

void MaterialTable::addLibraries(const std::string& names) {
  if (names.empty() || libraryNames_.contains(names)) return;
  std::vector<std::string> split = splitLibraryNames(names);
  if (split.size() == 1) split[0] = names;
  for (const std::string& name : split) {
    if (!libraryNames_.insert(name).second) continue;
    if (libraryNames_.size() > kMaxLibraries)
      fail("it names more material libraries than the limit of {}", kMaxLibraries);
    if (tryAddLibrary(removeQuotes(name))) continue;
    lacksLibrary_ = true;
    const bool hasOwn = tryAddOwnLibrary();
    context_.warn(fmt::format("the material library \"{}\" was not found, so {}", removeQuotes(name),
                              hasOwn ? "the one with the model's name is used" : "its materials are left plain"));
  }
}

bool MaterialTable::tryAddLibrary(std::string_view reference) try {
  const std::optional<ByteSpan> bytes = context_.readFile(reference);
  if (!bytes) return false;
  if (!libraries_.insert(bytes->data()).second) return true;
  const std::string folder(reference.substr(0, reference.find_last_of("/\\") + 1));
  std::string converted;
  MaterialLibrary library = readMaterialLibrary(readAsText(*bytes, converted), exporter_, context_.geometryBudget);
  if (!library.warning.empty()) {
    context_.warn(fmt::format("the material library {}: {}", quoteWord(reference), library.warning));
  }
  const std::size_t firstOwn = definitions_.size();
  for (MaterialStatements& statements : library.materials) {
    context_.geometryBudget.spend(folder.size());
    const auto [named, isNew] = byName_.try_emplace(statements.name, definitions_.size());
    if (isNew) definitions_.push_back({std::move(statements), folder});
    if (named->second < firstOwn) definitions_[named->second].hasRival = true;
  }
  return true;
} catch (const Error& error) {
  fail("the material library {}: {}", quoteWord(reference), error.what());
}

/// Renaming a model and its library together leaves the old name inside the model.
bool MaterialTable::tryAddOwnLibrary() {
  if (std::exchange(hasTriedOwnLibrary_, true)) return false;
  const std::string& path = context_.getPath();
  const std::string name = path.substr(path.find_last_of("/\\") + 1);
  return tryAddLibrary(name.substr(0, name.rfind('.')) + ".mtl");
}

std::optional<std::size_t> MaterialTable::find(std::string_view name) {
  if (libraryNames_.empty()) tryAddOwnLibrary();
  if (const auto found = byName_.find(name); found != byName_.end()) return found->second;
  // These stand for no material.
  const bool isNone = name.empty() || name == "(null)" || name == "None" || equalsIgnoringCase(name, "default");
  if (!isNone && !libraries_.empty() && !lacksLibrary_ && !std::exchange(hasWarnedOfName_, true)) {
    context_.warn(fmt::format("no library defines the material {}, which is left plain", quoteWord(name)));
  }
  return {};
}

MaterialTable::FoundMap MaterialTable::addMap(const Definition& definition, MapKind kind,
                                              std::optional<Color> placeholder) {
  const MapStatement& statement = definition.statements.getMap(kind);
  if (statement.file.empty()) return {};
  std::string reference = definition.folder + statement.file;
  if (definition.folder.empty() || !context_.hasReference(reference, ReferenceKind::Image)) reference = statement.file;
  const std::optional<std::size_t> texture = textures_.tryAddFile(reference);
  if (!texture && !placeholder) return {};
  FoundMap result{statement.map, !texture};
  result.map->texture = texture ? *texture : textures_.addPlaceholder(reference, *placeholder);
  return result;
}

std::size_t MaterialTable::use(std::size_t found) {
  Definition& definition = definitions_[found];
  if (definition.used) return *definition.used;
  context_.geometryBudget.spend(2 * kBytesPerModelItem);
  context_.reportProgress(1.0);
  const MaterialStatements& source = definition.statements;
  // The format gives the name to the first library, but some tools give it to the last.
  if (definition.hasRival && !std::exchange(hasWarnedOfRival_, true)) {
    context_.warn(
        fmt::format("several libraries define the material {}, and the first is used", quoteWord(source.name)));
  }
  ModelData::Material material{.name = source.name, .properties = convertNumbers(source)};
  MaterialProperties& properties = material.properties;

  // In every modelling tool a map takes the place of the number, which is then written as anything, even 0.
  const FoundMap diffuse = addMap(definition, MapKind::Diffuse, TextureTable::kWhite);
  material.baseColorMap = diffuse.map;
  definition.hasColorImage = diffuse.map && !diffuse.isPlaceholder;
  if (diffuse.map && (!diffuse.isPlaceholder || meanOf(properties.baseColor) == 0.0f)) {
    properties.baseColor = {glm::vec3(1.0f), properties.baseColor.a};
  }
  material.emissiveMap = addMap(definition, MapKind::Emissive, Color{0, 0, 0}).map;
  if (material.emissiveMap) {
    const glm::vec3& glow = properties.emissive;
    properties.emissive = glm::vec3(std::max({glow.r, glow.g, glow.b, 1.0f}));
  }
  material.normalMap = addMap(definition, MapKind::Normal, TextureTable::kFlatNormal).map;
  properties.normalScale = source.getMap(MapKind::Normal).bumpScale;

  const SeparateMaps maps{.opacity = addMap(definition, MapKind::Opacity).map,
                          .bump = addMap(definition, MapKind::Bump).map,
                          .bumpScale = source.getMap(MapKind::Bump).bumpScale,
                          .roughness = addMap(definition, MapKind::Roughness).map,
                          .metallic = addMap(definition, MapKind::Metallic).map,
                          // Blender names the image again as `map_d` if its alpha is connected.
                          .usesBaseAlpha = source.exporter != Exporter::Blender,
                          .opacityChannel = source.getMap(MapKind::Opacity).channel,
                          .bumpChannel = source.getMap(MapKind::Bump).channel,
                          .roughnessChannel = source.getMap(MapKind::Roughness).channel,
                          .metallicChannel = source.getMap(MapKind::Metallic).channel};
  if (maps.roughness) properties.roughness = 1.0f;
  if (maps.metallic) properties.metallic = 1.0f;
  // Maya writes a connected transparency as 0, and leaves it to the image's alpha.
  const bool hasAlphaMap = maps.opacity || (diffuse.map && source.exporter == Exporter::Maya);
  if (hasAlphaMap && properties.baseColor.a == 0.0f) properties.baseColor.a = 1.0f;
  if (properties.baseColor.a < 1.0f) properties.alphaMode = AlphaMode::Blend;

  separateMaps_.push_back(maps);
  materials_.push_back(std::move(material));
  return definition.used.emplace(materials_.size() - 1);
}

void MaterialTable::finish(ModelData& model) {
  model.materials = std::move(materials_);
  model.textures = textures_.finish();
  mergeSeparateMaps(model, separateMaps_, context_);
}

}  // namespace marsh::obj
