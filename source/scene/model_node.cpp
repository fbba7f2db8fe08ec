#include <marshlight/assets/model_data.h>
#include <marshlight/scene/mesh_node.h>
#include <marshlight/scene/model_node.h>

#include <utility>

#include "core/fail.h"

namespace marsh {
namespace {

template <class Item>
const Item& pick(const std::vector<Item>& items, std::size_t index, const char* kind) {
  if (index >= items.size()) fail("ModelNode::create: there is no {} {} among {}", kind, index, items.size());
  return items[index];
}

Ref<CameraNode> makeCamera(const ModelData::Camera& camera) {
  Lens lens{.orthographic = camera.orthographic, .nearPlane = camera.nearPlane, .farPlane = camera.farPlane};
  if (camera.orthographic) {
    lens.height = camera.height;
  } else {
    lens.fieldOfView = camera.fieldOfView;
  }
  Ref<CameraNode> node = CameraNode::create(lens);
  node->setName(camera.name);
  return node;
}

}  // namespace

class ModelNode::Builder {
 public:
  Builder(ModelNode& model, ModelData& data) : model_(model), data_(data) {}

  void build() {
    model_.referencedFiles_ = std::move(data_.referencedFiles);
    for (MeshData& mesh : data_.meshes) meshes_.push_back(Mesh::create(std::move(mesh)));
    for (ModelData::Texture& texture : data_.textures) {
      model_.textures_.push_back({std::move(texture.name), Texture::create(std::move(texture.image))});
    }
    for (const ModelData::Material& material : data_.materials) model_.materials_.push_back(makeMaterial(material));
    for (const ModelData::Camera& camera : data_.cameras) model_.cameras_.push_back(makeCamera(camera));
    for (ModelData::Animation& animation : data_.animations) {
      model_.animations_.push_back({std::move(animation.name), animation.duration});
    }
    for (const ModelData::Node& source : data_.nodes) {
      Node& parent = source.parent ? *pick(nodes_, *source.parent, "earlier node") : model_;
      nodes_.push_back(makeNode(source));
      parent.addChild(nodes_.back());
    }
  }

 private:
  [[nodiscard]] TextureMap makeMap(const std::optional<ModelData::Map>& map) const {
    if (!map) return {};
    return {pick(model_.textures_, map->texture, "texture").texture, map->sampler, map->usesSecondTexCoords};
  }

  [[nodiscard]] Ref<Material> makeMaterial(const ModelData::Material& source) const {
    Ref<Material> material = Material::create(source.properties);
    material->name = source.name;
    material->baseColorMap = makeMap(source.baseColorMap);
    material->metallicRoughnessMap = makeMap(source.metallicRoughnessMap);
    material->normalMap = makeMap(source.normalMap);
    material->occlusionMap = makeMap(source.occlusionMap);
    material->emissiveMap = makeMap(source.emissiveMap);
    return material;
  }

  /// A node that holds one part or one camera becomes that. Any more become the children of a plain node.
  [[nodiscard]] Ref<Node> makeNode(const ModelData::Node& source) const {
    std::vector<Ref<Node>> held;
    held.reserve(source.parts.size() + 1);
    for (const ModelData::Part& part : source.parts) {
      held.emplace_back(
          MeshNode::create(pick(meshes_, part.mesh, "mesh"), pick(model_.materials_, part.material, "material")));
    }
    if (source.camera) {
      // Several nodes may use one camera; the model lists the first.
      const Ref<CameraNode>& listed = pick(model_.cameras_, *source.camera, "camera");
      held.emplace_back(listed->getParent() ? makeCamera(data_.cameras[*source.camera]) : listed);
    }
    Ref<Node> node = held.size() == 1 ? held.front() : Node::create();
    if (held.size() > 1) {
      for (const Ref<Node>& child : held) node->addChild(child);
    }
    if (!source.name.empty()) node->setName(source.name);
    node->setPosition(source.position);
    node->setRotation(source.rotation);
    node->setScale(source.scale);
    return node;
  }

  ModelNode& model_;
  ModelData& data_;
  std::vector<Ref<Mesh>> meshes_;
  std::vector<Ref<Node>> nodes_;
};

Ref<ModelNode> ModelNode::create(ModelData data) {
  Ref<ModelNode> model = new ModelNode;
  Builder(*model, data).build();
  return model;
}

}  // namespace marsh
