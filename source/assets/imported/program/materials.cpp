#include <algorithm>
#include <array>
#include <cmath>
#include <glm/common.hpp>
#include <glm/mat2x2.hpp>
#include <glm/trigonometric.hpp>
#include <utility>

#include "assets/imported/program/conversion.h"
#include "core/fail.h"

namespace marsh::imported {
namespace {

using Map = std::optional<ModelData::Map>;

constexpr glm::vec4 kPlainColor(0.8f, 0.8f, 0.8f, 1.0f);

/// Gives each image its place in the answer.
class TextureList {
 public:
  explicit TextureList(Conversion& conversion) : conversion_(conversion) {}

  std::size_t add(const aiString& name) {
    std::vector<TextureSource>& textures = conversion_.answer.textures;
    const auto [known, isNew] = slots_.try_emplace(toString(name), textures.size());
    if (!isNew) return known->second;
    textures.push_back({toString(name)});
    if (const aiTexture* embedded = findEmbedded(name); embedded != nullptr && embedded->mHeight == 0) {
      const auto* const bytes = reinterpret_cast<const std::uint8_t*>(embedded->pcData);
      textures.back().bytes.assign(bytes, bytes + embedded->mWidth);
    }
    return known->second;
  }

 private:
  /// assimp's own search compares only the last parts of the paths.
  [[nodiscard]] const aiTexture* findEmbedded(const aiString& name) const {
    const std::span embedded(conversion_.scene.mTextures, conversion_.scene.mNumTextures);
    const auto exact = std::ranges::find(embedded, name, &aiTexture::mFilename);
    return exact != embedded.end() ? *exact : conversion_.scene.GetEmbeddedTexture(name.C_Str());
  }

  Conversion& conversion_;
  std::map<std::string, std::size_t> slots_;
};

Wrap toWrap(aiTextureMapMode mode) {
  if (mode == aiTextureMapMode_Wrap) return Wrap::Repeat;
  return mode == aiTextureMapMode_Mirror ? Wrap::Mirror : Wrap::Clamp;
}

/// assimp's coordinates start at the bottom, and turn about the middle. 3ds Max also scales about the middle.
TextureTransform toTransform(const aiUVTransform& source, Format format) {
  const glm::vec2 scale(source.mScaling.x, source.mScaling.y);
  glm::vec2 shift(source.mTranslation.x, source.mTranslation.y);
  if (format == Format::ThreeDs) shift = (shift - 0.5f) * scale + 0.5f;
  const float angle = format == Format::Fbx ? glm::radians(source.mRotation) : source.mRotation;
  const glm::mat2 turn(std::cos(angle), std::sin(angle), -std::sin(angle), std::cos(angle));
  const glm::vec2 topLeft = turn * (glm::vec2(0.0f, scale.y) - 0.5f) + 0.5f + shift;
  return {{topLeft.x, 1.0f - topLeft.y}, angle, scale};
}

/// What holds for every material of a file.
struct Habits {
  /// 3ds Max numbers Collada's sets of texture coordinates from 1.
  unsigned firstSet = 0;
  /// Older Collada exporters write 0 for opaque.
  bool invertsOpacity = false;
};

class MaterialConverter {
 public:
  MaterialConverter(const Conversion& conversion, const aiMaterial& source, const Habits& habits, TextureList& textures)
      : conversion_(conversion), format_(conversion.format), source_(source), habits_(habits), textures_(textures) {
    material.name = toString(source.GetName());
    material.baseColorMap = findMap({aiTextureType_BASE_COLOR, aiTextureType_DIFFUSE});
    material.emissiveMap = findMap({aiTextureType_EMISSION_COLOR, aiTextureType_EMISSIVE});
    // Either slot may hold either kind of map.
    separate.bump = findMap({aiTextureType_NORMALS, aiTextureType_NORMAL_CAMERA, aiTextureType_HEIGHT});
    look_.baseColor = isStandIn() ? kPlainColor : findColor({"$clr.diffuse"}).value_or(kPlainColor);
    look_.emissive = findColor({"$clr.emissive"}).value_or(glm::vec4(0.0f));
    look_.doubleSided = format_ == Format::Fbx || findNumber({"$mat.twosided"}).value_or(0.0f) != 0.0f;
    look_.wireframe = findNumber({"$mat.wireframe"}).value_or(0.0f) != 0.0f;
    if (!readPbr()) readClassic();
    readOpacity();
  }

  ModelData::Material material;
  SeparateMaps separate;

 private:
  /// Whether assimp made it up, in one of its several dark greys, for faces that have no material.
  [[nodiscard]] bool isStandIn() const {
    const std::string& name = material.name;
    return name == AI_DEFAULT_MATERIAL_NAME || name == "%%%DEFAULT" || name == "<MS3D_DefaultMat>" ||
           (name.empty() && format_ == Format::X);
  }

