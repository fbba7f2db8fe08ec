#pragma once

#include <tuple>

#include "assets/gltf/materials.h"

namespace marsh::gltf {

/// Collects the meshes that nodes show, to be read later. Primitives that come out the same share one mesh.
class MeshReader {
 public:
  MeshReader(const Document& document, MaterialReader& materials);

  struct Parts {
    std::vector<ModelData::Part> parts{};
    /// Some part has joints.
    bool isSkinned = false;
    /// One for each morph target.
    std::vector<float> morphWeights{};
  };

  /// The parts of a mesh for a skin of `jointCount` joints, or with 0 for no skin.
  const Parts& add(int mesh, std::size_t jointCount);

  [[nodiscard]] std::size_t getMeshCount() const { return plans_.size(); }
  /// Any thread may call it, once all have been added.
  [[nodiscard]] MeshData read(std::size_t mesh) const;

 private:
  struct Plan {
    int mesh = 0;
    std::size_t primitive = 0;
    TexCoordSets texCoordSets{};
    std::size_t jointCount = 0;
  };

  using Attributes = std::map<std::string, int>;
  /// Attributes, morph targets, their names, indices, mode, and what the plan adds.
  using PlanKey = std::tuple<Attributes, std::vector<Attributes>, std::size_t, int, int, TexCoordSets, std::size_t>;

  std::size_t findNameList(int mesh);
  Parts planParts(int mesh, std::size_t jointCount);
  std::size_t addPlan(const Plan& plan, const tinygltf::Primitive& primitive);

  const Document& document_;
  MaterialReader& materials_;
  std::vector<Plan> plans_;
  std::map<std::pair<int, std::size_t>, Parts> partsByMesh_;
  /// Each list of the names of morph targets has a number, which the meshes with that list share.
  std::map<std::vector<std::string>, std::size_t> nameLists_;
  std::map<int, std::size_t> nameListOfMesh_;
  std::map<PlanKey, std::size_t> sharedPlans_;
};

}  // namespace marsh::gltf
