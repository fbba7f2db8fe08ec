#include <marshlight/assets/scene_settings.h>

#include <algorithm>
#include <glm/common.hpp>
#include <numbers>

#include "assets/animation_keys.h"
#include "assets/finite.h"
#include "assets/image_decoder.h"
#include "assets/imported/answer.h"
#include "assets/imported/importer.h"
#include "assets/imported/zipped_collada.h"
#include "assets/load_context.h"
#include "assets/texture_table.h"
#include "core/byte_reader.h"
#include "core/fail.h"

namespace marsh::imported {
namespace {

/// What the nodes that show one part cost, as the glTF loader counts it.
constexpr std::size_t kBytesPerShownPart = 128;

void require(bool holds, std::string_view fault) {
  if (!holds) fail("it is damaged: {}", fault);
}

class AnswerReader {
 public:
  AnswerReader(ByteSpan bytes, Budget& budget) : bytes_(bytes, "the importer's answer"), budget_(budget) {}

  Answer read() {
    if (bytes_.read<std::uint32_t>() != kAnswerVersion) fail("marshlight_importer is of another version of Marshlight");
    Answer answer;
    describe(*this, answer);
    require(bytes_.getRemaining() == 0, "the importer's answer goes on past its end");
    return answer;
  }

  void number(auto&... values) { (readFloats(values), ...); }
  template <class T>
  void choice(T& value, T last) {
    const auto byte = bytes_.read<std::uint8_t>();
    require(byte <= static_cast<std::uint8_t>(last), "the importer's answer holds an unknown choice");
    value = static_cast<T>(byte);
  }
  void index(std::size_t& value) { value = bytes_.read<std::uint32_t>(); }
  void array(auto&... arrays) { (readArray(arrays), ...); }
  void list(auto&... lists) { (readList(lists), ...); }
  void option(auto&... options) { (readOption(options), ...); }

 private:
  static void requireFinite(const auto& values) { require(areFinite(values), "it holds a number that is not finite"); }

  template <class T>
  void readFloats(T& value) {
    value = bytes_.read<T>();
    requireFinite(std::span(&value, 1));
  }

  template <class Array>
  void readArray(Array& items) {
    using Item = Array::value_type;
    const ByteSpan source = bytes_.readBytes(bytes_.read<std::uint32_t>(), sizeof(Item));
    if (source.empty()) return;
    budget_.spend(source.size());
    items.resize(source.size() / sizeof(Item));
    std::memcpy(static_cast<void*>(items.data()), source.data(), source.size());
    if constexpr (!std::is_integral_v<Item> && !std::is_same_v<Item, glm::u16vec4>) requireFinite(items);
  }

  /// The list grows as its items are read, so a false count takes no memory.
  template <class Item>
  void readList(std::vector<Item>& items) {
    for (auto count = bytes_.read<std::uint32_t>(); count > 0; --count) {
      budget_.spend(sizeof(Item));
      describe(*this, items.emplace_back());
    }
  }

  template <class Item>
  void readOption(std::optional<Item>& item) {
    bool isPresent = false;
    choice(isPresent, true);
    if (isPresent) describe(*this, item.emplace(Item{}));
  }

