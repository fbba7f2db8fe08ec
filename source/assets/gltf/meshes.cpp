#include "assets/gltf/meshes.h"

#include <algorithm>

#include "assets/gltf/document.h"
#include "assets/gltf/rest_pose.h"
#include "core/fail.h"

namespace marsh::gltf {
namespace {

/// Roughly what a scene spends on each part that it shows, and on each mesh beside its vertices.
constexpr std::uint64_t kPartCost = 128;
constexpr std::uint64_t kMeshCost = 512;

}  // namespace

MeshReader::MeshReader(const Document& document, MaterialReader& materials, std::span<const glm::mat4> world)
    : document_(document), materials_(materials), world_(world) {}

const MeshReader::Parts& MeshReader::add(int mesh, int skin, const std::vector<double>& nodeWeights) {
  const tinygltf::Mesh& source = document_.model.meshes[mesh];
  document_.context.geometryBudget.spend(source.primitives.size() * kPartCost);
  const auto [known, isNew] = partsByPose_.try_emplace({mesh, skin, nodeWeights});
  if (isNew) known->second = planParts(mesh, skin, nodeWeights.empty() ? source.weights : nodeWeights);
  return known->second;
}

MeshReader::Parts MeshReader::planParts(int mesh, int skin, std::span<const double> weights) {
  Budget& budget = document_.context.geometryBudget;
  budget.spend(weights.size_bytes());
  if (std::ranges::all_of(weights, [](double weight) { return weight == 0.0; })) weights = {};

  Parts parts;
  const std::vector<tinygltf::Primitive>& primitives = document_.model.meshes[mesh].primitives;
  for (std::size_t index = 0; index < primitives.size(); ++index) {
    const tinygltf::Primitive& primitive = primitives[index];
    if (!drawsAnything(document_, primitive)) continue;
    budget.spend(kMeshCost + (primitive.attributes.size() + primitive.targets.size()) * sizeof(std::string));
    const bool isSkinned = skin >= 0 && primitive.attributes.contains("JOINTS_0");
    if (isSkinned && !jointsBySkin_.contains(skin)) jointsBySkin_[skin] = findJointTransforms(document_, skin, world_);
    const MaterialReader::Entry material = materials_.add(primitive.material);
    const Plan plan{mesh, index, material.texCoordSets, isSkinned ? skin : -1, weights};
    (isSkinned ? parts.skinned : parts.rigid).push_back({addPlan(plan, primitive), material.index});
  }
  return parts;
}

std::size_t MeshReader::addPlan(const Plan& plan, const tinygltf::Primitive& primitive) {
  if (plan.skin < 0 && plan.weights.empty()) {
    const auto [known, isNew] = unposedPlans_.try_emplace(
        {primitive.attributes, primitive.indices, primitive.mode, plan.texCoordSets}, plans_.size());
    if (!isNew) return known->second;
  }
  plans_.push_back(plan);
  return plans_.size() - 1;
}

MeshData MeshReader::read(std::size_t mesh) const {
  const Plan& plan = plans_[mesh];
  try {
    PrimitiveReader reader(document_, document_.model.meshes[plan.mesh].primitives[plan.primitive], plan.texCoordSets);
    if (!plan.weights.empty()) applyMorphTargets(reader, plan.weights);
    if (plan.skin >= 0) {
      document_.context.geometryBudget.spend(reader.getVertices().count * sizeof(glm::mat4x3));
      applySkin(reader, jointsBySkin_.at(plan.skin));
    }
    return std::move(reader.getMesh());
  } catch (const Error& error) {
    fail("meshes[{}].primitives[{}]: {}", plan.mesh, plan.primitive, error.what());
  }
}

}  // namespace marsh::gltf
