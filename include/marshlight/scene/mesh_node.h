#pragma once

#include <marshlight/scene/node.h>
#include <marshlight/video/material.h>
#include <marshlight/video/mesh.h>

namespace marsh {

/// Draws a mesh with a material. Nodes that share both are drawn together, as instances.
class MeshNode : public Node {
 public:
  /// Without a material, the mesh is plain white. Throws `Error` if `mesh` is null.
  static Ref<MeshNode> create(Ref<Mesh> mesh, Ref<Material> material = {});

  [[nodiscard]] const Ref<Mesh>& getMesh() const { return mesh_; }
  /// Throws `Error` if `mesh` is null.
  void setMesh(Ref<Mesh> mesh);
  /// Never null: a node that has no material is given one of its own, for you to change.
  const Ref<Material>& getMaterial();
  void setMaterial(Ref<Material> material);

  [[nodiscard]] Box getLocalBounds() const override { return mesh_->getBounds(); }
  void visitMeshes(const MeshVisitor& visit) const override;

 protected:
  MeshNode(Ref<Mesh> mesh, Ref<Material> material);

 private:
  void joinScene(SceneContents& scene) final;
  void leaveScene(SceneContents& scene) final;
  void setLook(Ref<Mesh> mesh, Ref<Material> material);

  Ref<Mesh> mesh_;
  Ref<Material> material_;
};

}  // namespace marsh
