#pragma once

#include <tuple>

#include "assets/gltf/materials.h"

namespace marsh::gltf {

/// Collects the meshes that nodes show, to be read later. Primitives that come out the same share one mesh.
class MeshReader {
 public:
  /// `world` is `Hierarchy::world`.
  MeshReader(const Document& document, MaterialReader& materials, std::span<const glm::mat4> world);

  struct Parts {
    /// In the space of the node.
    std::vector<ModelData::Part> rigid{};
    /// In the space of the model.
    std::vector<ModelData::Part> skinned{};
  };

  /// The parts of a mesh with a skin (or -1) and a node's morph weights (or none, for the mesh's own).
  const Parts& add(int mesh, int skin, const std::vector<double>& nodeWeights);

  [[nodiscard]] std::size_t getMeshCount() const { return plans_.size(); }
  /// Any thread may call it, once all have been added.
  [[nodiscard]] MeshData read(std::size_t mesh) const;

 private:
  struct Plan {
    int mesh = 0;
    std::size_t primitive = 0;
    TexCoordSets texCoordSets{};
    int skin = -1;
    /// Empty if they are all zero.
    std::span<const double> weights{};
  };

  Parts planParts(int mesh, int skin, std::span<const double> weights);
  std::size_t addPlan(const Plan& plan, const tinygltf::Primitive& primitive);

  const Document& document_;
  MaterialReader& materials_;
  std::span<const glm::mat4> world_;
  std::vector<Plan> plans_;
  std::map<std::tuple<int, int, std::vector<double>>, Parts> partsByPose_;
  /// By attributes, indices and mode.
  std::map<std::tuple<std::map<std::string, int>, int, int, TexCoordSets>, std::size_t> unposedPlans_;
  std::map<int, std::vector<glm::mat4x3>> jointsBySkin_;
};

}  // namespace marsh::gltf
