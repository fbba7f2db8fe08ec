#include <marshlight/scene/mesh_node.h>

#include <utility>

#include "core/fail.h"
#include "scene/scene_contents.h"

namespace marsh {

Ref<MeshNode> MeshNode::create(Ref<Mesh> mesh, Ref<Material> material) {
  return new MeshNode(std::move(mesh), std::move(material));
}

MeshNode::MeshNode(Ref<Mesh> mesh, Ref<Material> material) : mesh_(std::move(mesh)), material_(std::move(material)) {
  if (!mesh_) fail("MeshNode: the mesh is null");
}

void MeshNode::setMesh(Ref<Mesh> mesh) {
  if (!mesh) fail("MeshNode::setMesh: the mesh is null");
  setLook(std::move(mesh), material_);
}

// Until someone asks, nodes without a material share the scene's, and so share a batch.
const Ref<Material>& MeshNode::getMaterial() {
  if (!material_) setMaterial(Material::create());
  return material_;
}

void MeshNode::setMaterial(Ref<Material> material) {
  setLook(mesh_, std::move(material));
}

void MeshNode::visitMeshes(const MeshVisitor& visit) const {
  visit({*mesh_, material_.get(), glm::mat4x3(getWorldTransform())});
}

void MeshNode::setLook(Ref<Mesh> mesh, Ref<Material> material) {
  if (mesh == mesh_ && material == material_) return;
  SceneContents* const scene = getSceneContents();
  if (scene) scene->removeMeshNode(*this);
  mesh_ = std::move(mesh);
  material_ = std::move(material);
  if (scene) scene->addMeshNode(*this, *mesh_, material_.get());
}

void MeshNode::joinScene(SceneContents& scene) {
  scene.addMeshNode(*this, *mesh_, material_.get());
  scene.advanceRevision();
}

void MeshNode::leaveScene(SceneContents& scene) {
  scene.removeMeshNode(*this);
  scene.advanceRevision();
}

}  // namespace marsh
