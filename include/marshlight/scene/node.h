#pragma once

#include <marshlight/assets/mesh_data.h>
#include <marshlight/core/geometry.h>
#include <marshlight/core/ref.h>
#include <marshlight/scene/child_list.h>

#include <glm/ext/quaternion_float.hpp>
#include <glm/ext/quaternion_trigonometric.hpp>

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

namespace marsh {

class Material;
class Mesh;
class MeshBlock;
class SceneContents;
struct Inheritance;
struct Placement;

/// One mesh of a node, as it is drawn now.
struct MeshPlacement {
  const Mesh& mesh;
  /// Null for the plain white of a mesh node that has none.
  const Material* material;
  /// From the mesh's space to world space.
  glm::mat4x3 transform;
  Pose pose{};
  /// Which of the node's instances or parts this is.
  std::size_t instance = 0;
};
using MeshVisitor = std::function<void(const MeshPlacement&)>;

/// A place in a tree of transforms. A parent keeps its children alive; a node needs no scene and may outlive one.
/// Use a tree from one thread at a time. A setter that is given a value that is not finite throws `Error`.
class Node : public RefCounted {
 public:
  static Ref<Node> create();
  ~Node() override;

  [[nodiscard]] const std::string& getName() const;
  void setName(std::string name);
  /// A scene numbers its nodes from 1, in the order in which they join it. Outside a scene this is 0.
  [[nodiscard]] std::uint32_t getId() const { return id_; }

  /// Makes `child` the last child, taking it from any parent that it had. It keeps its position, rotation and scale.
  /// Throws `Error` if `child` is null, this node, an ancestor of it or the root of a scene.
  void addChild(const Ref<Node>& child);
  /// Throws `Error` if `child` is not a child of this node.
  void removeChild(const Ref<Node>& child);
  void removeAllChildren();
  /// Does nothing if there is no parent.
  void removeFromParent();
  [[nodiscard]] ChildList getChildren() const { return ChildList(*this); }
  /// Null for a root.
  [[nodiscard]] Node* getParent() const;
  /// The first descendant with this name, depth first, or null.
  [[nodiscard]] Ref<Node> findByName(std::string_view name) const;
  /// The descendant with this id, or null.
  [[nodiscard]] Ref<Node> findById(std::uint32_t id) const;

  /// A hidden node hides its descendants too.
  void setVisible(bool visible);
  /// This node's own setting.
  [[nodiscard]] bool isVisible() const;
  /// Whether this node and all its ancestors are visible.
  [[nodiscard]] bool isVisibleInTree() const;

  /// Position, rotation and scale are relative to the parent. Scale applies first and position last.
  void setPosition(const glm::vec3& position);
  [[nodiscard]] glm::vec3 getPosition() const;
  /// The quaternion may have any length but 0.
  void setRotation(const glm::quat& rotation);
  [[nodiscard]] glm::quat getRotation() const;
  void setScale(const glm::vec3& scale);
  void setScale(float scale) { setScale(glm::vec3(scale)); }
  [[nodiscard]] glm::vec3 getScale() const;

  /// Turns the node so that its -Z points at `target` and its +Y leans towards `up`, both in world space.
  /// Does nothing if the node is at `target`.
  void lookAt(const glm::vec3& target, const glm::vec3& up = {0.0f, 1.0f, 0.0f});
  /// Like `lookAt`, with a direction in world space.
  void lookAlong(const glm::vec3& direction, const glm::vec3& up = {0.0f, 1.0f, 0.0f});

  /// From this node's space to world space. Always current.
  [[nodiscard]] glm::mat4 getWorldTransform() const;
  [[nodiscard]] glm::vec3 getWorldPosition() const;
  /// Does nothing under a parent that is scaled flat.
  void setWorldPosition(const glm::vec3& position);

  /// A box around what this node itself draws, in its own space.
  [[nodiscard]] virtual Box getLocalBounds() const { return {}; }
  /// A box in world space around this node and its descendants, leaving out the descendants that are hidden.
  [[nodiscard]] Box getBounds() const;
  /// Hands `visit` each mesh that this node itself stands for. Picking, collision and framing work from these.
  virtual void visitMeshes(const MeshVisitor& /*visit*/) const {}

 protected:
  /// Create node classes of your own with `makeRef`.
  Node();

  /// While this is on and the node is in a scene, `SceneManager::advance` calls `update`, even if the node is hidden.
  void scheduleUpdate(bool scheduled = true);
  /// It may change the tree, and remove this node.
  virtual void update(float /*seconds*/) {}

  /// What this node's scene draws, or null outside a scene. For the engine's own node classes.
  [[nodiscard]] SceneContents* getSceneContents() const { return scene_; }

 private:
  friend class ChildList;
  friend class ChildSlots;
  friend class MeshBlock;
  friend class SceneContents;
  friend class UpdateList;

  static constexpr std::uint32_t kUnscheduled = ~0u;

  virtual void joinScene(SceneContents& /*scene*/) {}
  virtual void leaveScene(SceneContents& /*scene*/) {}

  /// The next node depth first within the tree under `top`, or null.
  [[nodiscard]] Node* getNextInTree(const Node* top, bool enterChildren) const;
  [[nodiscard]] bool contains(const Node& other) const;
  void setParent(Node* parent);
  void setScene(SceneContents* scene);

  void markStale();
  void markOwnStale();
  void markDescendantsStale();
  [[nodiscard]] glm::mat4x3& getStoredWorld() const;
  [[nodiscard]] Inheritance getInheritance() const;
  void refreshWorld() const;

  std::uint32_t slotInParent_ = 0;
  /// A row of `block_` for a mesh node in a scene. Any other node owns its placement.
  Placement* placement_;
  MeshBlock* block_ = nullptr;
  Ref<ChildSlots> children_;
  SceneContents* scene_ = nullptr;
  /// Kept apart, since moving many nodes takes as long as fetching them from memory.
  std::unique_ptr<std::string> name_;
  std::uint32_t id_ = 0;
  /// The node's place in its scene's UpdateList, or outside a scene any other number if it is scheduled.
  std::uint32_t updateSlot_ = kUnscheduled;
};

}  // namespace marsh
