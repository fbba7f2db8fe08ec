#pragma once

#include <marshlight/assets/model_data.h>

namespace marsh::gltf {

struct Document;

struct Hierarchy {
  /// The nodes to show, without parts. There are more than the file has where a matrix shears.
  std::vector<ModelData::Node> nodes{};
  /// For each of `nodes`, its index in the file, or -1.
  std::vector<int> sources{};
  /// For each of the file's nodes, shown or not, its transform in the model's space.
  std::vector<glm::mat4> world{};
};

/// Shows the default scene, else the first, else every node. Throws `Error` unless the nodes form trees.
Hierarchy readHierarchy(const Document& document);

}  // namespace marsh::gltf