  ByteReader bytes_;
  Budget& budget_;
};

/// Returns how many joints the mesh needs.
std::size_t checkMesh(const MeshData& mesh) {
  const std::size_t count = mesh.positions.size();
  const auto fit = [&](const auto&... arrays) { return ((arrays.empty() || arrays.size() == count) && ...); };
  require(fit(mesh.normals, mesh.texCoords, mesh.secondTexCoords, mesh.colors, mesh.joints) &&
              mesh.joints.size() == mesh.jointWeights.size(),
          "the attributes of a mesh differ in length");
  for (const MorphTarget& target : mesh.morphTargets) {
    require(fit(target.positions, target.normals), "a morph target does not match its mesh");
  }
  const std::size_t corners = static_cast<std::size_t>(mesh.topology) + 1;
  require(!mesh.indices.empty() && mesh.indices.size() % corners == 0, "a mesh has an incomplete primitive");
  require(std::ranges::max(mesh.indices) < count, "a mesh names a vertex that it does not have");
  std::size_t jointCount = 0;
  for (std::size_t vertex = 0; vertex < mesh.joints.size(); ++vertex) {
    for (int slot = 0; slot < 4; ++slot) {
      require(mesh.jointWeights[vertex][slot] >= 0.0f, "a joint's weight is negative");
      jointCount = std::max(jointCount, std::size_t{mesh.joints[vertex][slot]} + 1);
    }
  }
  return jointCount;
}

void checkNodes(ModelData& model, Budget& budget) {
  std::vector<std::size_t> jointCounts(model.meshes.size());
  std::ranges::transform(model.meshes, jointCounts.begin(), checkMesh);
  const auto isBelow = [](std::optional<std::size_t> index, std::size_t count) { return !index || *index < count; };
  for (std::size_t index = 0; index < model.nodes.size(); ++index) {
    ModelData::Node& node = model.nodes[index];
    require(isBelow(node.parent, index) && isBelow(node.camera, model.cameras.size()) &&
                isBelow(node.light, model.lights.size()) && isBelow(node.skin, model.skins.size()),
            "a node names a parent, camera, light or skin that there is not");
    require(normalizeQuaternion(&node.rotation[0]), "a node has a rotation of zero length");
    for (const ModelData::Part& part : node.parts) {
      require(part.mesh < model.meshes.size() && part.material < model.materials.size(),
              "a node names a mesh or material that there is not");
      require(!node.skin || jointCounts[part.mesh] <= model.skins[*node.skin].joints.size(), "a skin lacks a joint");
      require(model.meshes[part.mesh].morphTargets.size() <= node.morphWeights.size(), "a node lacks a morph weight");
      budget.spend(kBytesPerShownPart);
    }
  }
  for (const ModelData::Skin& skin : model.skins) {
    require(skin.joints.size() == skin.inverseBindMatrices.size(), "a skin's joints and matrices differ in number");
    for (const std::size_t joint : skin.joints) require(joint < model.nodes.size(), "a joint is not a node");
  }
}

void checkCamerasAndLights(const ModelData& model) {
  constexpr float kHalfTurn = std::numbers::pi_v<float>;
  for (const ModelData::Camera& camera : model.cameras) {
    require(camera.fieldOfView > 0.0f && camera.fieldOfView < kHalfTurn && camera.nearPlane > 0.0f &&
                camera.farPlane > camera.nearPlane,
            "a camera has a lens that cannot be used");
  }
  for (const ModelData::Light& light : model.lights) {
    require(std::min({light.color.r, light.color.g, light.color.b, light.intensity, light.innerConeAngle}) >= 0.0f &&
                light.innerConeAngle <= light.outerConeAngle && light.outerConeAngle <= kHalfTurn / 2,
            "a light has a colour or a cone that cannot be used");
  }
}

void checkAnimations(ModelData& model) {
  for (ModelData::Animation& animation : model.animations) {
    require(animation.duration >= 0.0f && animation.framesPerSecond >= 0.0, "an animation runs backwards");
    for (ModelData::Channel& channel : animation.channels) {
      require(channel.node < model.nodes.size(), "an animation moves a node that there is not");
      try {
        prepareKeys(channel, getWidth(channel.property, model.nodes[channel.node]));
      } catch (const Error& error) {
        fail("the animation of \"{}\" {}", model.nodes[channel.node].name, error.what());
      }
    }
  }
}

std::optional<std::size_t> tryAddTexture(const TextureSource& source, TextureTable& table, LoadContext& context) {
  if (source.bytes.empty()) return table.tryAddFile(source.name);
  std::string description = fmt::format("the embedded image \"{}\"", source.name);
  if (isImage(source.bytes)) return table.addBytes(source.name, source.bytes, std::move(description));
  context.warn(description + " is not in a format that can be read, and is left plain");
  return {};
}

/// A base colour map that is missing becomes a placeholder. Any other is left out.
void loadTextures(Answer& answer, LoadContext& context) {
  require(answer.separateMaps.size() == answer.model.materials.size(), "its materials and their maps differ in number");
  TextureTable table(context);
  std::vector<std::optional<std::size_t>> found;
  found.reserve(answer.textures.size());
  for (const TextureSource& source : answer.textures) found.push_back(tryAddTexture(source, table, context));

  const auto resolve = [&](std::optional<ModelData::Map>& map, bool needsPlaceholder) {
    if (!map) return;
    require(map->texture < found.size(), "a material names a texture that there is not");
    if (found[map->texture]) {
      map->texture = *found[map->texture];
    } else if (needsPlaceholder) {
      map->texture = table.addPlaceholder(answer.textures[map->texture].name, TextureTable::kWhite);
    } else {
      map.reset();
    }
  };
  for (std::size_t index = 0; index < answer.separateMaps.size(); ++index) {
    ModelData::Material& material = answer.model.materials[index];
    SeparateMaps& maps = answer.separateMaps[index];
    const bool hadEmissiveMap = material.emissiveMap.has_value();
    for (const auto map : kMaterialMaps) resolve(material.*map, map == &ModelData::Material::baseColorMap);
    for (auto* map : {&maps.opacity, &maps.bump, &maps.roughness, &maps.metallic}) resolve(*map, false);
    if (hadEmissiveMap && !material.emissiveMap) material.properties.emissive = glm::vec3(0.0f);
    // These maps take the place of the numbers that the engine multiplies them by.
    if (maps.roughness) material.properties.roughness = 1.0f;
    if (maps.metallic) material.properties.metallic = 1.0f;
  }
  answer.model.textures = table.finish();
  mergeSeparateMaps(answer.model, answer.separateMaps, context);
}

}  // namespace

ModelData readAnswer(ByteSpan bytes, LoadContext& context, const ZippedCollada* archive) {
  Answer answer = AnswerReader(bytes, context.geometryBudget).read();
  // A zero would cut the message short.
  std::ranges::replace(answer.failure, '\0', '?');
  if (!answer.failure.empty()) fail("{}", answer.failure);
  checkNodes(answer.model, context.geometryBudget);
  checkCamerasAndLights(answer.model);
  checkAnimations(answer.model);
  // Most are a tool's default lamp, which would leave the model black from behind.
  for (ModelData::Light& light : answer.model.lights) light.keepsStudio = true;
  for (std::string& warning : answer.warnings) context.warn(std::move(warning));
  if (const glm::vec3 ambient = glm::max(answer.ambientLight, 0.0f); ambient != glm::vec3(0.0f)) {
    answer.model.settings = std::make_shared<SceneSettings>(SceneSettings{.ambientLight = ambient});
  }
  context.reportProgress(1.0);
  for (TextureSource& source : answer.textures) {
    if (archive != nullptr && source.bytes.empty()) source.bytes = archive->readImage(source.name);
  }
  loadTextures(answer, context);
  return std::move(answer.model);
}

}  // namespace marsh::imported
