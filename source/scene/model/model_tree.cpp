#include "scene/model/model_tree.h"

#include <marshlight/scene/instanced_mesh_node.h>
#include <marshlight/scene/mesh_node.h>
#include <marshlight/scene/sky_node.h>

#include <algorithm>

#include "scene/model/special_nodes.h"

namespace marsh {
namespace {

using Property = ModelData::Channel::Property;

Ref<CameraNode> makeCamera(const ModelData::Camera& camera) {
  Lens lens{.orthographic = camera.orthographic, .nearPlane = camera.nearPlane, .farPlane = camera.farPlane};
  if (camera.orthographic) {
    lens.height = camera.height;
  } else {
    lens.fieldOfView = camera.fieldOfView;
  }
  Ref<CameraNode> node = CameraNode::create(lens);
  node->setName(camera.name);
  return node;
}

Ref<LightNode> makeLight(const ModelData::Light& source) {
  Light light{.color = source.color,
              .intensity = source.intensity,
              .range = source.range,
              .innerConeAngle = source.innerConeAngle,
              .outerConeAngle = source.outerConeAngle,
              .shadow = {source.castsShadows, source.shadowResolution, source.shadowDistance}};
  if (source.type == ModelData::Light::Type::Point) light.type = LightType::Point;
  if (source.type == ModelData::Light::Type::Spot) light.type = LightType::Spot;
  Ref<LightNode> node = LightNode::create(light);
  node->setKeepsStudio(source.keepsStudio);
  node->setName(source.name);
  return node;
}

}  // namespace

ModelTree::ModelTree(const Blueprint& blueprint, const std::vector<Ref<Material>>& materials, Node& model)
    : blueprint_(blueprint), materials_(materials), meshOfNode_(blueprint.nodes.size()) {
  for (const ModelData::Camera& camera : blueprint.cameras) cameras_.push_back(makeCamera(camera));
  std::vector<bool> hasChildren(blueprint.nodes.size());
  for (const ModelData::Node& source : blueprint.nodes) {
    if (source.parent) hasChildren[*source.parent] = true;
  }

  SpecialNodeMaker specials(blueprint.meshes, materials);
  std::vector<bool> isFlat;
  nodes_.reserve(blueprint.nodes.size());
  for (const ModelData::Node& source : blueprint.nodes) {
    const std::size_t index = nodes_.size();
    isFlat.push_back(glm::any(glm::equal(source.scale, glm::vec3(0.0f))) || (source.parent && isFlat[*source.parent]));
    nodes_.push_back(makeNode(index, hasChildren[index], isFlat[index], model, specials));
    if (!source.name.empty()) nodes_.back()->setName(source.name);
    nodes_.back()->setVisible(source.isVisible);
    (source.parent ? *nodes_[*source.parent] : model).addChild(nodes_.back());
  }
  showRestPose();
  attachSkeletons(model);
  specials.startParticles();
}

ModelTree::~ModelTree() {
  for (const auto& [skin, skeleton] : skeletons_) skeleton->freeze();
}

/// A node that holds one thing becomes that. Any more become the children of a plain node.
Ref<Node> ModelTree::makeNode(std::size_t index, bool hasChildren, bool isFlat, Node& model,
                              SpecialNodeMaker& specials) {
  const ModelData::Node& source = blueprint_.nodes[index];
  const auto hasJoints = [&](const ModelData::Part& part) { return blueprint_.meshes[part.mesh]->getJointCount() > 0; };
  std::vector<Ref<Node>> held;
  if (source.skin && isFlat && std::ranges::all_of(source.parts, hasJoints)) {
    // Its joints place it all the same, but a flat node cannot have bounds.
    const Ref<AnimatedMeshNode> mesh = makeAnimatedMesh(index);
    mesh->setName(source.name);
    model.addChild(mesh);
  } else if (source.skin || !source.morphWeights.empty()) {
    held.emplace_back(makeAnimatedMesh(index));
  } else {
    for (const ModelData::Part& part : source.parts) held.push_back(makeRigidMesh(source, part));
  }
  if (source.special) held.push_back(specials.make(*source.special));
  if (source.camera) {
    // Several nodes may use one camera; the model lists the first.
    const Ref<CameraNode>& listed = cameras_[*source.camera];
    held.emplace_back(listed->getParent() ? makeCamera(blueprint_.cameras[*source.camera]) : listed);
  }
  if (source.light) {
    held.emplace_back(lights_.emplace_back(makeLight(blueprint_.lights[*source.light])));
    lightIntensities_.push_back(blueprint_.lights[*source.light].intensity);
  }

  if (held.size() == 1 && !(source.light && hasChildren)) return held.front();
  Ref<Node> node = Node::create();
  for (const Ref<Node>& child : held) node->addChild(child);
  return node;
}

Ref<AnimatedMeshNode> ModelTree::makeAnimatedMesh(std::size_t index) {
  const ModelData::Node& source = blueprint_.nodes[index];
  Ref<AnimatedMeshNode> node = new AnimatedMeshNode;
  for (const ModelData::Part& part : source.parts) {
    node->parts_.push_back({blueprint_.meshes[part.mesh], materials_[part.material]});
  }
  node->morphWeights_ = source.morphWeights;
  node->instances_ = source.instances;
  node->instanceColors_ = source.instanceColors;
  meshOfNode_[index] = node.get();
  animatedMeshes_.push_back(node);
  return node;
}

Ref<Node> ModelTree::makeRigidMesh(const ModelData::Node& source, const ModelData::Part& part) const {
  const Ref<Mesh>& mesh = blueprint_.meshes[part.mesh];
  const Ref<Material>& material = materials_[part.material];
  if (material->depthMode == DepthMode::Sky) return SkyNode::create(mesh, material);
  if (source.instances.empty()) return MeshNode::create(mesh, material);
  const Ref<InstancedMeshNode> node = InstancedMeshNode::create(mesh, material);
  node->setInstances(source.instances, source.instanceColors);
  return node;
}

void ModelTree::attachSkeletons(const Node& model) {
  for (const auto& [skin, plan] : blueprint_.skeletons) skeletons_[skin] = makeRef<Skeleton>(plan, model, nodes_);
  for (std::size_t index = 0; index < nodes_.size(); ++index) {
    if (const auto& skin = blueprint_.nodes[index].skin) meshOfNode_[index]->skeleton_ = skeletons_.at(*skin);
  }
}

void ModelTree::scaleLights(float scale) {
  for (std::size_t index = 0; index < lights_.size(); ++index) {
    lights_[index]->setIntensity(std::min(lightIntensities_[index] * scale, std::numeric_limits<float>::max()));
  }
}

void ModelTree::showRestPose() {
  for (std::size_t index = 0; index < nodes_.size(); ++index) {
    const ModelData::Node& source = blueprint_.nodes[index];
    nodes_[index]->setPosition(source.position);
    nodes_[index]->setRotation(source.rotation);
    nodes_[index]->setScale(source.scale);
    if (meshOfNode_[index]) meshOfNode_[index]->setMorphWeights(source.morphWeights);
  }
}

const Node* ModelTree::getMovedNode(const PoseSlot& slot) const {
  return slot.property == Property::MorphWeights ? meshOfNode_[slot.node] : nodes_[slot.node].get();
}

void ModelTree::read(const PoseSlot& slot, std::span<float> pose) const {
  const Node& node = *nodes_[slot.node];
  NodeState state{node.getPosition(), node.getRotation(), node.getScale(), {}};
  if (meshOfNode_[slot.node]) state.morphWeights = meshOfNode_[slot.node]->getMorphWeights();
  storeSlot(slot, state, pose);
}

void ModelTree::write(const PoseSlot& slot, std::span<const float> pose) {
  Node& node = *nodes_[slot.node];
  const float* const value = &pose[slot.offset];
  switch (slot.property) {
    case Property::Position:
      node.setPosition({value[0], value[1], value[2]});
      break;
    case Property::Rotation:
      node.setRotation({value[3], value[0], value[1], value[2]});
      break;
    case Property::Scale:
      node.setScale({value[0], value[1], value[2]});
      break;
    case Property::MorphWeights:
      meshOfNode_[slot.node]->setMorphWeights({value, slot.width});
      break;
  }
}

}  // namespace marsh
