#include <marshlight/scene/draw_context.h>
#include <marshlight/scene/drawable_node.h>

#include "scene/scene_renderer.h"

namespace marsh {

glm::vec3 ViewContext::getCameraPosition() const {
  return volume_.cameraPosition;
}

bool ViewContext::isInView(const Box& box) const {
  return volume_.frustum.touches(box);
}

bool ViewContext::mayCastShadow(const Box& box) const {
  return volume_.casters && volume_.casters->touches(box);
}

void DrawContext::draw(const Mesh& mesh, const Material& material, const DrawOptions& options) {
  const glm::mat4x3 world(node_.getWorldTransform());
  drawInWorld(mesh, material, {&world, 1}, options);
}

void DrawContext::drawInWorld(const Mesh& mesh, const Material& material, std::span<const glm::mat4x3> transforms,
                              const DrawOptions& options) {
  DrawOptions own = options;
  if (own.id == 0) own.id = node_.getId();
  own.shadowOnly = own.shadowOnly || shadowOnly_;
  driver_.drawMeshInstances(mesh, material, transforms, own);
}

void PrepareContext::drawScene(const Ref<Texture>& target, const View& view) const {
  renderer_.drawInto(target, view, node_);
}

}  // namespace marsh
