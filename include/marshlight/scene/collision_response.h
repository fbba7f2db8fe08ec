#pragma once

#include <marshlight/scene/collision.h>

#include <memory>

namespace marsh {

struct CollisionSettings {
  Collider collider{};
  /// From the node to the centre of the ellipsoid, in world space. For a camera at eye level it is about (0, -0.7, 0).
  glm::vec3 offset{0.0f};
  /// In units a second squared. With none, the node flies.
  glm::vec3 gravity{0.0f, -9.81f, 0.0f};
  /// Whether ground that moves carries the node along.
  bool ridesGround = true;
};

/// Keeps its parent out of the scene's triangles, and lets it fall. Whatever moves the parent, the move is replayed as
/// a walk: in `SceneManager::advance`, and again before the scene is drawn. The parent's own subtree is not in its way.
///
/// The parent starts from where it is at the first of those.
class CollisionResponse : public Node {
 public:
  using Callback = std::function<void(const Contact&)>;

  /// Add the result as a child of the node that is to collide. Throws `Error` if a setting is outside its range.
  static Ref<CollisionResponse> create(const CollisionSettings& settings = {});
  ~CollisionResponse() override;

  [[nodiscard]] const CollisionSettings& getSettings() const;
  /// Throws `Error` if a setting is outside its range.
  void setSettings(const CollisionSettings& settings);

  /// `SceneManager::advance` calls this once for each node that has been in the way since it last did, and for ground
  /// on arriving there. It may change the scene.
  void setCallback(Callback callback);

  [[nodiscard]] bool isOnGround() const { return getGround().has_value(); }
  [[nodiscard]] const std::optional<Contact>& getGround() const;
  /// Against gravity, so negative in a fall.
  [[nodiscard]] float getVerticalSpeed() const;
  /// Leaves the ground at `speed`. In the air it does nothing, and returns false.
  bool jump(float speed = 5.0f);
  /// Puts the parent at a place in world space without walking there, and at rest.
  void teleport(const glm::vec3& position);
  /// Corrects the parent's last move now, for code that reads its position before the next update or draw.
  void correct();

 protected:
  explicit CollisionResponse(const CollisionSettings& settings);

  void update(float seconds) override;

 private:
  struct State;

  void joinScene(SceneContents& scene) final;
  void leaveScene(SceneContents& scene) final;
  void step(double seconds);

  std::unique_ptr<State> state_;
};

}  // namespace marsh
