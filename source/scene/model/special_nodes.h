#pragma once

#include <marshlight/assets/special_node.h>
#include <marshlight/scene/node.h>

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace marsh {

class ParticleSystemNode;

/// Makes the special nodes of one instance of a model.
class SpecialNodeMaker {
 public:
  SpecialNodeMaker(const std::vector<Ref<Mesh>>& meshes, const std::vector<Ref<Material>>& materials)
      : meshes_(meshes), materials_(materials) {}

  /// Throws `Error` if an index or an option is out of range.
  [[nodiscard]] Ref<Node> make(const SpecialNode& special);
  /// Runs the particle systems up to their times. Call it once they are in their places.
  void startParticles();

 private:
  [[nodiscard]] Ref<Material> findMaterial(std::optional<std::size_t> index) const;
  [[nodiscard]] Ref<Node> makeKind(const SpecialNode::Billboard& billboard) const;
  [[nodiscard]] Ref<Node> makeKind(const SpecialNode::Terrain& terrain) const;
  [[nodiscard]] static Ref<Node> makeKind(const SpecialNode::Water& water);
  [[nodiscard]] Ref<Node> makeKind(const SpecialNode::ParticleSystem& particles);

  const std::vector<Ref<Mesh>>& meshes_;
  const std::vector<Ref<Material>>& materials_;
  std::vector<std::pair<ParticleSystemNode*, const SpecialNode::ParticleSystem*>> systems_;
};

/// How `describeSpecialNode` refers to what is outside the node.
struct SpecialNodeLinks {
  std::function<std::size_t(const Material&)> indexMaterial;
  /// For particles that are born on a mesh.
  std::function<std::size_t(const Mesh&)> indexMesh;
  /// Told of each shape or affector that is left out, because it is the user's own code.
  std::function<void(std::string)> warn;
};

/// What makes `node` again, if it is a billboard, terrain, water or particle system.
std::optional<SpecialNode> describeSpecialNode(const Node& node, const SpecialNodeLinks& links);

}  // namespace marsh
