#pragma once

#include <marshlight/scene/draw_context.h>
#include <marshlight/scene/node.h>

#include <cstddef>

namespace marsh {

/// The base of nodes that draw in a way of their own. Such a node is culled by `getLocalBounds`, and never if those are
/// empty. Override `visitMeshes` too, for picking and collision. Neither hook below may add or remove nodes.
class DrawableNode : public Node {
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
