// Node: transforms, visibility and bounds. A change only marks nodes as stale; they are refreshed on demand.
#include <marshlight/scene/node.h>

#include <glm/gtc/quaternion.hpp>

#include <cmath>

#include "scene/checks.h"
#include "scene/child_slots.h"
#include "scene/mesh_block.h"
#include "scene/orientation.h"
#include "scene/placement.h"

namespace marsh {
namespace {

glm::dmat4 getParentWorld(const Node& node) {
  return node.getParent() ? glm::dmat4(node.getParent()->getWorldTransform()) : glm::dmat4(1.0);
}

/// A vector of world space in the space of the node's parent. Not finite if the parent is scaled flat.
glm::dvec3 toParentSpace(const Node& node, const glm::dvec3& vector) {
  return glm::inverse(glm::dmat3(getParentWorld(node))) * vector;
}

}  // namespace

void Node::setVisible(bool visible) {
  if (visible == placement_->visible) return;
  placement_->visible = visible;
  markStale();
}

bool Node::isVisible() const {
  return placement_->visible;
}

bool Node::isVisibleInTree() const {
  refreshWorld();
  return placement_->visibleInTree;
}

void Node::setPosition(const glm::vec3& position) {
  checkFinite("Node::setPosition: the position", position);
  placement_->position = position;
  markStale();
}

glm::vec3 Node::getPosition() const {
  return placement_->position;
}

void Node::setRotation(const glm::quat& rotation) {
  const float squaredLength = glm::dot(rotation, rotation);
  if (!std::isnormal(squaredLength)) [[unlikely]] {
    fail("Node::setRotation: the quaternion must be finite and not zero, but its length is {}",
         std::sqrt(squaredLength));
  }
  placement_->rotation = rotation;
  markStale();
}

glm::quat Node::getRotation() const {
  return placement_->rotation;
}

void Node::setScale(const glm::vec3& scale) {
  checkFinite("Node::setScale: the scale", scale);
  placement_->scale = scale;
  markStale();
}

glm::vec3 Node::getScale() const {
  return placement_->scale;
}

void Node::lookAt(const glm::vec3& target, const glm::vec3& up) {
  checkFinite("Node::lookAt: the target", target);
  lookAlong(target - getWorldPosition(), up);
}

void Node::lookAlong(const glm::vec3& direction, const glm::vec3& up) {
  checkFinite("Node::lookAlong: the direction", direction);
  checkFinite("Node::lookAlong: the up vector", up);
  const glm::dvec3 forward = toParentSpace(*this, direction);
  if (!std::isnormal(glm::length(forward))) return;
  setRotation(glm::quat(glm::quat_cast(makeOrientation(-forward, toParentSpace(*this, up)))));
}

glm::mat4 Node::getWorldTransform() const {
  refreshWorld();
  return glm::mat4(getStoredWorld());
}

glm::vec3 Node::getWorldPosition() const {
  refreshWorld();
  return getStoredWorld()[3];
}

void Node::setWorldPosition(const glm::vec3& position) {
  checkFinite("Node::setWorldPosition: the position", position);
  const glm::vec3 local = toParentSpace(*this, glm::dvec3(position) - glm::dvec3(getParentWorld(*this)[3]));
  if (isFinite(local)) setPosition(local);
}

Box Node::getBounds() const {
  Box bounds;
  for (const Node* node = this; node;) {
    const bool counts = node == this || node->isVisible();
    if (counts) bounds.add(node->getLocalBounds().transformed(glm::mat4x3(node->getWorldTransform())));
    node = node->getNextInTree(this, counts);
  }
  return bounds;
}

inline void Node::markOwnStale() {
  placement_->stale = true;
  if (block_) block_->markMoved(*placement_);
}

void Node::markStale() {
  if (placement_->stale) return;
  // A loop over many nodes waits on memory. It mostly goes in the order of their creation, and so of their addresses.
  __builtin_prefetch(reinterpret_cast<const char*>(this) + 4096);
  __builtin_prefetch(reinterpret_cast<const char*>(this) + 4096 + 64);
  __builtin_prefetch(reinterpret_cast<const char*>(placement_) + 2048, 1);
  markOwnStale();
  if (children_) markDescendantsStale();
}

void Node::markDescendantsStale() {
  for (Node* node = getNextInTree(this, true); node;) {
    const bool wasFresh = !node->placement_->stale;
    node->markOwnStale();
    if (node->block_) node->block_->markParentsStale();
    node = node->getNextInTree(this, wasFresh);
  }
}

glm::mat4x3& Node::getStoredWorld() const {
  return block_ ? block_->getWorld(*placement_) : static_cast<LoosePlacement*>(placement_)->world;
}

Inheritance Node::getInheritance() const {
  return {WorldColumns::load(getStoredWorld()), placement_->visibleInTree};
}

void Node::refreshWorld() const {
  if (!placement_->stale) return;
  const Node* node = this;
  for (; node->getParent() && node->getParent()->placement_->stale; node = node->getParent()) {
    node->getParent()->children_->pathChild = node;
  }
  for (;; node = node->children_->pathChild) {
    const Node* const parent = node->getParent();
    refresh(*node->placement_, node->getStoredWorld(), parent ? parent->getInheritance() : Inheritance{});
    if (node == this) return;
  }
}

}  // namespace marsh
