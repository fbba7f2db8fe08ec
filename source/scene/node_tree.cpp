// Node: lifetime, parents and children.
#include <marshlight/scene/node.h>

#include <utility>
#include <vector>

#include "core/fail.h"
#include "scene/child_slots.h"
#include "scene/mesh_block.h"
#include "scene/placement.h"
#include "scene/scene_contents.h"

namespace marsh {

Ref<Node> Node::create() {
  return new Node;
}

Node::Node() : placement_(new LoosePlacement) {}

// A scene keeps its nodes alive, so this one is in none.
Node::~Node() {
  std::vector<Ref<Node>> ownOrphans;
  if (children_) {
    for (const Ref<Node>& child : getChildren()) child->setParent(nullptr);
    children_->moveAllTo(children_->orphans ? *children_->orphans : ownOrphans);
  }
  while (!ownOrphans.empty()) {
    const Ref<Node> orphan = std::move(ownOrphans.back());
    ownOrphans.pop_back();
    if (orphan->getReferenceCount() == 1 && orphan->children_) orphan->children_->orphans = &ownOrphans;
  }
  delete static_cast<LoosePlacement*>(placement_);
}

const std::string& Node::getName() const {
  static const std::string kNoName;
  return name_ ? *name_ : kNoName;
}

void Node::setName(std::string name) {
  if (!name_) name_ = std::make_unique<std::string>();
  *name_ = std::move(name);
}

void Node::addChild(const Ref<Node>& child) {
  if (!child) fail("Node::addChild: the child is null");
  if (child->contains(*this)) fail("Node::addChild: \"{}\" would become its own ancestor, a cycle", child->getName());
  Node* const oldParent = child->getParent();
  if (child->scene_ && !oldParent) fail("Node::addChild: the root of a scene cannot have a parent");

  if (!children_) children_ = makeRef<ChildSlots>();
  children_->append(oldParent ? oldParent->children_->remove(*child) : child);
  child->setParent(this);
  child->setScene(scene_);
}

void Node::removeChild(const Ref<Node>& child) {
  if (!child) fail("Node::removeChild: the child is null");
  if (child->getParent() != this)
    fail(R"(Node::removeChild: "{}" is not a child of "{}")", child->getName(), getName());
  child->removeFromParent();
}

// NOLINTNEXTLINE(readability-make-member-function-const): each child changes this node as it leaves.
void Node::removeAllChildren() {
  for (const Ref<Node>& child : getChildren()) child->removeFromParent();
}

void Node::removeFromParent() {
  if (!getParent()) return;
  const Ref<Node> self = getParent()->children_->remove(*this);
  setParent(nullptr);
  setScene(nullptr);
}

Node* Node::getParent() const {
  return placement_->parent;
}

Ref<Node> Node::findByName(std::string_view name) const {
  Node* node = getNextInTree(this, true);
  while (node && node->getName() != name) node = node->getNextInTree(this, true);
  return node;
}

Ref<Node> Node::findById(std::uint32_t id) const {
  Node* node = id != 0 ? getNextInTree(this, true) : nullptr;
  while (node && node->id_ != id) node = node->getNextInTree(this, true);
  return node;
}

void Node::scheduleUpdate(bool scheduled) {
  if (scheduled == (updateSlot_ != kUnscheduled)) return;
  if (scene_ && !scheduled) scene_->getUpdates().remove(*this);
  updateSlot_ = scheduled ? 0 : kUnscheduled;
  if (scene_ && scheduled) scene_->getUpdates().add(*this);
}

Node* Node::getNextInTree(const Node* top, bool enterChildren) const {
  if (enterChildren && !getChildren().empty()) return children_->getChild(0).get();
  for (const Node* node = this; node != top; node = node->getParent()) {
    if (Node* sibling = node->getParent()->children_->findFrom(std::size_t{node->slotInParent_} + 1)) return sibling;
  }
  return nullptr;
}

bool Node::contains(const Node& other) const {
  // A descendant is fewer levels down than this tree has nodes, so the climb ends when those run out. That makes a long
  // chain cheap to build from either end.
  const Node* counter = this;
  for (const Node* node = &other; node && counter; node = node->getParent()) {
    if (node == this) return true;
    counter = counter->getNextInTree(this, true);
  }
  return false;
}

void Node::setParent(Node* parent) {
  placement_->parent = parent;
  markStale();
  if (block_) block_->markParentsStale();
}

void Node::setScene(SceneContents* scene) {
  if (scene == scene_) return;
  for (Node* node = this; node; node = node->getNextInTree(this, true)) {
    const bool scheduled = node->updateSlot_ != kUnscheduled;
    if (node->scene_ && scheduled) node->scene_->getUpdates().remove(*node);
    if (node->scene_) node->leaveScene(*node->scene_);
    node->scene_ = scene;
    node->id_ = scene ? scene->takeId() : 0;
    if (scene && scheduled) scene->getUpdates().add(*node);
    if (scene) node->joinScene(*scene);
  }
}

}  // namespace marsh
