#include "scene/saving/scene_saver.h"

#include <marshlight/scene/billboard_node.h>
#include <marshlight/scene/debug_lines_node.h>
#include <marshlight/scene/instanced_mesh_node.h>
#include <marshlight/scene/mesh_node.h>
#include <marshlight/scene/particle_system_node.h>
#include <marshlight/scene/point_cloud_node.h>
#include <marshlight/scene/sky_node.h>
#include <marshlight/scene/terrain_node.h>
#include <marshlight/scene/water_node.h>

#include <algorithm>
#include <glm/gtc/quaternion.hpp>
#include <typeinfo>

#include "assets/finite.h"
#include "core/fail.h"
#include "core/text.h"
#include "scene/affine.h"
#include "scene/model/model_tree.h"
#include "scene/model/special_nodes.h"
#include "scene/orientation.h"

namespace marsh {
namespace {

template <class... Kinds>
bool isExactlyOneOf(const Node& node) {
  return ((typeid(node) == typeid(Kinds)) || ...);
}

bool changesNothing(const Node& node) {
  return node.getPosition() == glm::vec3(0.0f) && node.getRotation() == glm::quat(1.0f, 0.0f, 0.0f, 0.0f) &&
         node.getScale() == glm::vec3(1.0f) && node.isVisible();
}

}  // namespace

glm::mat4x3 findTransformInto(const glm::mat4& to, const glm::mat4& from) {
  if (from == to) return glm::mat4x3(1.0f);
  const glm::mat4x3 relative(glm::inverse(glm::dmat4(to)) * glm::dmat4(from));
  return areFinite(std::span(&relative, 1)) ? relative : glm::mat4x3(1.0f);
}

SceneSaver::SceneSaver(Node& top, bool isRoot) : top_(top) {
  struct Pending {
    Node* node;
    std::optional<std::size_t> parent;
    bool isTopmost;
  };
  std::vector<Pending> pending = {{&top, {}, true}};
  while (!pending.empty()) {
    const auto [node, parent, isTopmost] = pending.back();
    pending.pop_back();
    if (const auto* model = dynamic_cast<const ModelNode*>(node)) noteModel(*model);
    const bool isSceneRoot = isRoot && node == &top;
    const bool isLeftOut = isTopmost && changesNothing(*node) && (isSceneRoot || isOnlyAHandle(*node));
    const std::optional<std::size_t> index = isLeftOut ? parent : addNode(*node, parent);
    const std::ptrdiff_t first = std::ssize(pending);
    for (const Ref<Node>& child : node->getChildren()) pending.push_back({child.get(), index, isSceneRoot});
    std::reverse(pending.begin() + first, pending.end());
  }
  for (const AnimatedMeshNode* mesh : skinned_) addSkin(*mesh);
  for (const ModelNode* model : models_) {
    addClips(*model);
    resources_.nameTextures(model->getBlueprint());
  }
}

/// Loading gives a file's nodes a parent. Saving that too would nest them deeper each time.
bool SceneSaver::isOnlyAHandle(const Node& node) {
  const auto* model = dynamic_cast<const ModelNode*>(&node);
  if (model == nullptr) return false;
  return node.getName().empty() || (model->getBlueprint().isSaved && getFileExtension(node.getName()) == "glb");
}

void SceneSaver::noteModel(const ModelNode& model) {
  models_.push_back(&model);
  // So they keep their order.
  for (const Ref<CameraNode>& camera : model.getCameras()) addCamera(*camera);
}

std::size_t SceneSaver::addNode(Node& node, std::optional<std::size_t> parent) {
  warnOfCode(node);
  std::vector<ModelData::Node> contents = listContents(node);
  // These are the nodes that loading would make, so that a second save is the same as the first.
  const bool holdsItself = contents.size() == 1 && !(contents.front().light && !node.getChildren().empty());
  const std::size_t index = nodes_[&node] = model_.nodes.size();
  if (!holdsItself) contents.insert(contents.begin(), ModelData::Node());
  for (ModelData::Node& content : contents) {
    content.parent = index;
    // A skin that has no joints yet stands still, in the space of its node.
    if (content.skin) {
      ModelData::Skin& skin = model_.skins[*content.skin];
      skin.joints.assign(skin.inverseBindMatrices.size(), index);
    }
    model_.nodes.push_back(std::move(content));
  }
  ModelData::Node& saved = model_.nodes[index];
  saved.name = node.getName();
  saved.parent = parent;
  saved.position = node.getPosition();
  saved.rotation = node.getRotation();
  saved.scale = node.getScale();
  saved.isVisible = node.isVisible();
  if (saved.light) model_.lights[*saved.light].name = saved.name;
  return index;
}

void SceneSaver::warnOfCode(const Node& node) {
  if (isExactlyOneOf<MeshNode, Node, ModelNode, AnimatedMeshNode, LightNode, CameraNode, BillboardNode,
                     InstancedMeshNode, SkyNode, PointCloudNode, DebugLinesNode, TerrainNode, WaterNode,
                     ParticleSystemNode>(node)) {
    return;
  }
  const std::string name = node.getName().empty() ? "with no name" : '"' + node.getName() + '"';
  warnings_.insert(
      dynamic_cast<const CameraNode*>(&node) != nullptr
          ? fmt::format("the controls of the camera {} cannot be stored, so it is saved standing still", name)
          : fmt::format("the code of the node {} cannot be stored; its place and any meshes are saved", name));
}

std::size_t SceneSaver::addCamera(const CameraNode& camera) {
  const auto [known, isNew] = cameras_.try_emplace(&camera, model_.cameras.size());
  const Lens& lens = camera.getLens();
  if (isNew) {
    model_.cameras.push_back(
        {camera.getName(), lens.orthographic, lens.fieldOfView, lens.height, lens.nearPlane, lens.farPlane});
  }
  return known->second;
}

std::size_t SceneSaver::addActiveCamera(const CameraNode& camera) {
  const std::size_t index = addCamera(camera);
  if (findNode(&camera)) return index;
  warnOfCode(camera);
  model_.nodes.push_back({.name = camera.getName(),
                          .position = camera.getWorldPosition(),
                          .rotation = glm::quat_cast(getOrientation(camera.getWorldTransform())),
                          .camera = index});
  return index;
}

std::vector<ModelData::Node> SceneSaver::listContents(Node& node) {
  std::vector<ModelData::Node> contents;
  if (const auto* mesh = dynamic_cast<const MeshNode*>(&node)) {
    // Asking for its material would give one to a node that has none.
    mesh->MeshNode::visitMeshes([&](const MeshPlacement& placement) {
      contents.push_back({.parts = {addPart(placement.mesh, placement.material)}});
    });
  } else if (const auto* camera = dynamic_cast<const CameraNode*>(&node)) {
    contents.push_back({.camera = addCamera(*camera)});
  } else if (const auto* light = dynamic_cast<const LightNode*>(&node)) {
    contents.push_back(describeLight(*light));
  } else if (const auto* animated = dynamic_cast<const AnimatedMeshNode*>(&node)) {
    contents.push_back(describeAnimatedMesh(*animated));
  } else if (const auto* many = dynamic_cast<const InstancedMeshNode*>(&node)) {
    if (many->getInstanceCount() == 0) return {};
    ModelData::Node& content = contents.emplace_back();
    content.parts = {addPart(*many->getMesh(), many->getMaterial().get())};
    content.instances.assign(many->getInstanceTransforms().begin(), many->getInstanceTransforms().end());
    content.instanceColors.assign(many->getInstanceColors().begin(), many->getInstanceColors().end());
  } else if (const auto* sky = dynamic_cast<const SkyNode*>(&node)) {
    for (const SkyNode::Part& part : sky->getParts())
      contents.push_back({.parts = {addPart(*part.mesh, part.material.get())}});
  } else if (auto* lines = dynamic_cast<DebugLinesNode*>(&node)) {
    return listLines(*lines);
  } else if (const auto* drawable = dynamic_cast<const DrawableNode*>(&node)) {
    const SpecialNodeLinks links{[&](const Material& material) { return resources_.addMaterial(&material); },
                                 [&](const Mesh& shape) { return resources_.addMesh(shape); },
                                 [&](std::string warning) { warnings_.insert(std::move(warning)); }};
    std::optional<SpecialNode> special = describeSpecialNode(node, links);
    if (!special) return listMeshes(*drawable);
    contents.push_back({.special = std::make_shared<const SpecialNode>(std::move(*special))});
  }
  return contents;
}

ModelData::Part SceneSaver::addPart(const Mesh& mesh, const Material* material) {
  return {resources_.addMesh(mesh), resources_.addMaterial(material)};
}

std::vector<ModelData::Node> SceneSaver::listMeshes(const DrawableNode& node) {
  const glm::mat4 world = node.getWorldTransform();
  std::vector<ModelData::Node> contents;
  std::map<std::pair<std::size_t, std::size_t>, std::size_t> unposed;
  node.visitMeshes([&](const MeshPlacement& placement) {
    const ModelData::Part part = addPart(placement.mesh, placement.material);
    const glm::mat4x3 transform = findTransformInto(world, glm::mat4(placement.transform));
    const Pose& pose = placement.pose;
    const std::size_t slot = pose.isEmpty()
                                 ? unposed.try_emplace({part.mesh, part.material}, contents.size()).first->second
                                 : contents.size();
    if (slot == contents.size()) {
      contents.push_back({.parts = {part}, .morphWeights = {pose.morphWeights.begin(), pose.morphWeights.end()}});
    }
    if (pose.joints.empty() || placement.mesh.getJointCount() == 0) {
      contents[slot].instances.push_back(transform);
      return;
    }
    contents[slot].skin = model_.skins.size();
    ModelData::Skin& skin = model_.skins.emplace_back();
    for (const glm::mat4x3& joint : pose.joints) skin.inverseBindMatrices.push_back(combine(transform, joint));
  });
  for (ModelData::Node& content : contents) {
    if (content.instances.size() == 1 && content.instances.front() == glm::mat4x3(1.0f)) content.instances.clear();
  }
  return contents;
}

std::vector<ModelData::Node> SceneSaver::listLines(DebugLinesNode& node) {
  std::vector<ModelData::Node> contents;
  for (DebugLinesNode::Layer& layer : node.layers_) {
    if (layer.lines.empty()) continue;
    if (layer.changed) node.rebuild(layer);
    contents.push_back({.parts = {addPart(*layer.mesh, layer.material.get())}});
  }
  return contents;
}

ModelData::Node SceneSaver::describeLight(const LightNode& node) {
  const Light light = node.getLight();
  model_.lights.push_back({.color = light.color,
                           .intensity = light.intensity,
                           .range = light.range,
                           .innerConeAngle = light.innerConeAngle,
                           .outerConeAngle = light.outerConeAngle,
                           .castsShadows = light.shadow.enabled,
                           .shadowResolution = light.shadow.resolution,
                           .shadowDistance = light.shadow.distance,
                           .keepsStudio = node.keepsStudio()});
  if (light.type == LightType::Point) model_.lights.back().type = ModelData::Light::Type::Point;
  if (light.type == LightType::Spot) model_.lights.back().type = ModelData::Light::Type::Spot;
  return {.light = model_.lights.size() - 1};
}

ModelData::Node SceneSaver::describeAnimatedMesh(const AnimatedMeshNode& node) {
  ModelData::Node content{
      .morphWeights = node.morphWeights_, .instances = node.instances_, .instanceColors = node.instanceColors_};
  for (const AnimatedMeshNode::Part& part : node.getParts())
    content.parts.push_back(addPart(*part.mesh, part.material.get()));
  if (node.skeleton_) skinned_.push_back(&node);
  return content;
}

std::optional<std::size_t> SceneSaver::findNode(const Node* node) const {
  const auto found = nodes_.find(node);
  if (found == nodes_.end()) return {};
  return found->second;
}

}  // namespace marsh
