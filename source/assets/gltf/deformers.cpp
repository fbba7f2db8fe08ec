#include "assets/gltf/deformers.h"

#include <algorithm>
#include <utility>

#include "assets/gltf/extensions.h"
#include "assets/load_context.h"
#include "core/fail.h"

namespace marsh::gltf {
namespace {

/// Offsets that are all zero would only cost memory and time.
std::vector<glm::vec3> unlessZero(std::vector<glm::vec3> offsets) {
  if (std::ranges::all_of(offsets, [](const glm::vec3& offset) { return offset == glm::vec3(0.0f); })) return {};
  return offsets;
}

/// JOINTS_n and WEIGHTS_n.
struct JointSet {
  Accessor accessor;
  std::vector<glm::uvec4> joints;
  std::vector<glm::vec4> weights;
};

struct Influence {
  std::uint32_t joint;
  double weight;
};

std::vector<JointSet> readJointSets(const PrimitiveReader& reader) {
  const std::map<std::string, int>& attributes = reader.getPrimitive().attributes;
  std::vector<JointSet> sets;
  while (const auto joints = reader.findAttribute(attributes, fmt::format("JOINTS_{}", sets.size()))) {
    auto weights = reader.findAttribute(attributes, fmt::format("WEIGHTS_{}", sets.size()));
    if (!weights) fail("it has JOINTS_{0} but no WEIGHTS_{0}", sets.size());
    sets.push_back({*joints, joints->read<glm::uvec4>(reader.getVertices()),
                    weights->normalize().read<glm::vec4>(reader.getVertices())});
  }
  return sets;
}

void keepStrongestFour(std::vector<Influence>& influences) {
  // A joint that is named twice counts with its sum.
  std::ranges::stable_sort(influences, {}, &Influence::joint);
  for (std::size_t i = 1; i < influences.size(); ++i) {
    if (influences[i].joint == influences[i - 1].joint)
      influences[i].weight += std::exchange(influences[i - 1].weight, 0.0);
  }
  std::ranges::stable_sort(influences, std::greater(), &Influence::weight);
  influences.resize(4);
}

void listInfluences(const std::vector<JointSet>& sets, std::size_t vertex, std::size_t jointCount,
                    std::vector<Influence>& influences) {
  influences.clear();
  for (const JointSet& set : sets) {
    for (int slot = 0; slot < 4; ++slot) {
      const Influence influence{set.joints[vertex][slot], set.weights[vertex][slot]};
      if (influence.weight <= 0.0) continue;
      if (influence.joint >= jointCount) {
        set.accessor.refuse(fmt::format("names joint {}, but the skin has only {}", influence.joint, jointCount));
      }
      influences.push_back(influence);
    }
  }
  if (influences.size() > 4) keepStrongestFour(influences);
  // A vertex that nobody painted follows the first joint; the sum alone would pull it to the origin.
  if (influences.empty()) influences.push_back({0, 1.0});
}

}  // namespace

void readMorphTargets(PrimitiveReader& reader, const tinygltf::Mesh& mesh) {
  MeshData& data = reader.getMesh();
  const Value& names = getMember(mesh.extras, "targetNames");
  for (const std::map<std::string, int>& attributes : reader.getPrimitive().targets) {
    const std::size_t index = data.morphTargets.size();
    MorphTarget& target = data.morphTargets.emplace_back();
    if (index < names.ArrayLen()) target.name = names.Get(static_cast<int>(index)).Get<std::string>();
    reader.getBudget().spend(sizeof target + target.name.size());
    if (const auto positions = reader.findAttribute(attributes, "POSITION")) {
      target.positions = unlessZero(positions->read<glm::vec3>(reader.getVertices()));
    }
    if (!data.normals.empty()) target.normals = unlessZero(reader.readDirections<glm::vec3>(attributes, "NORMAL"));
    if (!data.tangents.empty()) target.tangents = unlessZero(reader.readDirections<glm::vec3>(attributes, "TANGENT"));
  }
}

void readJoints(PrimitiveReader& reader, std::size_t jointCount) {
  const std::vector<JointSet> sets = readJointSets(reader);
  MeshData& mesh = reader.getMesh();
  mesh.joints.resize(mesh.positions.size(), glm::u16vec4(0));
  mesh.jointWeights.resize(mesh.positions.size(), glm::vec4(0.0f));
  std::vector<Influence> influences;
  for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
    listInfluences(sets, vertex, jointCount, influences);
    double total = 0.0;
    for (const Influence& influence : influences) total += influence.weight;
    for (int slot = 0; slot < std::ssize(influences); ++slot) {
      mesh.joints[vertex][slot] = static_cast<std::uint16_t>(influences[slot].joint);
      mesh.jointWeights[vertex][slot] = static_cast<float>(influences[slot].weight / total);
    }
  }
}

}  // namespace marsh::gltf
