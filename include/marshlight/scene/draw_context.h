#pragma once

#include <marshlight/video/video_driver.h>

#include <cstdint>
#include <span>

namespace marsh {

class DrawableNode;
class SceneRenderer;
struct ViewVolume;

/// The view that a `DrawableNode` is being drawn for.
class ViewContext {
 public:
  /// Its viewport is never empty.
  [[nodiscard]] const View& getView() const { return view_; }
  /// In world space.
  [[nodiscard]] glm::vec3 getCameraPosition() const;
  /// Whether a box in world space may show. Use these two to cull the parts of a large node.
  [[nodiscard]] bool isInView(const Box& box) const;
  /// Whether what is in a box may cast a shadow into the view.
  [[nodiscard]] bool mayCastShadow(const Box& box) const;

 protected:
  ViewContext(const View& view, const ViewVolume& volume) : view_(view), volume_(volume) {}

 private:
  const View& view_;
  const ViewVolume& volume_;
};

/// Takes a node's draws, and gives them the node's id.
class DrawContext : public ViewContext {
 public:
  /// Draws at the node's place.
  void draw(const Mesh& mesh, const Material& material, const DrawOptions& options = {});
  /// Draws once for each of `transforms`, which are to world space.
  void drawInWorld(const Mesh& mesh, const Material& material, std::span<const glm::mat4x3> transforms,
                   const DrawOptions& options = {});
  /// Whether the node is outside the view, so that only its shadow is drawn.
  [[nodiscard]] bool isShadowOnly() const { return shadowOnly_; }

 private:
  friend class SceneRenderer;

  DrawContext(const View& view, const ViewVolume& volume, VideoDriver& driver, const DrawableNode& node,
              bool shadowOnly)
      : ViewContext(view, volume), driver_(driver), node_(node), shadowOnly_(shadowOnly) {}

  VideoDriver& driver_;
  const DrawableNode& node_;
  bool shadowOnly_;
};

/// Lets a node draw the scene for its own use, as a mirror does.
class PrepareContext : public ViewContext {
 public:
  /// Draws the scene without this node into `target`. Start `view` as a copy of `getView()`; its lights and its
  /// viewport are not read.
  void drawScene(const Ref<Texture>& target, const View& view) const;

 private:
  friend class SceneRenderer;

  PrepareContext(const View& view, const ViewVolume& volume, SceneRenderer& renderer, const DrawableNode& node)
      : ViewContext(view, volume), renderer_(renderer), node_(node) {}

  SceneRenderer& renderer_;
  const DrawableNode& node_;
};

}  // namespace marsh
