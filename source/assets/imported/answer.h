#pragma once

#include <marshlight/assets/model_data.h>

#include "assets/material_maps.h"
#include "assets/surfaces/separate_maps.h"

// What the importer program sends back. Each `describe` lists the members of one type, for the writer and for the
// reader alike. Those offer `number`, `choice`, `index`, `array`, `list` and `option`.
namespace marsh::imported {

/// Raise it with any change to this file, since a shipped program may be older than the engine.
inline constexpr std::uint32_t kAnswerVersion = 0x4d4c0002;

/// The program's exit code once it has used up its memory.
inline constexpr int kOutOfMemoryCode = 86;

struct TextureSource {
  /// As the file spells it.
  std::string name{};
  /// The image file, if it is embedded.
  std::vector<std::uint8_t> bytes{};
};

struct Answer {
  /// Why there is no model.
  std::string failure{};
  std::vector<std::string> warnings{};
  /// What the maps of the model's materials count, since it has no textures of its own.
  std::vector<TextureSource> textures{};
  /// One for each material.
  std::vector<SeparateMaps> separateMaps{};
  glm::vec3 ambientLight{0.0f};
  ModelData model{};
};

template <class Io>
void describe(Io& io, std::size_t& index) {
  io.index(index);
}

template <class Io>
void describe(Io& io, std::string& text) {
  io.array(text);
}

template <class Io>
void describe(Io& io, TextureSource& texture) {
  io.array(texture.name, texture.bytes);
}

template <class Io>
void describe(Io& io, ModelData::Map& map) {
  io.index(map.texture);
  io.choice(map.sampler.wrapU, Wrap::Mirror);
  io.choice(map.sampler.wrapV, Wrap::Mirror);
  io.choice(map.usesSecondTexCoords, true);
  io.number(map.transform.offset, map.transform.rotation, map.transform.scale);
}

template <class Io>
void describe(Io& io, SeparateMaps& maps) {
  io.option(maps.opacity, maps.bump, maps.roughness, maps.metallic);
  io.number(maps.bumpScale);
  io.choice(maps.usesBaseAlpha, true);
}

template <class Io>
void describe(Io& io, ModelData::Material& material) {
  MaterialProperties& look = material.properties;
  io.array(material.name);
  io.choice(look.shading, Shading::BlinnPhong);
  io.choice(look.alphaMode, AlphaMode::Additive);
  io.choice(look.doubleSided, true);
  io.choice(look.wireframe, true);
  io.number(look.baseColor, look.metallic, look.roughness, look.emissive, look.specular, look.shininess);
  for (const auto map : kMaterialMaps) io.option(material.*map);
}

template <class Io>
void describe(Io& io, MorphTarget& target) {
  io.array(target.name, target.positions, target.normals);
}

template <class Io>
void describe(Io& io, MeshData& mesh) {
  io.choice(mesh.topology, Topology::Triangles);
  io.array(mesh.positions, mesh.normals, mesh.texCoords, mesh.secondTexCoords, mesh.colors, mesh.indices, mesh.joints,
           mesh.jointWeights);
  io.list(mesh.morphTargets);
}

template <class Io>
void describe(Io& io, ModelData::Part& part) {
  io.index(part.mesh);
  io.index(part.material);
}

template <class Io>
void describe(Io& io, ModelData::Camera& camera) {
  io.array(camera.name);
  io.number(camera.fieldOfView, camera.nearPlane, camera.farPlane);
}

template <class Io>
void describe(Io& io, ModelData::Light& light) {
  io.array(light.name);
  io.choice(light.type, ModelData::Light::Type::Spot);
  io.number(light.color, light.intensity, light.innerConeAngle, light.outerConeAngle);
}

template <class Io>
void describe(Io& io, ModelData::Skin& skin) {
  io.list(skin.joints);
  io.array(skin.inverseBindMatrices);
}

template <class Io>
void describe(Io& io, ModelData::Node& node) {
  io.array(node.name, node.morphWeights);
  io.number(node.position, node.rotation, node.scale);
  io.option(node.parent, node.camera, node.light, node.skin);
  io.list(node.parts);
}

template <class Io>
void describe(Io& io, ModelData::Channel& channel) {
  io.index(channel.node);
  io.choice(channel.property, ModelData::Channel::Property::MorphWeights);
  io.array(channel.times, channel.values);
}

template <class Io>
void describe(Io& io, ModelData::Animation& animation) {
  io.array(animation.name);
  auto rate = static_cast<float>(animation.framesPerSecond);
  io.number(animation.duration, rate);
  animation.framesPerSecond = rate;
  io.list(animation.channels);
}

/// It follows `kAnswerVersion`.
template <class Io>
void describe(Io& io, Answer& answer) {
  ModelData& model = answer.model;
  io.array(answer.failure);
  io.number(answer.ambientLight);
  io.list(answer.warnings, answer.textures, answer.separateMaps, model.materials, model.meshes, model.cameras,
          model.lights, model.skins, model.nodes, model.animations);
}

/// Hands the bytes of an answer to `put(data, size)`, in order.
template <class Put>
class AnswerWriter {
 public:
  explicit AnswerWriter(Put put) : put_(put) {}

  void write(Answer& answer) {
    number(kAnswerVersion);
    describe(*this, answer);
  }

  void number(const auto&... values) { (put_(&values, sizeof values), ...); }
  void choice(auto value, auto /*last*/) { number(static_cast<std::uint8_t>(value)); }
  void index(std::size_t value) { number(static_cast<std::uint32_t>(value)); }
  void array(auto&... arrays) { ((index(arrays.size()), put_(arrays.data(), arrays.size() * sizeof arrays[0])), ...); }
  void list(auto&... lists) { (writeList(lists), ...); }
  void option(auto&... options) { (writeOption(options), ...); }

 private:
  void writeList(auto& items) {
    index(items.size());
    for (auto& item : items) describe(*this, item);
  }

  void writeOption(auto& item) {
    choice(item.has_value(), true);
    if (item) describe(*this, *item);
  }

  Put put_;
};

}  // namespace marsh::imported
