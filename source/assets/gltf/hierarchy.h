#pragma once

#include <marshlight/assets/model_data.h>

#include <glm/ext/quaternion_double.hpp>

namespace marsh::gltf {

struct Document;

struct Hierarchy {
  /// Names and transforms alone. There are more than the file has where a matrix shears.
  std::vector<ModelData::Node> nodes{};
  /// For each of the file's nodes, its index in `nodes`, if it is there.
  std::vector<std::optional<std::size_t>> slots{};
  /// The file's nodes that the scene shows, in order. Any others in `nodes` are there because skins need them.
  std::vector<int> shown{};
};

/// Keeps the numbers of a rotation whose length is 1 but for rounding, so that saving and loading changes nothing.
glm::quat toUnitRotation(const glm::dquat& rotation);

/// Shows the default scene, else the first, else every node. Throws `Error` unless the nodes form trees.
Hierarchy readHierarchy(const Document& document);

}  // namespace marsh::gltf
