#include <marshlight/scene/light_node.h>

#include <numbers>

#include "scene/checks.h"
#include "scene/orientation.h"
#include "scene/scene_contents.h"
#include "video/view_checks.h"

namespace marsh {

Ref<LightNode> LightNode::create(const Light& light) {
  return new LightNode(light);
}

LightNode::LightNode(const Light& light) : light_(light) {
  setColor(light.color);
  setIntensity(light.intensity);
  setRange(light.range);
  setConeAngles(light.innerConeAngle, light.outerConeAngle);
  setShadow(light.shadow);
  checkFinite("LightNode: the position", light.position);
  checkFinite("LightNode: the direction", light.direction);
  if (light.type != LightType::Point && light.direction == glm::vec3(0.0f)) fail("LightNode: the direction is zero");
  setPosition(light.position);
  lookAlong(light.direction);
}

Light LightNode::getLight() const {
  const glm::mat4 world = getWorldTransform();
  Light light = light_;
  light.position = world[3];
  light.direction = -getOrientation(world)[2];
  return light;
}

void LightNode::setColor(const glm::vec3& color) {
  checkNotNegative("LightNode: the colour", color);
  light_.color = color;
}

void LightNode::setIntensity(float intensity) {
  checkNotNegative("LightNode: the intensity", intensity);
  light_.intensity = intensity;
}

void LightNode::setRange(float range) {
  checkNotNegative("LightNode: the range", range);
  light_.range = range;
}

void LightNode::setConeAngles(float inner, float outer) {
  if (!(inner >= 0.0f && inner <= outer && outer <= std::numbers::pi_v<float> / 2.0f)) {
    fail("LightNode: the cone angles must have 0 <= inner <= outer <= pi/2, not {} and {}", inner, outer);
  }
  light_.innerConeAngle = inner;
  light_.outerConeAngle = outer;
}

void LightNode::setShadow(const Shadow& shadow) {
  checkShadow("LightNode", shadow);
  light_.shadow = shadow;
}

void LightNode::joinScene(SceneContents& scene) {
  scene.addLight(*this);
}

void LightNode::leaveScene(SceneContents& scene) {
  scene.removeLight(*this);
}

}  // namespace marsh
