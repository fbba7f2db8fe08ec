#pragma once

#include <marshlight/scene/draw_context.h>
#include <marshlight/scene/node.h>

#include <cstddef>
#include <optional>

namespace marsh {

/// How soon a query wants what is in a box in world space, lowest first, or nothing if it has no use for it.
using BoxRanker = std::function<std::optional<double>(const Box&)>;

/// The base of nodes that draw in a way of their own. Such a node is culled by `getLocalBounds`, and never if those are
/// empty. Override `visitMeshes` too, for picking and collision. No hook below may add or remove nodes.
class DrawableNode : public Node {
 public:
  /// Like `visitMeshes`, but it may skip the meshes in a box that `rank` turns down. Each visit may change the ranks.
  /// Override it if your meshes are many, or costly to make.
  virtual void visitWantedMeshes(const BoxRanker& /*rank*/, const MeshVisitor& visit) const { visitMeshes(visit); }

 protected:
  DrawableNode() = default;

  /// Called for each view that may show the node or its shadow.
  virtual void draw(DrawContext& context) = 0;
  /// Called by `drawAll` for a node in view, before anything is drawn: the time to fill render targets.
  virtual void prepare(const PrepareContext& /*context*/) {}

 private:
  friend class SceneContents;
  friend class SceneRenderer;

  void joinScene(SceneContents& scene) final;
  void leaveScene(SceneContents& scene) final;

  std::size_t indexInScene_ = 0;
};

}  // namespace marsh