  [[nodiscard]] std::optional<float> findNumber(std::initializer_list<const char*> keys) const {
    for (const char* key : keys) {
      float value = 0.0f;
      if (source_.Get(key, 0, 0, value) == aiReturn_SUCCESS && std::isfinite(value)) return value;
    }
    return {};
  }

  [[nodiscard]] std::optional<glm::vec4> findRawColor(std::initializer_list<const char*> keys) const {
    for (const char* key : keys) {
      aiColor4D color;
      if (source_.Get(key, 0, 0, color) == aiReturn_SUCCESS) return glm::vec4(color.r, color.g, color.b, color.a);
    }
    return {};
  }

  [[nodiscard]] std::optional<glm::vec4> findColor(std::initializer_list<const char*> keys) const {
    const std::optional<glm::vec4> color = findRawColor(keys);
    return color ? std::optional(conversion_.toLinear(*color)) : std::nullopt;
  }

  Map findMap(std::initializer_list<aiTextureType> types) {
    for (const aiTextureType type : types) {
      aiString name;
      unsigned set = 0;
      std::array modes = {aiTextureMapMode_Wrap, aiTextureMapMode_Wrap, aiTextureMapMode_Wrap};
      source_.GetTexture(type, 0, &name, nullptr, &set, nullptr, nullptr, modes.data());
      if (name.length == 0) continue;
      ModelData::Map map{
          textures_.add(name), {.wrapU = toWrap(modes[0]), .wrapV = toWrap(modes[1])}, set == habits_.firstSet + 1};
      if (aiUVTransform transform; source_.Get(AI_MATKEY_UVTRANSFORM(type, 0), transform) == aiReturn_SUCCESS) {
        map.transform = toTransform(transform, format_);
      }
      return map;
    }
    return {};
  }

  /// In Direct3D and OpenGL a texture tints the colour, but in modelling tools it takes its place.
  [[nodiscard]] bool multipliesMaps() const { return format_ == Format::X || format_ == Format::Ms3d; }

  void letMapsReplaceColors() {
    if (material.baseColorMap) look_.baseColor = glm::vec4(1.0f);
    if (material.emissiveMap) look_.emissive = glm::vec3(1.0f);
  }

  /// FBX has no standard for these, so each tool has names of its own. All of them hold linear light.
  bool readPbr() {
    if (format_ != Format::Fbx) return false;
    const std::optional<glm::vec4> base = findRawColor(
        {"$clr.base", "$raw.Maya|baseColor", "$raw.3dsMax|main|basecolor", "$raw.3dsMax|Parameters|base_color"});
    if (!base && !conversion_.isFromBlender) return false;
    look_.shading = Shading::Pbr;
    look_.baseColor = glm::clamp(base.value_or(look_.baseColor), 0.0f, 1.0f);
    look_.metallic = findNumber({"$mat.metallicFactor", "$raw.Maya|metalness", "$raw.3dsMax|main|metalness",
                                 "$raw.3dsMax|Parameters|metalness"})
                         .value_or(base ? 0.0f : findNumber({"$mat.reflectivity"}).value_or(0.0f));
    look_.roughness =
        findNumber({"$raw.Maya|specularRoughness", "$raw.3dsMax|main|roughness", "$raw.3dsMax|main|glossiness",
                    "$raw.3dsMax|Parameters|roughness", "$mat.roughnessFactor"})
            .value_or(0.5f);
    if (findNumber({"$raw.3dsMax|main|useGlossiness", "$raw.3dsMax|Parameters|roughness_inv"}) == 1.0f) {
      look_.roughness = 1.0f - look_.roughness;
    } else {
      // Blender puts its roughness map in the place of a shininess map.
      separate.roughness = findMap({base ? aiTextureType_DIFFUSE_ROUGHNESS : aiTextureType_SHININESS});
    }
    separate.metallic = findMap({aiTextureType_METALNESS});
    material.occlusionMap = findMap({aiTextureType_AMBIENT_OCCLUSION});
    if (const auto glow = findRawColor({"$raw.3dsMax|main|emit_color"})) look_.emissive = glm::max(*glow, 0.0f);
    look_.roughness = std::clamp(look_.roughness, 0.0f, 1.0f);
    look_.metallic = std::clamp(look_.metallic, 0.0f, 1.0f);
    letMapsReplaceColors();
    return true;
  }

