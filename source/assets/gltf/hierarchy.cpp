#include "assets/gltf/hierarchy.h"

#include <algorithm>
#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "assets/decompose.h"
#include "assets/finite.h"
#include "assets/gltf/document.h"
#include "core/fail.h"

namespace marsh::gltf {
namespace {

struct LocalTransform {
  glm::vec3 position{0.0f};
  Decomposition linear{};

  [[nodiscard]] glm::mat4 toMatrix() const {
    glm::mat3 axes = glm::mat3_cast(linear.rotation);
    for (int axis = 0; axis < 3; ++axis) axes[axis] *= linear.scale[axis];
    glm::mat4 matrix(linear.innerRotation ? axes * glm::mat3_cast(*linear.innerRotation) : axes);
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
    transform.linear.rotation = glm::normalize(glm::dquat(xyzw[3], xyzw[0], xyzw[1], xyzw[2]));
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

void addNode(Hierarchy& hierarchy, const tinygltf::Node& source, int index, const LocalTransform& transform,
             std::optional<std::size_t> parent) {
  ModelData::Node node{.parent = parent,
                       .position = transform.position,
                       .rotation = transform.linear.rotation,
                       .scale = transform.linear.scale};
  // No one node can shear, but a turned child of a stretched parent does.
  if (transform.linear.innerRotation) {
    hierarchy.nodes.push_back(node);
    hierarchy.sources.push_back(-1);
    node = {.parent = hierarchy.nodes.size() - 1, .rotation = *transform.linear.innerRotation};
  }
  node.name = source.name;
  if (source.camera >= 0) node.camera = source.camera;
  hierarchy.nodes.push_back(std::move(node));
  hierarchy.sources.push_back(index);
}

}  // namespace

Hierarchy readHierarchy(const Document& document) {
  const std::vector<tinygltf::Node>& nodes = document.model.nodes;
  const std::vector<int> parents = findParents(nodes);
  std::vector<int> roots;
  for (int node = 0; node < std::ssize(nodes); ++node) {
    if (parents[node] < 0) roots.push_back(node);
  }
  const std::vector<int> everyNode = listDepthFirst(nodes, roots);
  if (everyNode.size() < nodes.size()) fail("its nodes form a cycle: one is its own ancestor");

  Hierarchy hierarchy{.world = std::vector<glm::mat4>(nodes.size())};
  std::vector<LocalTransform> locals(nodes.size());
  for (const int node : everyNode) {
    locals[node] = readTransform(nodes[node], node);
    glm::mat4& world = hierarchy.world[node];
    world = parents[node] < 0 ? locals[node].toMatrix() : hierarchy.world[parents[node]] * locals[node].toMatrix();
    if (!areFinite(std::span(&world, 1))) fail("the transform of nodes[{}] is not finite", node);
  }

  std::vector<std::size_t> slots(nodes.size());
  for (const int node : listDepthFirst(nodes, chooseRoots(document.model, parents, std::move(roots)))) {
    addNode(hierarchy, nodes[node], node, locals[node],
            parents[node] < 0 ? std::nullopt : std::optional(slots[parents[node]]));
    slots[node] = hierarchy.nodes.size() - 1;
  }
  return hierarchy;
}

}  // namespace marsh::gltf
