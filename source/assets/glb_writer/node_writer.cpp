#include "assets/glb_writer/node_writer.h"

#include <algorithm>

#include "assets/decompose.h"
#include "assets/gltf/hierarchy.h"
#include "assets/gltf/schema.h"

namespace marsh::glb {
namespace {

constexpr glm::vec4 kNoRotation(0.0f, 0.0f, 0.0f, 1.0f);

glm::vec4 toUnitXyzw(const glm::quat& rotation) {
  const glm::quat unit = gltf::toUnitRotation(rotation);
  return {unit.x, unit.y, unit.z, unit.w};
}

std::vector<glm::mat4> toSquare(const std::vector<glm::mat4x3>& transforms) {
  if (!areFinite(transforms)) fail("it has a matrix that is not finite");
  std::vector<glm::mat4> matrices;
  matrices.reserve(transforms.size());
  for (const glm::mat4x3& transform : transforms) matrices.emplace_back(transform);
  return matrices;
}

template <class T>
bool areAll(const std::vector<T>& values, const T& value) {
  return std::ranges::all_of(values, [&](const T& each) { return each == value; });
}

}  // namespace

NodeWriter::NodeWriter(const ModelData& model, GlbFile& file, MaterialWriter& materials, MeshWriter& meshes)
    : model_(model),
      file_(file),
      materials_(materials),
      meshes_(meshes),
      specials_(model, file, materials, meshes),
      plans_(model.nodes.size()) {
  for (std::size_t node = 0; node < model.nodes.size(); ++node) {
    const std::optional<std::size_t> parent = model.nodes[node].parent;
    if (parent && *parent >= node) fail("node {} does not come after its parent, {}", node, *parent);
    (parent ? plans_[*parent].children : roots_).push_back(node);
    rootOfNode_.push_back(parent ? rootOfNode_[*parent] : node);
    isHidden_.push_back(!model.nodes[node].isVisible || (parent && isHidden_[*parent]));
  }
  for (std::size_t node = 0; node < model.nodes.size(); ++node) planParts(node);
  if (needsOneRoot_) {
    plans_.push_back({.children = std::move(roots_)});
    roots_ = {plans_.size() - 1};
  }
}

void NodeWriter::planParts(std::size_t node) {
  const ModelData::Node& source = model_.nodes[node];
  const bool hasSkin = source.skin && !pick(model_.skins, *source.skin, "skin").joints.empty();
  std::size_t targetCount = source.morphWeights.size();
  std::vector<ModelData::Part> skinned;
  std::vector<ModelData::Part> rigid;
  for (const ModelData::Part& part : source.parts) {
    const MeshData& mesh = pick(model_.meshes, part.mesh, "mesh");
    targetCount = std::max(targetCount, mesh.morphTargets.size());
    if (!mesh.positions.empty()) (hasSkin && !mesh.joints.empty() ? skinned : rigid).push_back(part);
  }
  std::optional<std::size_t> skin;
  std::optional<std::size_t> rigidChild;
  if (!skinned.empty()) skin = addSkin(*source.skin);
  if (skin && !rigid.empty()) rigidChild = addChild(node, {.source = node, .parts = rigid, .targetCount = targetCount});
  Plan& plan = plans_[node];
  plan = {node, std::move(plan.children), std::move(skin ? skinned : rigid), targetCount, skin, rigidChild};
}

std::size_t NodeWriter::addChild(std::size_t parent, Plan child) {
  plans_[parent].children.push_back(plans_.size());
  plans_.push_back(std::move(child));
  return plans_.size() - 1;
}

std::size_t NodeWriter::addSkin(std::size_t skin) {
  const auto [known, isNew] = skinIndices_.try_emplace(skin, skins_.size());
  if (!isNew) return known->second;
  const ModelData::Skin& source = model_.skins[skin];
  const std::size_t count = source.joints.size();
  if (count > gltf::kMaxJoints) fail("a skin has {} joints, but the limit is {}", count, gltf::kMaxJoints);
  std::set<std::size_t> seen;
  std::vector<std::size_t> joints;
  for (const std::size_t joint : source.joints) {
    pick(model_.nodes, joint, "joint node");
    needsOneRoot_ = needsOneRoot_ || rootOfNode_[joint] != rootOfNode_[source.joints.front()];
    // glTF lists a node only once, but a child in the same place does as well.
    joints.push_back(seen.insert(joint).second ? joint : addChild(joint, {}));
  }
  JsonObject result;
  if (const std::size_t matrices = source.inverseBindMatrices.size(); matrices > 0) {
    if (matrices != count) fail("a skin has {} inverse bind matrices for {} joints", matrices, count);
    result.set("inverseBindMatrices", file_.addAccessor(toSquare(source.inverseBindMatrices), {Use::Matrices}));
  }
  return skins_.add(result.set("joints", joints));
}

std::vector<std::size_t> NodeWriter::listMeshHolders(std::size_t node) const {
  if (plans_[node].parts.empty()) return {};
  if (plans_[node].rigidChild) return {node, *plans_[node].rigidChild};
  return {node};
}

void NodeWriter::write(JsonObject& root) {
  JsonList nodes;
  try {
    while (nodes.size() < plans_.size()) nodes.add(describe(nodes.size()));
  } catch (const Error& error) {
    fail("the node {}: {}", quote(model_.nodes[plans_[nodes.size()].source].name), error.what());
  }
  root.set("scene", 0).set("scenes", std::array{JsonObject().set("nodes", roots_)});
  GlbFile::setList(root, "nodes", nodes, gltf::kLongList);
  GlbFile::setList(root, "skins", skins_, gltf::kShortList);
}

JsonObject NodeWriter::describe(std::size_t node) {
  const Plan& plan = plans_[node];
  JsonObject result;
  JsonObject extensions;
  JsonObject own;
  if (node < model_.nodes.size()) {
    const ModelData::Node& source = model_.nodes[node];
    result.set("name", file_.checkName(source.name)).setUnless("translation", source.position, glm::vec3(0.0f));
    result.setUnless("rotation", toUnitXyzw(source.rotation), kNoRotation);
    result.setUnless("scale", source.scale, glm::vec3(1.0f)).set("camera", source.camera);
    if (source.camera) pick(model_.cameras, *source.camera, "camera");
    if (source.light) pick(model_.lights, *source.light, "light");
    file_.extend(extensions, "KHR_lights_punctual", JsonObject().set("light", source.light));
    file_.extend(extensions, "KHR_node_visibility", JsonObject().setUnless("visible", source.isVisible, true));
    if (source.special) specials_.describe(*source.special, own);
    const bool wantsStandIn = source.special && plan.parts.empty() && !isHidden_[node];
    if (const auto mesh = wantsStandIn ? specials_.addStandIn(*source.special) : std::nullopt) {
      result.set("mesh", mesh);
      own.set("meshIsStandIn", true);
    }
  }
  if (!plan.parts.empty()) describeParts(plan, result, extensions, own);
  file_.extend(extensions, gltf::kOwnExtension, own);
  result.set("children", plan.children).set("extensions", extensions);
  return result;
}

void NodeWriter::describeParts(const Plan& plan, JsonObject& node, JsonObject& extensions, JsonObject& own) {
  const ModelData::Node& source = model_.nodes[plan.source];
  const std::size_t jointCount = plan.skin ? model_.skins[*source.skin].joints.size() : 0;
  std::vector<std::size_t> key = {plan.targetCount, jointCount};
  std::vector<MeshWriter::Part> parts;
  bool isSky = true;
  for (const ModelData::Part& part : plan.parts) {
    key.insert(key.end(), {part.mesh, part.material});
    parts.push_back({&model_.meshes[part.mesh], materials_.add(part.material)});
    isSky = isSky && model_.materials[part.material].properties.depthMode == DepthMode::Sky;
  }
  const auto [mesh, isNew] = meshIndices_.try_emplace(std::move(key));
  if (isNew) mesh->second = meshes_.add(parts, plan.targetCount, jointCount);
  // Other viewers would show a sky as a small box, and few of them can hide a node. What moves a mesh needs it in
  // place.
  const bool isStill = plan.targetCount == 0 && !plan.skin && source.instances.empty();
  (isStill && (isSky || isHidden_[plan.source]) ? own : node).set("mesh", mesh->second);
  node.set("skin", plan.skin);

  if (!areAll(source.morphWeights, 0.0f)) {
    std::vector<float> weights = source.morphWeights;
    weights.resize(plan.targetCount);
    node.set("weights", weights);
  }
  if (source.instances.empty()) return;
  file_.extend(extensions, "EXT_mesh_gpu_instancing", JsonObject().set("attributes", describeInstances(source, own)));
}

JsonObject NodeWriter::describeInstances(const ModelData::Node& source, JsonObject& own) {
  const std::vector<glm::vec4>& colors = source.instanceColors;
  if (!colors.empty() && colors.size() != source.instances.size()) {
    fail("it has {} colours for {} instances", colors.size(), source.instances.size());
  }
  if (!areFinite(source.instances) || !areFinite(colors)) fail("it has an instance that is not finite");
  std::vector<glm::vec3> positions;
  std::vector<glm::vec4> rotations;
  std::vector<glm::vec3> scales;
  bool shears = false;
  for (const glm::mat4x3& instance : source.instances) {
    const glm::mat3 axes(instance);
    const Decomposition linear = axes == glm::mat3(1.0f) ? Decomposition() : decompose(axes);
    positions.push_back(instance[3]);
    rotations.push_back(toUnitXyzw(linear.rotation));
    scales.push_back(linear.scale);
    shears = shears || linear.innerRotation;
  }
  if (!areFinite(scales)) fail("it has an instance whose scale is not finite");
  if (shears) own.set("instances", file_.addAccessor(toSquare(source.instances)));

  JsonObject attributes;
  attributes.set("TRANSLATION", file_.addAccessor(std::move(positions)));
  if (!areAll(rotations, kNoRotation)) attributes.set("ROTATION", file_.addAccessor(std::move(rotations)));
  if (!areAll(scales, glm::vec3(1.0f))) attributes.set("SCALE", file_.addAccessor(std::move(scales)));
  if (!colors.empty()) attributes.set("_COLOR_0", file_.addAccessor(colors));
  return attributes;
}

}  // namespace marsh::glb
