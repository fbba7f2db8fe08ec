#include <algorithm>
#include <bit>
#include <cstring>
#include <glm/geometric.hpp>

#include "assets/imported/display_color.h"
#include "assets/imported/influences.h"
#include "assets/imported/program/conversion.h"
#include "core/fail.h"
#include "core/finite.h"

namespace marsh::imported {
namespace {

/// The joints of all the meshes of one node.
class SkinBuilder {
 public:
  SkinBuilder(Conversion& conversion, std::size_t node) : conversion_(conversion), node_(node) {}

  std::vector<Influences> weigh(const aiMesh& mesh) {
    std::vector<Influences> vertices(mesh.mNumVertices);
    for (const aiBone* bone : std::span(mesh.mBones, mesh.mNumBones)) {
      const std::optional<std::size_t> node = conversion_.findNode(bone->mName.C_Str());
      if (!node) {
        conversion_.warn(fmt::format("the bone \"{}\" is not among its nodes, and is left out", bone->mName.C_Str()));
        continue;
      }
      const std::size_t joint = findJoint(*node, glm::mat4x3(toMatrix(bone->mOffsetMatrix)));
      for (const aiVertexWeight& weight : std::span(bone->mWeights, bone->mNumWeights)) {
        if (weight.mVertexId >= vertices.size()) fail("a bone names a vertex that its mesh does not have");
        // In MilkShape, a vertex whose weights are all 0 follows the joint that it names.
        const bool isImplied = conversion_.format == Format::Ms3d && weight.mWeight == 0.0f;
        vertices[weight.mVertexId].add(joint, isImplied ? 1e-9f : weight.mWeight);
      }
    }
    for (Influences& vertex : vertices) {
      if (vertex.isEmpty()) vertex.add(findJoint(node_, glm::mat4x3(1.0f)), 1.0f);
    }
    return vertices;
  }

  ModelData::Skin skin;

 private:
  std::size_t findJoint(std::size_t node, const glm::mat4x3& inverseBind) {
    for (auto [known, end] = joints_.equal_range(node); known != end; ++known) {
      if (skin.inverseBindMatrices[known->second] == inverseBind) return known->second;
    }
    if (skin.joints.size() == kMaxJoints) fail("a mesh has more bones than the limit of {}", kMaxJoints);
    skin.joints.push_back(node);
    skin.inverseBindMatrices.push_back(inverseBind);
    return joints_.emplace(node, skin.joints.size() - 1)->second;
  }

