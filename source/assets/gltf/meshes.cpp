#include "assets/gltf/meshes.h"

#include <algorithm>

#include "assets/gltf/deformers.h"
#include "assets/gltf/document.h"
#include "assets/gltf/extensions.h"
#include "core/fail.h"

namespace marsh::gltf {
namespace {

/// Roughly what a scene spends on each part that it shows, and on each mesh beside its vertices.
constexpr std::uint64_t kPartCost = 128;
constexpr std::uint64_t kMeshCost = 512;

}  // namespace

MeshReader::MeshReader(const Document& document, MaterialReader& materials)
    : document_(document), materials_(materials) {}

const MeshReader::Parts& MeshReader::add(int mesh, std::size_t jointCount) {
  const auto [known, isNew] = partsByMesh_.try_emplace({mesh, jointCount});
  if (isNew) known->second = planParts(mesh, jointCount);
  // Each part is drawn with a copy of its pose.
  const std::uint64_t poseSize =
      jointCount * sizeof(glm::mat4x3) + known->second.morphWeights.size() * sizeof(glm::vec4);
  document_.context.geometryBudget.spend(document_.model.meshes[mesh].primitives.size() * (kPartCost + poseSize));
  return known->second;
}

MeshReader::Parts MeshReader::planParts(int mesh, std::size_t jointCount) {
  const tinygltf::Mesh& source = document_.model.meshes[mesh];
  Parts parts;
  std::size_t targetCount = 0;
  for (std::size_t index = 0; index < source.primitives.size(); ++index) {
    const tinygltf::Primitive& primitive = source.primitives[index];
    targetCount = std::max(targetCount, primitive.targets.size());
    if (!drawsAnything(document_, primitive)) continue;
    document_.context.geometryBudget.spend(kMeshCost + primitive.attributes.size() * sizeof(std::string));
    const bool isSkinned = jointCount > 0 && primitive.attributes.contains("JOINTS_0");
    const MaterialReader::Entry material = materials_.add(primitive.material);
    const Plan plan{mesh, index, material.texCoordSets, isSkinned ? jointCount : 0};
    parts.parts.push_back({addPlan(plan, primitive), material.index});
    parts.isSkinned = parts.isSkinned || isSkinned;
  }
  parts.morphWeights.resize(targetCount);
  std::copy_n(source.weights.begin(), std::min(targetCount, source.weights.size()), parts.morphWeights.begin());
  return parts;
}

std::size_t MeshReader::addPlan(const Plan& plan, const tinygltf::Primitive& primitive) {
  // A file's JSON holds the targets once, but they are kept here for each size of skin.
  document_.context.geometryBudget.spend(primitive.targets.size() * sizeof(Attributes));
  const std::size_t names = primitive.targets.empty() ? 0 : findNameList(plan.mesh);
  const auto [known, isNew] =
      sharedPlans_.try_emplace({primitive.attributes, primitive.targets, names, primitive.indices, primitive.mode,
                                plan.texCoordSets, plan.jointCount},
                               plans_.size());
  if (isNew) plans_.push_back(plan);
  return known->second;
}

std::size_t MeshReader::findNameList(int mesh) {
  const auto [known, isNew] = nameListOfMesh_.try_emplace(mesh);
  if (!isNew) return known->second;
  std::vector<std::string> names;
  for (const Value& name : getMember(document_.model.meshes[mesh].extras, "targetNames").Get<Value::Array>()) {
    names.push_back(name.Get<std::string>());
  }
  return known->second = nameLists_.try_emplace(std::move(names), nameLists_.size()).first->second;
}

MeshData MeshReader::read(std::size_t mesh) const {
  const Plan& plan = plans_[mesh];
  const tinygltf::Mesh& source = document_.model.meshes[plan.mesh];
  try {
    PrimitiveReader reader(document_, source.primitives[plan.primitive], plan.texCoordSets);
    readMorphTargets(reader, source);
    if (plan.jointCount > 0) readJoints(reader, plan.jointCount);
    return std::move(reader.getMesh());
  } catch (const Error& error) {
    fail("meshes[{}].primitives[{}]: {}", plan.mesh, plan.primitive, error.what());
  }
}

}  // namespace marsh::gltf
