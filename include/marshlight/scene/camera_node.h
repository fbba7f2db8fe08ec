#pragma once

#include <marshlight/core/event.h>
#include <marshlight/scene/node.h>
#include <marshlight/scene/ray.h>

#include <optional>

namespace marsh {

/// How a camera projects. The width of the view follows from the shape of what is drawn into.
struct Lens {
  bool orthographic = false;
  /// Perspective: the vertical field of view in radians, between 0 and pi.
  float fieldOfView = 0.8f;
  /// Orthographic: the height of the view.
  float height = 2.0f;
  /// Above 0 for a perspective camera.
  float nearPlane = 0.1f;
  /// Beyond `nearPlane`. It may be infinite for a perspective camera.
  float farPlane = 1000.0f;
};

/// Looks along its -Z, with its +Y up. Scale does not affect what it sees.
class CameraNode : public Node {
 public:
  static Ref<CameraNode> create(const Lens& lens = {});

  [[nodiscard]] const Lens& getLens() const { return lens_; }
  /// Throws `Error` if a value is outside its range.
  void setLens(const Lens& lens);

  /// From world space to the camera's space.
  [[nodiscard]] glm::mat4 getViewMatrix() const;
  /// From the camera's space to clip space, with depth from 0 to 1. Throws `Error` if `target` is empty.
  [[nodiscard]] glm::mat4 getProjectionMatrix(Size target) const;

  /// The ray through a place in a picture that is drawn into `viewport`, with a unit direction. Places count from the
  /// target's top left corner, as mouse events do. A perspective ray starts at the camera; an orthographic one starts
  /// level with it, or at a near plane that is behind it. Both calls throw `Error` if `viewport` is empty.
  [[nodiscard]] Ray screenToRay(const glm::vec2& pixel, const Rect& viewport) const;
  /// Where a point in world space shows, which may be outside `viewport`. Nothing for a point behind where rays start.
  [[nodiscard]] std::optional<glm::vec2> worldToScreen(const glm::vec3& point, const Rect& viewport) const;

  /// Gets the input while this is the active camera. Returns true if it used the event.
  virtual bool handleEvent(const Event& /*event*/) { return false; }

 protected:
  explicit CameraNode(const Lens& lens = {});

 private:
  friend class SceneManager;

  virtual void prepareToDraw(SceneContents& /*scene*/, Size /*target*/) {}

  Lens lens_;
};

}  // namespace marsh
