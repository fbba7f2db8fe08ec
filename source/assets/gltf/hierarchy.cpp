#include "assets/gltf/hierarchy.h"

#include <algorithm>
#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "assets/decompose.h"
#include "assets/finite.h"
#include "assets/gltf/document.h"
#include "assets/gltf/extensions.h"
#include "core/fail.h"

namespace marsh::gltf {
namespace {

struct LocalTransform {
  glm::vec3 position{0.0f};
  Decomposition linear{};

  [[nodiscard]] glm::mat4 toMatrix() const {
    glm::mat4 matrix(linear.toMatrix());
    matrix[3] = glm::vec4(position, 1.0f);
    return matrix;
  }
};

LocalTransform readTransform(const tinygltf::Node& node, int index) {
  if (!node.matrix.empty()) {
    const glm::dmat4 matrix = glm::make_mat4(node.matrix.data());
    if (std::abs(matrix[0].w) + std::abs(matrix[1].w) + std::abs(matrix[2].w) > 1e-4) {
      fail("nodes[{}].matrix is a projection, or is stored by rows and not by columns", index);
    }
    return {glm::vec3(matrix[3]), decompose(glm::dmat3(matrix))};
  }
  LocalTransform transform;
  if (!node.translation.empty()) transform.position = glm::make_vec3(node.translation.data());
  if (!node.scale.empty()) transform.linear.scale = glm::make_vec3(node.scale.data());
  if (const auto& xyzw = node.rotation; !xyzw.empty()) {
    transform.linear.rotation = toUnitRotation({xyzw[3], xyzw[0], xyzw[1], xyzw[2]});
  }
  return transform;
}

/// -1 for a root.
std::vector<int> findParents(const std::vector<tinygltf::Node>& nodes) {
  std::vector<int> parents(nodes.size(), -1);
  for (int node = 0; node < std::ssize(nodes); ++node) {
    for (const int child : nodes[node].children) {
      if (parents[child] >= 0) fail("nodes[{}] has two parents, nodes[{}] and nodes[{}]", child, parents[child], node);
      parents[child] = node;
    }
  }
  return parents;
}

/// The nodes of the trees under `roots`, depth first, so that a parent comes before its children.
std::vector<int> listDepthFirst(const std::vector<tinygltf::Node>& nodes, const std::vector<int>& roots) {
  std::vector<int> order;
  std::vector<int> pending(roots.rbegin(), roots.rend());
  while (!pending.empty()) {
    const std::vector<int>& children = nodes[order.emplace_back(pending.back())].children;
    pending.pop_back();
    pending.insert(pending.end(), children.rbegin(), children.rend());
  }
  return order;
}

std::vector<int> chooseRoots(const tinygltf::Model& model, const std::vector<int>& parents, std::vector<int> allRoots) {
  if (model.scenes.empty()) return allRoots;
  const int scene = std::max(model.defaultScene, 0);
  std::vector<bool> isListed(parents.size());
  for (const int root : model.scenes[scene].nodes) {
    if (parents[root] >= 0) fail("nodes[{}] has two parents, scenes[{}] and nodes[{}]", root, scene, parents[root]);
    if (isListed[root]) fail("scenes[{}] lists nodes[{}] twice", scene, root);
    isListed[root] = true;
  }
  return model.scenes[scene].nodes;
}

/// Marks the joints that the shown nodes use, and their ancestors.
std::vector<bool> findBones(const tinygltf::Model& model, const std::vector<int>& shown,
                            const std::vector<int>& parents) {
  std::vector<bool> isBone(parents.size());
  std::vector<bool> isSkinSeen(model.skins.size());
  for (const int node : shown) {
    const int skin = model.nodes[node].skin;
    if (skin < 0 || isSkinSeen[skin]) continue;
    isSkinSeen[skin] = true;
    for (const int joint : model.skins[skin].joints) {
      for (int bone = joint; bone >= 0 && !isBone[bone]; bone = parents[bone]) isBone[bone] = true;
    }
  }
  return isBone;
}

void addNode(Hierarchy& hierarchy, const tinygltf::Node& source, int index, const LocalTransform& transform,
             int parent) {
  ModelData::Node node{.parent = parent < 0 ? std::nullopt : hierarchy.slots[parent],
                       .position = transform.position,
                       .rotation = transform.linear.rotation,
                       .scale = transform.linear.scale};
  // No one node can shear, but a turned child of a stretched parent does.
  if (transform.linear.innerRotation) {
    hierarchy.nodes.push_back(node);
    node = {.parent = hierarchy.nodes.size() - 1, .rotation = *transform.linear.innerRotation};
  }
  node.name = source.name;
  const Value& visible = getMember(getExtension(source.extensions, "KHR_node_visibility"), "visible");
  node.isVisible = !visible.IsBool() || visible.Get<bool>();
  hierarchy.slots[index] = hierarchy.nodes.size();
  hierarchy.nodes.push_back(std::move(node));
}

}  // namespace

glm::quat toUnitRotation(const glm::dquat& rotation) {
  return std::abs(glm::dot(rotation, rotation) - 1.0) < 1e-6 ? rotation : glm::normalize(rotation);
}

Hierarchy readHierarchy(const Document& document) {
  const std::vector<tinygltf::Node>& nodes = document.model.nodes;
  const std::vector<int> parents = findParents(nodes);
  std::vector<int> roots;
  for (int node = 0; node < std::ssize(nodes); ++node) {
    if (parents[node] < 0) roots.push_back(node);
  }
  const std::vector<int> everyNode = listDepthFirst(nodes, roots);
  if (everyNode.size() < nodes.size()) fail("its nodes form a cycle: one is its own ancestor");

  std::vector<glm::mat4> worlds(nodes.size());
  std::vector<LocalTransform> locals(nodes.size());
  for (const int node : everyNode) {
    locals[node] = readTransform(nodes[node], node);
    glm::mat4& world = worlds[node];
    world = parents[node] < 0 ? locals[node].toMatrix() : worlds[parents[node]] * locals[node].toMatrix();
    if (!areFinite(std::span(&world, 1))) fail("the transform of nodes[{}] is not finite", node);
  }

  Hierarchy hierarchy{.shown = listDepthFirst(nodes, chooseRoots(document.model, parents, std::move(roots)))};
  hierarchy.slots.resize(nodes.size());
  for (const int node : hierarchy.shown) addNode(hierarchy, nodes[node], node, locals[node], parents[node]);
  // The specification wants joints in the scene of their mesh, but exporters leave them out of it.
  const std::vector<bool> isBone = findBones(document.model, hierarchy.shown, parents);
  for (const int node : everyNode) {
    if (isBone[node] && !hierarchy.slots[node]) addNode(hierarchy, nodes[node], node, locals[node], parents[node]);
  }
  return hierarchy;
}

}  // namespace marsh::gltf
