#include "scene/model/blueprint.h"

#include <set>
#include <utility>

#include "assets/finite.h"
#include "scene/model/pick_item.h"

namespace marsh {
namespace {

/// Each skinned node looks at all its bones in every frame.
constexpr std::size_t kMaxBoneUses = 4'000'000;

Ref<Material> makeMaterial(const ModelData::Material& source, const std::vector<ModelTexture>& textures) {
  const auto makeMap = [&](const std::optional<ModelData::Map>& map) -> TextureMap {
    if (!map) return {};
    return {pickItem(textures, map->texture, "texture").texture, map->sampler, map->usesSecondTexCoords,
            map->transform};
  };
  Ref<Material> material = Material::create(source.properties);
  material->name = source.name;
  material->baseColorMap = makeMap(source.baseColorMap);
  material->metallicRoughnessMap = makeMap(source.metallicRoughnessMap);
  material->normalMap = makeMap(source.normalMap);
  material->occlusionMap = makeMap(source.occlusionMap);
  material->emissiveMap = makeMap(source.emissiveMap);
  material->clearcoatMap = makeMap(source.clearcoatMap);
  material->clearcoatRoughnessMap = makeMap(source.clearcoatRoughnessMap);
  material->clearcoatNormalMap = makeMap(source.clearcoatNormalMap);
  if (source.lightMap) material->lightMap = makeMap(source.lightMap);
  material->detailMap = makeMap(source.detailMap);
  material->sphereMap = makeMap(source.sphereMap);
  return material;
}

void prepareNode(Blueprint& blueprint, std::size_t index) {
  ModelData::Node& node = blueprint.nodes[index];
  if (node.parent && *node.parent >= index) {
    fail("ModelNode::create: there is no earlier node {} among {}", *node.parent, index);
  }
  if (node.camera) pickItem(blueprint.cameras, *node.camera, "camera");
  if (node.light) pickItem(blueprint.lights, *node.light, "light");
  for (const ModelData::Part& part : node.parts) {
    pickItem(blueprint.materials, part.material, "material");
    const std::size_t targetCount = pickItem(blueprint.meshes, part.mesh, "mesh")->getData().morphTargets.size();
    if (node.morphWeights.size() < targetCount) node.morphWeights.resize(targetCount);
  }
  if (!node.instanceColors.empty() && node.instanceColors.size() != node.instances.size()) {
    fail("ModelNode::create: node {} has {} colours for {} instances", index, node.instanceColors.size(),
         node.instances.size());
  }
  if (!areFinite(node.morphWeights) || !areFinite(node.instances) || !areFinite(node.instanceColors)) {
    fail("ModelNode::create: node {} has a morph weight or an instance that is not finite", index);
  }
}

std::vector<ModelData::Part> listParts(const std::vector<ModelData::Node>& nodes) {
  std::set<std::pair<std::size_t, std::size_t>> seen;
  std::vector<ModelData::Part> parts;
  for (const ModelData::Node& node : nodes) {
    for (const ModelData::Part& part : node.parts) {
      if (seen.emplace(part.mesh, part.material).second) parts.push_back(part);
    }
  }
  return parts;
}

void planSkeletons(Blueprint& blueprint, const std::vector<ModelData::Skin>& skins) {
  std::size_t boneUses = 0;
  for (const ModelData::Node& node : blueprint.nodes) {
    if (!node.skin) continue;
    const ModelData::Skin& skin = pickItem(skins, *node.skin, "skin");
    const SkeletonPlan& plan = blueprint.skeletons.try_emplace(*node.skin, skin, blueprint.nodes).first->second;
    boneUses += plan.bones.size();
    if (boneUses > kMaxBoneUses) {
      fail("ModelNode::create: the skinned nodes follow more joints and ancestors of joints than the limit of {}",
           kMaxBoneUses);
    }
    for (const ModelData::Part& part : node.parts) {
      if (const std::size_t needed = blueprint.meshes[part.mesh]->getJointCount(); needed > skin.joints.size()) {
        fail("ModelNode::create: mesh {} needs {} joints, but skin {} has {}", part.mesh, needed, *node.skin,
             skin.joints.size());
      }
    }
  }
}

}  // namespace

Blueprint::Blueprint(ModelData data)
    : materials(std::move(data.materials)),
      cameras(std::move(data.cameras)),
      lights(std::move(data.lights)),
      nodes(std::move(data.nodes)),
      referencedFiles(std::move(data.referencedFiles)),
      settings(std::move(data.settings)),
      isSaved(data.isSaved) {
  for (MeshData& mesh : data.meshes) meshes.push_back(Mesh::create(std::move(mesh)));
  for (ModelData::Texture& texture : data.textures) {
    textures.push_back({std::move(texture.name), Texture::create(std::move(texture.image))});
    jpegFiles.push_back(std::move(texture.jpeg));
  }
  for (std::size_t node = 0; node < nodes.size(); ++node) prepareNode(*this, node);
  parts = listParts(nodes);
  planSkeletons(*this, data.skins);
  clips = ClipSet(data.animations, nodes);
  for (ModelData::Animation& animation : data.animations) {
    animations.push_back({std::move(animation.name), clips.clips[animations.size()].duration});
  }
}

std::vector<Ref<Material>> Blueprint::makeMaterials() const {
  std::vector<Ref<Material>> made;
  made.reserve(materials.size());
  for (const ModelData::Material& material : materials) made.push_back(makeMaterial(material, textures));
  return made;
}

}  // namespace marsh
