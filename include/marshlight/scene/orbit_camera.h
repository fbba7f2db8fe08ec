#pragma once

#include <marshlight/scene/camera_node.h>

#include <cstdint>
#include <optional>

namespace marsh {

/// Circles a target. The left button turns it, the right or middle button pans, and the wheel zooms.
///
/// It frames the scene when it first draws, and again when mesh nodes come or go or the picture changes shape, until
/// the mouse or your code places it. It sets its lens's near and far planes to suit the scene, and the height of an
/// orthographic lens to suit its distance.
class OrbitCamera : public CameraNode {
 public:
  static Ref<OrbitCamera> create();

  /// Fits the scene into the picture from the present angles, and resumes automatic framing.
  void frameScene();

  /// The point in world space that the camera circles.
  [[nodiscard]] glm::vec3 getTarget() const { return target_; }
  void setTarget(const glm::vec3& target);
  [[nodiscard]] float getDistance() const { return static_cast<float>(distance_); }
  /// Throws `Error` unless `distance` is above 0.
  void setDistance(float distance);

  /// Radians about +Y. At 0 the camera is on the target's +Z side, and at pi/2 on its +X side.
  [[nodiscard]] float getYaw() const { return yaw_; }
  /// Radians above the horizon.
  [[nodiscard]] float getPitch() const { return pitch_; }
  /// `pitch` is clamped to straight down or up. Automatic framing goes on.
  void setAngles(float yaw, float pitch);

  bool handleEvent(const Event& event) override;

 protected:
  OrbitCamera();

 private:
  friend class SceneManager;

  struct Drag {
    MouseButton button = MouseButton::Left;
    glm::vec2 position{0.0f};
  };

  void prepareToDraw(SceneContents& scene, Size target) final;
  void follow(SceneContents& scene, const Box& bounds, bool frame);
  void fitLens(const Box& bounds);
  void place();
  void placeByHand();
  void adoptOutsideMove();
  void dragTo(const glm::vec2& position);
  void zoom(float notches);

  glm::dvec3 target_{0.0};
  double distance_ = 5.0;
  float yaw_ = 0.6f;
  float pitch_ = 0.35f;
  glm::vec3 placedPosition_{0.0f};
  glm::quat placedRotation_{1.0f, 0.0f, 0.0f, 0.0f};
  std::optional<Drag> drag_;

  bool framesAutomatically_ = true;
  Size pictureSize_{1280, 720};
  Box framedBounds_;
  /// The scene's revision when it was last drawn, or none if the next draw must frame it.
  std::optional<std::uint64_t> drawnRevision_;
};

}  // namespace marsh