  void readHighlight(bool isLambert) {
    const float stated = findNumber({"$mat.shininess"}).value_or(0.0f);
    const glm::vec4 color = findRawColor({"$clr.specular"}).value_or(glm::vec4(0.0f));
    look_.specular = conversion_.toLinear(color * findNumber({"$mat.shinpercent"}).value_or(1.0f));
    if (isLambert || stated <= 0.0f) look_.specular = glm::vec3(0.0f);
    float exponent = stated;
    if (format_ == Format::ThreeDs) exponent = std::exp2(stated / 10.0f);  // From a percentage.
    if (format_ == Format::Collada && stated <= 1.0f) exponent = stated * 128.0f;
    // These measure the angle to the mirrored ray, which is twice that to the half-way direction.
    if (format_ == Format::ThreeDs || format_ == Format::Fbx) exponent *= 4.0f;
    look_.shininess = std::clamp(exponent, 1.0f, 4096.0f);
  }

  void readClassic() {
    const float mode = findNumber({"$mat.shadingm"}).value_or(float{aiShadingMode_Phong});
    readHighlight(mode == float{aiShadingMode_Gouraud});
    // Self-illumination is a share of the diffuse colour.
    if (format_ == Format::ThreeDs && !material.baseColorMap) look_.emissive *= glm::vec3(look_.baseColor);
    if (!multipliesMaps()) letMapsReplaceColors();
    // Exporters write black for a colour that a texture hides.
    if (material.baseColorMap && glm::vec3(look_.baseColor) == glm::vec3(0.0f)) {
      look_.baseColor = {1.0f, 1.0f, 1.0f, look_.baseColor.a};
    }
    const bool tintsGlow = multipliesMaps() || format_ == Format::ThreeDs;
    if (tintsGlow && !material.emissiveMap && look_.emissive != glm::vec3(0.0f)) {
      material.emissiveMap = material.baseColorMap;
    }
    const bool needsMore = look_.specular != glm::vec3(0.0f) || separate.bump || material.emissiveMap;
    look_.shading = needsMore ? Shading::BlinnPhong : Shading::Lambert;

    if (mode == float{aiShadingMode_NoShading}) {
      look_.shading = Shading::Unlit;
      look_.baseColor = {std::exchange(look_.emissive, glm::vec3(0.0f)), 1.0f};
      material.baseColorMap = std::exchange(material.emissiveMap, std::nullopt);
    }
  }

  void readOpacity() {
    float opacity = format_ == Format::X ? look_.baseColor.a : 1.0f;
    if (const auto stated = findNumber({"$mat.opacity"})) opacity = habits_.invertsOpacity ? 1.0f - *stated : *stated;
    separate.opacity = findMap({aiTextureType_OPACITY});
    // Nobody models what cannot be seen: 0 is an exporter's word for no transparency.
    if (opacity <= 0.0f || (separate.opacity && format_ == Format::Fbx)) opacity = 1.0f;
    look_.baseColor.a = std::min(opacity, 1.0f);
    if (opacity < 1.0f) look_.alphaMode = AlphaMode::Blend;
    separate.usesBaseAlpha = multipliesMaps();
  }

  const Conversion& conversion_;
  Format format_;
  const aiMaterial& source_;
  const Habits& habits_;
  TextureList& textures_;
  MaterialProperties& look_ = material.properties;
};

Habits findHabits(const Conversion& conversion) {
  if (conversion.format != Format::Collada) return {};
  bool hasClear = false;
  bool hasOpaque = false;
  for (const aiMaterial* material : std::span(conversion.scene.mMaterials, conversion.scene.mNumMaterials)) {
    float opacity = 0.5f;
    if (material->GetTextureCount(aiTextureType_OPACITY) == 0) material->Get(AI_MATKEY_OPACITY, opacity);
    hasClear = hasClear || opacity == 0.0f;
    hasOpaque = hasOpaque || opacity == 1.0f;
  }
  const auto holds = [&](std::string_view text) { return conversion.file.find(text) != std::string_view::npos; };
  return {.firstSet = holds(" set=\"1\"") && !holds(" set=\"0\"") ? 1U : 0U, .invertsOpacity = hasClear && !hasOpaque};
}

}  // namespace

void convertMaterials(Conversion& conversion) {
  const Habits habits = findHabits(conversion);
  TextureList textures(conversion);
  Answer& answer = conversion.answer;
  answer.model.materials.resize(conversion.materials.size());
  answer.separateMaps.resize(conversion.materials.size());
  for (const auto& [index, slot] : conversion.materials) {
    if (index >= conversion.scene.mNumMaterials) fail("a mesh names a material that there is not");
    const MaterialConverter converted(conversion, *conversion.scene.mMaterials[index], habits, textures);
    answer.model.materials[slot] = converted.material;
    answer.separateMaps[slot] = converted.separate;
  }
}

}  // namespace marsh::imported
