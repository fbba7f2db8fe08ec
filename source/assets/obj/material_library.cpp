#include "assets/obj/material_library.h"

#include <algorithm>
#include <utility>

#include "assets/load_context.h"
#include "assets/surfaces/text_scanner.h"
#include "core/finite.h"
#include "core/text.h"

namespace marsh::obj {
namespace {

template <class Value>
using Keyed = std::pair<std::string_view, Value>;

constexpr auto kColorKeywords = std::to_array<Keyed<std::optional<glm::vec3> MaterialStatements::*>>({
    {"ka", &MaterialStatements::ambient},
    {"kd", &MaterialStatements::diffuse},
    {"ks", &MaterialStatements::specular},
    {"ke", &MaterialStatements::emissive},
    {"tf", &MaterialStatements::filter},
});

constexpr auto kNumberKeywords = std::to_array<Keyed<std::optional<float> MaterialStatements::*>>({
    {"ns", &MaterialStatements::exponent},
    {"d", &MaterialStatements::dissolve},
    {"tr", &MaterialStatements::transparency},
    {"illum", &MaterialStatements::illumination},
    {"pr", &MaterialStatements::roughness},
    {"pm", &MaterialStatements::metallic},
    {"pc", &MaterialStatements::clearcoat},
    {"pcr", &MaterialStatements::clearcoatRoughness},
});

constexpr auto kMapKeywords = std::to_array<Keyed<MapKind>>({
    {"map_kd", MapKind::Diffuse},
    {"map_ke", MapKind::Emissive},
    {"map_d", MapKind::Opacity},
    {"bump", MapKind::Bump},
    {"map_bump", MapKind::Bump},
    {"norm", MapKind::Normal},
    {"map_kn", MapKind::Normal},
    {"map_pr", MapKind::Roughness},
    {"map_pm", MapKind::Metallic},
});

/// Without the PBR extension, Blender puts its maps under the nearest classic names.
constexpr auto kBlenderMapKeywords = std::to_array<Keyed<MapKind>>({
    {"map_ns", MapKind::Roughness},
    {"map_refl", MapKind::Metallic},
    {"refl", MapKind::Metallic},
});

constexpr auto kChannelNames = std::to_array<Keyed<SeparateMaps::Channel>>({
    {"r", SeparateMaps::Channel::Red},
    {"g", SeparateMaps::Channel::Green},
    {"b", SeparateMaps::Channel::Blue},
    {"m", SeparateMaps::Channel::Alpha},
    {"l", SeparateMaps::Channel::Grey},
});

/// Each takes one word, and changes nothing here.
constexpr auto kIgnoredOptions =
    std::to_array<std::string_view>({"-blendu", "-blendv", "-boost", "-cc", "-colorspace", "-texres", "-type"});

template <class Value, std::size_t Count>
std::optional<Value> lookUp(const std::array<Keyed<Value>, Count>& table, std::string_view key) {
  const auto* const found = std::ranges::find(table, key, &Keyed<Value>::first);
  return found != table.end() ? std::optional(found->second) : std::nullopt;
}

/// Up to three numbers, which replace those of `values`.
glm::vec3 readOptionNumbers(TextScanner& text, glm::vec3 values) {
  values[0] = text.readFiniteFloat();
  for (int i = 1; i < 3; ++i) {
    // The last word is the file's name, even if it is a number.
    TextScanner ahead = text;
    if (!ahead.tryReadNumber() || !ahead.hasWord()) break;
    values[i] = text.readFiniteFloat();
  }
  return values;
}

std::optional<glm::vec3> readColor(TextScanner& text) {
  const std::string_view form = TextScanner(text).readWord();
  if (form.empty() || form == "spectral" || form == "xyz") return {};
  glm::vec3 color(narrowToFloat(text.readNumber()));
  if (!text.hasValue()) return color;
  color.g = narrowToFloat(text.readNumber());
  color.b = narrowToFloat(text.readNumber());
  return color;
}

MapStatement readMapStatement(TextScanner& text) {
  MapStatement result;
  glm::vec2 offset(0.0f);
  glm::vec2 scale(1.0f);
  for (;;) {
    const TextScanner start = text;
    const std::string option = toLowerCase(text.readWord());
    if (option == "-o") {
      offset = readOptionNumbers(text, glm::vec3(0.0f));
    } else if (option == "-s") {
      scale = readOptionNumbers(text, glm::vec3(1.0f));
    } else if (option == "-t" || option == "-mm") {
      readOptionNumbers(text, glm::vec3(0.0f));
    } else if (option == "-bm") {
      result.bumpScale = text.readFiniteFloat();
    } else if (option == "-clamp") {
      result.map.sampler.wrapU = equalsIgnoringCase(text.readWord(), "on") ? Wrap::Clamp : Wrap::Repeat;
      result.map.sampler.wrapV = result.map.sampler.wrapU;
    } else if (option == "-imfchan") {
      result.channel = lookUp(kChannelNames, text.readWord()).value_or(SeparateMaps::Channel::Usual);
    } else if (std::ranges::count(kIgnoredOptions, option) != 0) {
      text.readWord();
    } else {
      text = start;
      break;
    }
  }
  result.file = text.readName();
  // Maya writes this one option after the name.
  if (const std::size_t option = result.file.rfind(" -bm "); option != std::string::npos) {
    if (const auto bumpScale = parseFloat(std::string_view(result.file).substr(option + 5))) {
      result.bumpScale = *bumpScale;
      result.file.resize(option);
    }
  }
  result.file = std::string(removeQuotes(result.file));
  // The file's v runs up the image, and ours down.
  result.map.transform = {.offset = {offset.x, narrowToFloat(1.0 - scale.y - offset.y)}, .scale = scale};
  if (std::isnan(result.map.transform.offset.y)) text.failHere("the offset and scale are too large");
  return result;
}

/// False if it is left out for a number that is not finite.
bool readMaterialStatement(std::string_view keyword, TextScanner& text, MaterialStatements& material) {
  std::optional<MapKind> map = lookUp(kMapKeywords, keyword);
  if (!map && material.exporter == Exporter::Blender) map = lookUp(kBlenderMapKeywords, keyword);
  if (map) {
    material.maps[static_cast<std::size_t>(*map)] = readMapStatement(text);
  } else if (const auto color = lookUp(kColorKeywords, keyword)) {
    const std::optional<glm::vec3> value = readColor(text);
    if (value && !isFinite(*value)) return false;
    material.** color = value;
  } else if (const auto number = lookUp(kNumberKeywords, keyword); number && text.hasValue()) {
    if (TextScanner(text).readWord() == "-halo") text.readWord();
    const float value = narrowToFloat(text.readNumber());
    if (std::isnan(value)) return false;
    material.** number = value;
  }
  return true;
}

}  // namespace

Exporter findExporter(std::string_view text) {
  TextScanner start(text.substr(0, 256));
  if (!start.findWord() || !start.skip('#')) return Exporter::Other;
  const std::string comment = start.readName();
  if (comment.starts_with("Blender")) return Exporter::Blender;
  // Maya does not give its name, but always starts with its unit.
  const bool isMaya = comment.starts_with("This file uses") && comment.ends_with("non-parametric coordinates.");
  return isMaya ? Exporter::Maya : Exporter::Other;
}

MaterialLibrary readMaterialLibrary(std::string_view text, Exporter exporter, Budget& budget) {
  if (const Exporter own = findExporter(text); own != Exporter::Other) exporter = own;
  MaterialLibrary library;
  std::vector<MaterialStatements>& materials = library.materials;
  for (TextScanner scanner(text); scanner.findWord(); scanner.skipLine()) {
    const std::string keyword = toLowerCase(scanner.readWord());
    if (keyword == "newmtl") {
      budget.spend(sizeof(MaterialStatements));
      materials.push_back({.name = scanner.readName(), .exporter = exporter});
    } else if (!materials.empty() && !readMaterialStatement(keyword, scanner, materials.back()) &&
               library.warning.empty()) {
      library.warning = scanner.describe("a statement with a number that is not finite is left out");
    }
  }
  return library;
}

std::string_view removeQuotes(std::string_view name) {
  return name.size() >= 2 && name.front() == '"' && name.back() == '"' ? name.substr(1, name.size() - 2) : name;
}

}  // namespace marsh::obj
