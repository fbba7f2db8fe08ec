#pragma once

#include <marshlight/scene/node.h>
#include <marshlight/video/view.h>

#include <cstddef>

namespace marsh {

/// A directional, point or spot light, which shines along its -Z. Scale changes neither its strength nor its range.
/// A value that is negative or not finite throws `Error`.
class LightNode : public Node {
 public:
  /// The node starts at the position of `light`, facing its direction.
  static Ref<LightNode> create(const Light& light = {});

  /// The light as it is now, in world space.
  [[nodiscard]] Light getLight() const;

  /// Linear light.
  void setColor(const glm::vec3& color);
  /// Lux for a directional light, candela for the others.
  void setIntensity(float intensity);
  /// The distance at which a point or spot light has faded to nothing, or 0 for no limit. A light whose range ends
  /// outside the view costs nothing.
  void setRange(float range);
  /// Radians from a spot light's axis, with 0 <= `inner` <= `outer` <= pi/2.
  void setConeAngles(float inner, float outer);
  /// Throws `Error` unless the resolution is 0 or a power of two from 64 to 4096.
  void setShadow(const Shadow& shadow);
  /// Off by default, so the light turns the studio environment off. With it, half of the studio stays, as a fill.
  void setKeepsStudio(bool keeps) { keepsStudio_ = keeps; }
  [[nodiscard]] bool keepsStudio() const { return keepsStudio_; }

 protected:
  explicit LightNode(const Light& light = {});

 private:
  friend class SceneContents;

  void joinScene(SceneContents& scene) final;
  void leaveScene(SceneContents& scene) final;

  Light light_;
  bool keepsStudio_ = false;
  std::size_t indexInScene_ = 0;
};

}  // namespace marsh
