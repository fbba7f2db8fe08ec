#pragma once

#include <marshlight/scene/drawable_node.h>

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

namespace marsh {

class InstanceBoxes;

/// The transform that scales, then turns and then moves, as a node does. The quaternion may have any length but 0.
[[nodiscard]] glm::mat4x3 makeTransform(const glm::vec3& position, const glm::quat& rotation = {1.0f, 0.0f, 0.0f, 0.0f},
                                        const glm::vec3& scale = glm::vec3(1.0f));

/// Draws one mesh many times. Each instance has a transform, relative to the node, and a colour in linear light, which
/// multiplies the base colour. Any of them may change in every frame. Instances are culled one by one, which is
/// quickest where neighbours in the list are neighbours in space.
///
/// A call with an index out of range or a number that is not finite throws `Error`, and changes nothing.
class InstancedMeshNode : public DrawableNode {
 public:
  /// It starts with no instances. Without a material, the mesh is plain white. Throws `Error` if `mesh` is null.
  static Ref<InstancedMeshNode> create(Ref<Mesh> mesh, Ref<Material> material = {});
  ~InstancedMeshNode() override;

  [[nodiscard]] const Ref<Mesh>& getMesh() const { return mesh_; }
  /// Throws `Error` if `mesh` is null.
  void setMesh(Ref<Mesh> mesh);
  /// Never null.
  [[nodiscard]] const Ref<Material>& getMaterial() const { return material_; }
  void setMaterial(Ref<Material> material);

  /// Replaces all instances with copies of these. There is one colour for each transform, or none.
  void setInstances(std::span<const glm::mat4x3> transforms, std::span<const glm::vec4> colors = {});
  /// Returns its index.
  std::size_t addInstance(const glm::mat4x3& transform, const glm::vec4& color = glm::vec4(1.0f));
  /// The last instance takes its index.
  void removeInstance(std::size_t index);
  void setInstanceTransform(std::size_t index, const glm::mat4x3& transform);
  void setInstanceColor(std::size_t index, const glm::vec4& color);

  [[nodiscard]] std::size_t getInstanceCount() const { return transforms_.size(); }
  [[nodiscard]] std::span<const glm::mat4x3> getInstanceTransforms() const { return transforms_; }
  /// Empty until an instance is given a colour.
  [[nodiscard]] std::span<const glm::vec4> getInstanceColors() const { return colors_; }

  [[nodiscard]] Box getLocalBounds() const override;
  void visitMeshes(const MeshVisitor& visit) const override;

 protected:
  InstancedMeshNode(Ref<Mesh> mesh, Ref<Material> material);

  void draw(DrawContext& context) override;

 private:
  void checkIndex(const char* call, std::size_t index) const;

  Ref<Mesh> mesh_;
  Ref<Material> material_;
  std::vector<glm::mat4x3> transforms_;
  std::vector<glm::vec4> colors_;
  std::unique_ptr<InstanceBoxes> boxes_;
  /// Kept so that `draw` need not allocate.
  std::vector<Light> shadowLights_;
};

}  // namespace marsh
