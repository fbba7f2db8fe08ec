#pragma once

#include <marshlight/scene/camera_node.h>

#include <bitset>
#include <functional>
#include <optional>
#include <vector>

namespace marsh {

/// The keys for each action, by their place on the keyboard.
struct FirstPersonKeys {
  std::vector<Scancode> forward{Scancode::W, Scancode::Up};
  std::vector<Scancode> back{Scancode::S, Scancode::Down};
  std::vector<Scancode> left{Scancode::A, Scancode::Left};
  std::vector<Scancode> right{Scancode::D, Scancode::Right};
  /// Only while flying.
  std::vector<Scancode> up{Scancode::E, Scancode::PageUp};
  std::vector<Scancode> down{Scancode::Q, Scancode::PageDown};
  std::vector<Scancode> run{Scancode::LeftShift, Scancode::RightShift};
  /// Only while walking.
  std::vector<Scancode> jump{Scancode::Space};
};

struct FirstPersonOptions {
  /// Flying goes where the camera looks. Walking stays level, and leaves the height to your code or to collision.
  bool flying = false;
  /// Units in a second, in any direction.
  float speed = 4.0f;
  /// Multiplies the speed while a run key is held.
  float runFactor = 2.5f;
  /// Radians for each pixel that the mouse travels.
  float lookSpeed = 0.0025f;
  bool invertY = false;
  FirstPersonKeys keys{};
};

/// Looks with the mouse and moves with the keys, in its parent's space with +Y up. It turns with every movement in
/// `Device::setRelativeMouseMode`, and otherwise while a button is held. `setPosition` and `lookAt` work on it.
class FirstPersonCamera : public CameraNode {
 public:
  static Ref<FirstPersonCamera> create(FirstPersonOptions options = {}, const Lens& lens = {.fieldOfView = 1.05f});

  [[nodiscard]] const FirstPersonOptions& getOptions() const { return options_; }
  /// Throws `Error` if a speed or the factor is negative or not finite.
  void setOptions(FirstPersonOptions options);

  /// Radians to the left of -Z.
  [[nodiscard]] float getYaw() const;
  /// Radians above the horizon.
  [[nodiscard]] float getPitch() const;
  /// `pitch` is clamped to straight down or up. Throws `Error` if an angle is not finite.
  void setAngles(float yaw, float pitch);

  /// Called once for each press of a jump key.
  void setJumpHandler(std::function<void()> handler) { jumpHandler_ = std::move(handler); }
  /// Forgets the keys and buttons that are held, as a loss of focus does. Call it when you take the input away.
  void releaseInput();

  bool handleEvent(const Event& event) override;

 protected:
  FirstPersonCamera(FirstPersonOptions options, const Lens& lens);

  void update(float seconds) override;

 private:
  bool handleKey(const Event& event);
  bool handleMotion(const Event& event);
  [[nodiscard]] bool isHeld(const std::vector<Scancode>& keys) const;

  FirstPersonOptions options_;
  std::function<void()> jumpHandler_;
  std::bitset<256> heldKeys_;
  std::bitset<256> heldButtons_;
  std::optional<glm::vec2> pointer_;
};

}  // namespace marsh
