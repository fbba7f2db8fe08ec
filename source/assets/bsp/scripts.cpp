#include "assets/bsp/scripts.h"

#include <fmt/core.h>

#include <glm/common.hpp>

#include <array>
#include <utility>

#include "assets/bsp/words.h"
#include "assets/load_context.h"

namespace marsh::bsp {
namespace {

/// The game's own limit.
constexpr std::size_t kMaxStages = 8;
constexpr std::size_t kMaxImageNameSize = 256;

BlendFactor toBlendFactor(std::string_view word) {
  using enum BlendFactor;
  // The frame has no alpha, so what is behind counts as opaque.
  static constexpr auto kFactors = std::to_array<std::pair<std::string_view, BlendFactor>>({
      {"gl_zero", Zero},
      {"gl_one_minus_dst_alpha", Zero},
      {"gl_src_color", SourceColor},
      {"gl_one_minus_src_color", OneMinusSourceColor},
      {"gl_dst_color", BehindColor},
      {"gl_one_minus_dst_color", OneMinusBehindColor},
      {"gl_src_alpha", SourceAlpha},
      {"gl_one_minus_src_alpha", OneMinusSourceAlpha},
  });
  for (const auto& [name, factor] : kFactors) {
    if (word == name) return factor;
  }
  return One;
}

std::string readChoice(Words& words) {
  return toLowerCase(words.nextArgument());
}

Blending readBlending(Words& words) {
  const std::string first = readChoice(words);
  if (first == "add") return kAdding;
  if (first == "filter") return kFiltering;
  if (first == "blend") return kMixing;
  const std::string second = readChoice(words);
  return second.empty() ? Blending() : Blending{toBlendFactor(first), toBlendFactor(second)};
}

AlphaTest readAlphaTest(Words& words) {
  const std::string test = readChoice(words);
  if (test == "gt0") return AlphaTest::AboveZero;
  if (test == "lt128") return AlphaTest::BelowHalf;
  return test == "ge128" ? AlphaTest::FromHalf : AlphaTest::None;
}

float readMeanOfWave(Words& words) {
  const std::string shape = readChoice(words);
  const float base = words.nextNumber();
  const float amplitude = words.nextNumber();
  words.skipArguments();
  const float low = shape.ends_with("sawtooth") ? base : base - amplitude;
  return (std::clamp(low, 0.0f, 1.0f) + std::clamp(base + amplitude, 0.0f, 1.0f)) / 2;
}

void readColorSource(Words& words, Stage& stage) {
  const std::string source = readChoice(words);
  stage.hasColorSource = true;
  stage.usesVertexColor = source == "vertex" || source == "exactvertex" || source == "lightingdiffuse";
  if (source == "wave") {
    stage.color = {glm::vec3(readMeanOfWave(words)), stage.color.a};
  } else if (source.starts_with("const")) {
    stage.color = {glm::clamp(words.nextVector(), 0.0f, 1.0f), stage.color.a};
    words.skipArguments();
  }
}

void readAlphaSource(Words& words, Stage& stage) {
  const std::string source = readChoice(words);
  stage.usesVertexAlpha = source == "vertex";
  if (source == "wave") stage.color.a = readMeanOfWave(words);
  if (source.starts_with("const")) stage.color.a = std::clamp(words.nextNumber(1.0f), 0.0f, 1.0f);
  // A highlight covers little of a surface.
  if (source == "lightingspecular") stage.color.a = 0.1f;
}

void readImageName(Words& words, Stage& stage) {
  const std::string_view name = words.nextArgument().substr(0, kMaxImageNameSize);
  const std::string lower = toLowerCase(name);
  if (lower == "$lightmap") stage.isLightmap = true;
  stage.imageName = lower.starts_with('$') || lower.starts_with('*') ? std::string_view() : name;
}

void readStageKeyword(std::string_view keyword, Words& words, Stage& stage) {
  if (keyword == "map" || keyword == "clampmap") {
    stage.clamps = keyword == "clampmap";
    readImageName(words, stage);
  } else if (keyword == "animmap" || keyword == "clampanimmap") {
    words.nextArgument();
    readImageName(words, stage);
    words.skipArguments();
  } else if (keyword == "blendfunc") {
    stage.blending = readBlending(words);
  } else if (keyword == "alphafunc") {
    stage.alphaTest = readAlphaTest(words);
  } else if (keyword == "rgbgen") {
    readColorSource(words, stage);
  } else if (keyword == "alphagen") {
    readAlphaSource(words, stage);
  } else if (keyword == "tcgen" || keyword == "texgen") {
    const std::string source = readChoice(words);
    stage.isReflection = source == "environment";
    stage.isLightmap = stage.isLightmap || source == "lightmap";
  } else {
    if (keyword == "tcmod" && readChoice(words) == "scale") {
      const glm::vec2 scale{words.nextNumber(1.0f), words.nextNumber(1.0f)};
      stage.scale = glm::clamp(stage.scale * scale, -kMaxCoordinate, kMaxCoordinate);
    }
    words.skipArguments();
  }
}

void readShaderKeyword(std::string_view keyword, Words& words, Shader& shader) {
  if (keyword == "cull") {
    const std::string side = readChoice(words);
    shader.doubleSided = !side.empty() && side != "front";
  } else if (keyword == "polygonoffset") {
    shader.isDecal = true;
  } else if (keyword == "skyparms") {
    shader.isSky = true;
    const std::string_view box = words.nextArgument().substr(0, kMaxImageNameSize);
    if (box != "-" && box != "full" && box != "half") shader.skyBox = box;
    if (const float height = words.nextNumber(); height >= 1.0f) shader.cloudHeight = height;
  } else if (keyword == "deformvertexes" && readChoice(words).starts_with("autosprite")) {
    shader.doubleSided = true;
  }
  words.skipArguments();
}

/// Reads up to the brace that closes a shader, into `shader` unless that is null. False if the text ends first.
bool readShaderBody(Words& words, Shader* shader) {
  Stage stage;
  for (std::size_t depth = 1; depth > 0;) {
    const std::string_view word = words.next();
    if (word.empty()) return false;
    if (word == "{") {
      if (++depth == 2) stage = {};
    } else if (word == "}") {
      if (--depth == 1 && shader && shader->stages.size() < kMaxStages) shader->stages.push_back(stage);
    } else if (shader && depth == 1) {
      readShaderKeyword(toLowerCase(word), words, *shader);
    } else if (shader && depth == 2) {
      readStageKeyword(toLowerCase(word), words, stage);
    }
  }
  return true;
}

}  // namespace

std::string toShaderKey(std::string_view name) {
  std::string key = toLowerCase(name);
  std::ranges::replace(key, '\\', '/');
  if (key.ends_with(".tga") || key.ends_with(".jpg") || key.ends_with(".png")) key.resize(key.size() - 4);
  return key;
}

void readScripts(LoadContext& context, std::map<std::string, std::optional<Shader>>& shaders) {
  std::vector<std::string> paths = context.listFiles("scripts");
  std::ranges::reverse(paths);
  for (const std::string& path : paths) {
    if (getFileExtension(path) != "shader") continue;
    context.reportProgress(0.1);
    Words words(asText(context.readFile(path).value_or(ByteSpan())));
    std::string_view name;
    for (std::string_view word = words.next(); !word.empty(); word = words.next()) {
      if (word != "{") {
        name = Words::unquote(word);
        continue;
      }
      const auto wanted = shaders.find(toShaderKey(std::exchange(name, {})));
      const bool isNeeded = wanted != shaders.end() && !wanted->second;
      if (!readShaderBody(words, isNeeded ? &wanted->second.emplace() : nullptr) && isNeeded) {
        context.warn(fmt::format(R"(the script "{}" ends inside the shader "{}")", path, wanted->first));
      }
    }
  }
}

}  // namespace marsh::bsp