  Conversion& conversion_;
  std::size_t node_;
  std::multimap<std::size_t, std::size_t> joints_;
};

/// One of the arrays that tell vertices apart.
struct Attribute {
  const char* data = nullptr;
  std::size_t size = 0;
};

std::vector<Attribute> listAttributes(const aiMesh& mesh, const std::vector<Influences>& influences) {
  std::vector<Attribute> attributes;
  const auto add = [&](const auto*... arrays) {
    ((arrays != nullptr ? attributes.push_back({reinterpret_cast<const char*>(arrays), sizeof *arrays}) : void()), ...);
  };
  add(mesh.mVertices, mesh.mNormals, mesh.mTextureCoords[0], mesh.mTextureCoords[1], mesh.mColors[0]);
  if (!influences.empty()) add(influences.data());
  for (const aiAnimMesh* target : std::span(mesh.mAnimMeshes, mesh.mNumAnimMeshes)) {
    if (target->mNumVertices != mesh.mNumVertices) fail("a morph target does not match its mesh");
    add(target->mVertices, target->mNormals);
  }
  return attributes;
}

/// assimp gives each corner its own vertex. This makes `indices` count the different ones, and returns those.
/// assimp's own step for it overlooks weights and morph targets.
std::vector<std::uint32_t> weld(std::vector<std::uint32_t>& indices, const std::vector<Attribute>& attributes) {
  constexpr std::uint32_t kFree = ~0U;
  const auto hash = [&](std::size_t vertex) {
    std::uint64_t sum = 0;
    for (const auto& [data, size] : attributes) {
      for (std::size_t offset = 0; offset < size; offset += 4) {
        std::uint32_t word = 0;
        std::memcpy(&word, data + vertex * size + offset, 4);
        sum = (std::rotl(sum, 23) ^ word) * 0x9e3779b97f4a7c15U;
      }
    }
    return sum >> 32;
  };
  const auto areEqual = [&](std::size_t a, std::size_t b) {
    return std::ranges::all_of(attributes, [&](const Attribute& array) {
      return std::memcmp(array.data + a * array.size, array.data + b * array.size, array.size) == 0;
    });
  };
  std::vector<std::uint32_t> kept;
  std::vector<std::uint32_t> table(std::bit_ceil(indices.size() * 3 / 2 + 1), kFree);
  const std::size_t mask = table.size() - 1;
  for (std::uint32_t& index : indices) {
    std::size_t slot = hash(index) & mask;
    while (table[slot] != kFree && !areEqual(kept[table[slot]], index)) slot = (slot + 1) & mask;
    if (table[slot] == kFree) {
      table[slot] = static_cast<std::uint32_t>(kept.size());
      kept.push_back(index);
    }
    index = table[slot];
  }
  return kept;
}

glm::vec3 toDirection(const glm::vec3& vector, const glm::vec3& fallback) {
  const glm::vec3 direction = glm::normalize(glm::dvec3(vector));
  return isFinite(direction) ? direction : fallback;
}

/// Where the file's normal is zero or not finite, a vertex takes that of a triangle.
void mendNormals(MeshData& mesh) {
  for (std::size_t first = 0; first < mesh.indices.size(); first += 3) {
    const auto corner = [&](int step) { return mesh.positions[mesh.indices[first + step]]; };
    for (const std::uint32_t index : std::span(mesh.indices).subspan(first, 3)) {
      if (mesh.normals[index] != glm::vec3(0.0f)) continue;
      mesh.normals[index] = toDirection(glm::cross(corner(1) - corner(0), corner(2) - corner(0)), {0.0f, 1.0f, 0.0f});
    }
  }
}

/// Empty if `values` is null.
template <class Value, class Convert>
auto gather(const Value* values, const std::vector<std::uint32_t>& kept, Convert convert) {
  std::vector<decltype(convert(*values))> result(values != nullptr ? kept.size() : 0);
  for (std::size_t i = 0; i < result.size(); ++i) result[i] = convert(values[kept[i]]);
  return result;
}

std::vector<glm::vec3> gatherNormals(const aiVector3D* normals, const std::vector<std::uint32_t>& kept) {
  return gather(normals, kept, [](const aiVector3D& normal) { return toDirection(toVector(normal), glm::vec3(0.0f)); });
}

/// Offsets that are all zero would only cost memory and time.
std::vector<glm::vec3> toOffsets(std::vector<glm::vec3> values, const std::vector<glm::vec3>& base) {
  if (values.size() != base.size() || values == base) return {};
  for (std::size_t i = 0; i < values.size(); ++i) values[i] -= base[i];
  return values;
}

MorphTarget convertTarget(const aiAnimMesh& target, bool isRelative, const MeshData& mesh,
                          const std::vector<std::uint32_t>& kept) {
  std::vector<glm::vec3> positions = gather(target.mVertices, kept, toVector);
  if (isRelative) return {toString(target.mName), std::move(positions)};
  return {toString(target.mName), toOffsets(std::move(positions), mesh.positions),
          toOffsets(gatherNormals(target.mNormals, kept), mesh.normals)};
}

/// Has no indices if the source has no primitives of this kind.
MeshData convertMesh(const aiMesh& source, Topology topology, const std::vector<Influences>& influences) {
  MeshData mesh{.topology = topology};
  for (const aiFace& face : std::span(source.mFaces, source.mNumFaces)) {
    if (face.mNumIndices != static_cast<unsigned>(topology) + 1) continue;
    mesh.indices.insert(mesh.indices.end(), face.mIndices, face.mIndices + face.mNumIndices);
  }
  if (mesh.indices.empty()) return mesh;
  if (std::ranges::max(mesh.indices) >= source.mNumVertices) fail("a face names a vertex that its mesh does not have");
  const std::vector<std::uint32_t> kept = weld(mesh.indices, listAttributes(source, influences));

  const auto fromTop = [](const aiVector3D& point) {
    return isFinite(glm::vec2(point.x, point.y)) ? glm::vec2(point.x, 1.0f - point.y) : glm::vec2(0.0f);
  };
  mesh.positions = gather(source.mVertices, kept, toVector);
  mesh.texCoords = gather(source.mTextureCoords[0], kept, fromTop);
  mesh.secondTexCoords = gather(source.mTextureCoords[1], kept, fromTop);
  mesh.colors = gather(source.mColors[0], kept, [](const aiColor4D& c) { return fromDisplay({c.r, c.g, c.b, c.a}); });
  if (topology == Topology::Triangles && source.mNormals != nullptr) {
    mesh.normals = gatherNormals(source.mNormals, kept);
    mendNormals(mesh);
  }
  if (!influences.empty()) {
    mesh.joints = gather(influences.data(), kept, [](const Influences& vertex) { return vertex.joints; });
    mesh.jointWeights = gather(influences.data(), kept, [](const Influences& vertex) { return vertex.getShares(); });
  }
  for (const aiAnimMesh* target : std::span(source.mAnimMeshes, source.mNumAnimMeshes)) {
    mesh.morphTargets.push_back(convertTarget(*target, source.mMethod == aiMorphingMethod_MORPH_RELATIVE, mesh, kept));
  }
  return mesh;
}

std::vector<ModelData::Part> addParts(Conversion& conversion, const aiMesh& source,
                                      const std::vector<Influences>& influences) {
  std::vector<MeshData>& meshes = conversion.answer.model.meshes;
  std::vector<ModelData::Part> parts;
  for (const Topology topology : {Topology::Triangles, Topology::Lines, Topology::Points}) {
    MeshData mesh = convertMesh(source, topology, influences);
    if (mesh.indices.empty()) continue;
    const auto material = conversion.materials.try_emplace(source.mMaterialIndex, conversion.materials.size()).first;
    parts.push_back({meshes.size(), material->second});
    meshes.push_back(std::move(mesh));
  }
  return parts;
}

}  // namespace

void attachMeshes(Conversion& conversion, const aiNode& source, std::size_t node) {
  ModelData& model = conversion.answer.model;
  ModelData::Node& target = model.nodes[node];
  SkinBuilder builder(conversion, node);
  for (const unsigned index : std::span(source.mMeshes, source.mNumMeshes)) {
    if (index >= conversion.scene.mNumMeshes) fail("a node names a mesh that there is not");
    const aiMesh& mesh = *conversion.scene.mMeshes[index];
    if (!mesh.HasBones() && !conversion.rigidParts.contains(index)) {
      conversion.rigidParts[index] = addParts(conversion, mesh, {});
    }
    const std::vector<ModelData::Part> parts =
        mesh.HasBones() ? addParts(conversion, mesh, builder.weigh(mesh)) : conversion.rigidParts[index];
    target.parts.insert(target.parts.end(), parts.begin(), parts.end());
    for (std::size_t i = target.morphWeights.size(); i < mesh.mNumAnimMeshes; ++i) {
      // assimp writes 1 for a target that is off.
      const float weight = mesh.mAnimMeshes[i]->mWeight;
      target.morphWeights.push_back(weight == 1.0f ? 0.0f : weight);
    }
  }
  if (builder.skin.joints.empty()) return;
  target.skin = model.skins.size();
  model.skins.push_back(std::move(builder.skin));
}

}  // namespace marsh::imported
