#include <marshlight/scene/billboard_node.h>

#include <glm/common.hpp>

#include "scene/nodes/node_checks.h"
#include "scene/nodes/sprites.h"
#include "scene/orientation.h"

namespace marsh {
namespace {

glm::vec2 getScaledSize(const BillboardOptions& options, const glm::mat4& world) {
  return options.size * glm::vec2(glm::length(glm::vec3(world[0])), glm::length(glm::vec3(world[1])));
}

glm::mat3 findFacing(BillboardFacing facing, const glm::mat4& world, const DrawContext& context) {
  const glm::mat3 camera = getCameraAxes(context.getView());
  if (facing == BillboardFacing::Camera) return camera;
  const glm::vec3 towardsCamera =
      isPerspective(context.getView()) ? context.getCameraPosition() - glm::vec3(world[3]) : camera[2];
  // The result's Z is exactly the node's axis, and its Y leans towards the camera.
  const glm::mat3 axes(makeOrientation(glm::dvec3(world[1]), glm::dvec3(towardsCamera)));
  return {-axes[0], axes[2], axes[1]};
}

}  // namespace

Ref<BillboardNode> BillboardNode::create(const BillboardOptions& options, Ref<Material> material) {
  return new BillboardNode(options, std::move(material));
}

BillboardNode::BillboardNode(const BillboardOptions& options, Ref<Material> material) {
  setOptions(options);
  setMaterial(std::move(material));
}

void BillboardNode::setOptions(const BillboardOptions& options) {
  for (int axis = 0; axis < 2; ++axis) {
    checkNotNegative("BillboardNode: the size", options.size[axis]);
    checkFiniteNumber("BillboardNode: the anchor", options.anchor[axis]);
  }
  checkFiniteNumber("BillboardNode: the roll", options.roll);
  checkFiniteColor("BillboardNode: the colour", options.color);
  options_ = options;
}

void BillboardNode::setMaterial(Ref<Material> material) {
  material_ = material ? std::move(material) : createSpriteMaterial();
}

Box BillboardNode::getLocalBounds() const {
  const glm::mat4 axes(glm::mat3{getWorldTransform()});
  const glm::vec2 corner = getScaledSize(options_, axes) * (glm::abs(options_.anchor - 0.5f) + 0.5f);
  const bool keepsHeight = options_.facing == BillboardFacing::Upright && options_.roll == 0.0f;
  const glm::vec3 reach(keepsHeight ? corner.x : glm::length(corner));
  Box box = toLocalBounds({-reach, reach}, axes);
  if (keepsHeight) {
    box.min.y = (options_.anchor.y - 1.0f) * options_.size.y;
    box.max.y = options_.anchor.y * options_.size.y;
  }
  return box;
}

void BillboardNode::draw(DrawContext& context) {
  const glm::mat4 world = getWorldTransform();
  const glm::mat3 axes = findFacing(options_.facing, world, context);
  const glm::vec2 size = getScaledSize(options_, world);
  const float cosine = std::cos(options_.roll);
  const float sine = std::sin(options_.roll);
  const glm::vec3 right = (axes[0] * cosine + axes[1] * sine) * size.x;
  const glm::vec3 up = (axes[1] * cosine - axes[0] * sine) * size.y;
  const glm::vec3 center = glm::vec3(world[3]) + right * (0.5f - options_.anchor.x) + up * (options_.anchor.y - 0.5f);
  const glm::mat4x3 transform(right, up, axes[2], center);
  context.drawInWorld(getSpriteMesh(), *material_, {&transform, 1}, {.colors = {&options_.color, 1}});
}

}  // namespace marsh
