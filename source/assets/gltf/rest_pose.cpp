#include "assets/gltf/rest_pose.h"

#include <algorithm>
#include <glm/geometric.hpp>
#include <numeric>

#include "assets/finite.h"
#include "assets/gltf/document.h"
#include "core/fail.h"

namespace marsh::gltf {
namespace {

/// Zero where `direction` has no length that a float can hold.
glm::vec3 toUnit(const glm::vec3& direction) {
  const double length = glm::length(glm::dvec3(direction));
  return length > 0.0 && std::isfinite(length) ? glm::vec3(glm::dvec3(direction) / length) : glm::vec3(0.0f);
}

void finishPose(MeshData& mesh) {
  if (!areFinite(mesh.positions)) fail("its rest pose has a position that is not finite");
  for (glm::vec3& normal : mesh.normals) normal = toUnit(normal);
  for (glm::vec4& tangent : mesh.tangents) tangent = {toUnit(tangent), tangent.w};
}

template <class T>
void addOffsets(const PrimitiveReader& reader, const std::map<std::string, int>& target, const std::string& name,
                float weight, std::vector<T>& values) {
  const auto accessor = reader.findAttribute(target, name);
  if (!accessor || values.empty()) return;
  const auto offsets = accessor->read<glm::vec3>(reader.getVertices());
  for (std::size_t i = 0; i < values.size(); ++i) {
    for (int axis = 0; axis < 3; ++axis) values[i][axis] += weight * offsets[i][axis];
  }
}

/// For each vertex, the weighted mean of its joints' transforms.
std::vector<glm::mat4x3> blendJoints(const PrimitiveReader& reader, std::span<const glm::mat4x3> joints) {
  const Selection& vertices = reader.getVertices();
  std::vector<glm::mat4x3> blends(vertices.count, glm::mat4x3(0.0f));
  std::vector<float> totals(vertices.count);
  for (int set = 0;; ++set) {
    const auto jointAccessor = reader.findAttribute(reader.getPrimitive().attributes, fmt::format("JOINTS_{}", set));
    auto weightAccessor = reader.findAttribute(reader.getPrimitive().attributes, fmt::format("WEIGHTS_{}", set));
    if (!jointAccessor) break;
    if (!weightAccessor) fail("it has JOINTS_{0} but no WEIGHTS_{0}", set);
    const auto indices = jointAccessor->read<glm::uvec4>(vertices);
    const auto weights = weightAccessor->normalize().read<glm::vec4>(vertices);
    for (std::size_t vertex = 0; vertex < vertices.count; ++vertex) {
      for (int slot = 0; slot < 4; ++slot) {
        const std::uint32_t joint = indices[vertex][slot];
        const float weight = weights[vertex][slot];
        if (weight <= 0.0f) continue;
        if (joint >= joints.size()) {
          jointAccessor->refuse(fmt::format("names joint {}, but the skin has only {}", joint, joints.size()));
        }
        blends[vertex] += joints[joint] * weight;
        totals[vertex] += weight;
      }
    }
  }
  // A vertex that nobody painted follows the first joint; the sum alone would pull it to the origin.
  for (std::size_t i = 0; i < blends.size(); ++i) blends[i] = totals[i] > 0.0f ? blends[i] / totals[i] : joints.front();
  return blends;
}

void reverseWinding(MeshData& mesh) {
  if (mesh.topology != Topology::Triangles) return;
  if (mesh.indices.empty()) {
    mesh.indices.resize(mesh.positions.size());
    std::iota(mesh.indices.begin(), mesh.indices.end(), 0U);
  }
  for (std::size_t i = 0; i < mesh.indices.size(); i += 3) std::swap(mesh.indices[i + 1], mesh.indices[i + 2]);
}

}  // namespace

std::vector<glm::mat4x3> findJointTransforms(const Document& document, int skin, std::span<const glm::mat4> world) {
  const tinygltf::Skin& source = document.model.skins[skin];
  const std::size_t count = source.joints.size();
  std::vector<glm::mat4> inverseBinds(count, glm::mat4(1.0f));
  if (source.inverseBindMatrices >= 0) {
    const Accessor accessor(document, source.inverseBindMatrices, "inverseBindMatrices");
    if (accessor.getCount() < count) accessor.refuse(fmt::format("has fewer elements than the {} joints", count));
    inverseBinds = accessor.read<glm::mat4>({.count = count});
  }
  std::vector<glm::mat4x3> transforms(count);
  for (std::size_t i = 0; i < count; ++i) transforms[i] = glm::mat4x3(world[source.joints[i]] * inverseBinds[i]);
  return transforms;
}

void applyMorphTargets(PrimitiveReader& reader, std::span<const double> weights) {
  MeshData& mesh = reader.getMesh();
  const auto& targets = reader.getPrimitive().targets;
  for (std::size_t i = 0; i < std::min(targets.size(), weights.size()); ++i) {
    const auto weight = static_cast<float>(weights[i]);
    if (weight == 0.0f) continue;
    addOffsets(reader, targets[i], "POSITION", weight, mesh.positions);
    addOffsets(reader, targets[i], "NORMAL", weight, mesh.normals);
    addOffsets(reader, targets[i], "TANGENT", weight, mesh.tangents);
  }
  finishPose(mesh);
}

void applySkin(PrimitiveReader& reader, std::span<const glm::mat4x3> joints) {
  MeshData& mesh = reader.getMesh();
  const std::vector<glm::mat4x3> blends = blendJoints(reader, joints);
  std::size_t mirrored = 0;
  for (std::size_t i = 0; i < blends.size(); ++i) {
    const glm::mat3 axes(blends[i]);
    const glm::mat3 cofactors(glm::cross(axes[1], axes[2]), glm::cross(axes[2], axes[0]), glm::cross(axes[0], axes[1]));
    const bool isMirrored = glm::dot(axes[0], cofactors[0]) < 0.0f;
    const float side = isMirrored ? -1.0f : 1.0f;
    if (isMirrored) ++mirrored;
    mesh.positions[i] = axes * mesh.positions[i] + blends[i][3];
    if (!mesh.normals.empty()) mesh.normals[i] = cofactors * mesh.normals[i] * side;
    if (!mesh.tangents.empty()) mesh.tangents[i] = {axes * glm::vec3(mesh.tangents[i]), mesh.tangents[i].w * side};
  }
  if (2 * mirrored > blends.size()) reverseWinding(mesh);
  finishPose(mesh);
}

}  // namespace marsh::gltf
