#include "assets/irrlicht/scene_parts.h"

#include <fmt/core.h>
#include <glm/gtc/quaternion.hpp>

namespace marsh::irrlicht {
namespace {

template <class... Items>
std::uint64_t countBytes(const std::vector<Items>&... lists) {
  return ((lists.size() * sizeof(Items)) + ...);
}

}  // namespace

std::size_t SceneParts::addNode(ModelData::Node node) {
  context.geometryBudget.spend(sizeof node + sizeof(glm::dmat4x3) + node.name.size() +
                               node.parts.size() * kBytesForPart +
                               countBytes(node.morphWeights, node.instances, node.instanceColors));
  const glm::dmat3 axes = glm::mat3_cast(glm::normalize(glm::dquat(node.rotation)));
  const glm::dvec3 scale = node.scale;
  const glm::dmat4x3 local(axes[0] * scale.x, axes[1] * scale.y, axes[2] * scale.z, glm::dvec3(node.position));
  worlds_.emplace_back(getWorld(node.parent) * glm::dmat4(local));
  model.nodes.push_back(std::move(node));
  return model.nodes.size() - 1;
}

glm::dmat4 SceneParts::getWorld(std::optional<std::size_t> node) const {
  return node ? glm::dmat4(worlds_[*node]) : glm::dmat4(1.0);
}

std::size_t SceneParts::addMesh(MeshData mesh) {
  model.meshes.push_back(std::move(mesh));
  return model.meshes.size() - 1;
}

std::size_t SceneParts::copyMesh(std::size_t mesh) {
  const MeshData& data = model.meshes[mesh];
  std::uint64_t bytes =
      sizeof data + countBytes(data.positions, data.normals, data.tangents, data.texCoords, data.secondTexCoords,
                               data.colors, data.indices, data.joints, data.jointWeights, data.morphTargets);
  for (const MorphTarget& target : data.morphTargets) {
    bytes += target.name.size() + countBytes(target.positions, target.normals, target.tangents);
  }
  for (const CustomAttribute& attribute : data.customAttributes) bytes += countBytes(attribute.values);
  context.geometryBudget.spend(bytes);
  return addMesh(data);
}

std::size_t SceneParts::addMaterial(ModelData::Material material) {
  context.geometryBudget.spend(sizeof material);
  model.materials.push_back(std::move(material));
  return model.materials.size() - 1;
}

std::size_t SceneParts::addMaterial(const Attributes& source, const Wearer& wearer) {
  std::string key = fmt::format("{:d}{:d}", wearer.hasSecondTexCoords, wearer.showsDiffuse);
  for (const auto& [name, value] : source.getEntries()) key.append(name).append(1, '\0').append(value).append(1, '\0');
  // One material may go on many parts, and is compared anew for each.
  context.geometryBudget.spend(key.size() / 4);
  const auto [known, isNew] = materials_.try_emplace(std::move(key));
  if (isNew) {
    known->second = addMaterial(convertMaterial(source, wearer, textures, context));
    usesFog_ = usesFog_ || source.getBool("FogEnable", false);
  }
  return known->second;
}

ModelData::Part SceneParts::dress(std::size_t mesh, const Attributes& material, bool showsDiffuse, bool isInsideOut) {
  MeshFit fit(material);
  fit.turnsInsideOut = fit.turnsInsideOut != isInsideOut;
  if (fit.changes(model.meshes[mesh])) {
    const auto [known, isNew] = fittedMeshes_.try_emplace({mesh, fit});
    if (isNew) {
      known->second = copyMesh(mesh);
      fit.apply(model.meshes.back());
    }
    mesh = known->second;
  }
  return {mesh, addMaterial(material, {!model.meshes[mesh].secondTexCoords.empty(), showsDiffuse})};
}

void SceneParts::addChannel(ModelData::Channel channel) {
  context.geometryBudget.spend(sizeof channel + countBytes(channel.times, channel.values));
  channels_.push_back(std::move(channel));
}

ModelData SceneParts::finish() {
  if (!channels_.empty()) {
    model.animations.push_back({.name = "scene", .channels = std::move(channels_), .autoplay = true});
  }
  model.textures = textures.finish();
  return std::move(model);
}

glm::vec3 narrow(const glm::dvec3& vector, const glm::vec3& fallback) {
  constexpr double kLongest = 1e15;
  return glm::length(vector) < kLongest ? glm::vec3(vector) : fallback;
}

}  // namespace marsh::irrlicht
