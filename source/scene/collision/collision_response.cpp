// CollisionResponse, and SceneManager's calls for collision.
#include <marshlight/scene/collision_response.h>

#include <vector>

#include "scene/checks.h"
#include "scene/collision/walker.h"
#include "scene/scene_state.h"

namespace marsh {
namespace {

glm::mat4 getParentWorld(const Node& node) {
  return node.getParent() ? node.getParent()->getWorldTransform() : glm::mat4(1.0f);
}

}  // namespace

struct CollisionResponse::State {
  CollisionSettings settings{};
  /// Shared, since a callback may replace itself.
  std::shared_ptr<Callback> callback{};
  std::vector<Contact> unreported{};

  /// The node that the rest describes, or null to start afresh.
  const Node* body = nullptr;
  /// Where the body was left. It is kept in double too, so that rounding cannot make it creep.
  glm::vec3 placed{0.0f};
  glm::dvec3 position{0.0};
  double speed = 0.0;
  std::optional<Contact> ground{};
  /// The world transforms of the ground and of the body's parent at the last step.
  glm::mat4 groundWorld{1.0f};
  glm::mat4 parentWorld{1.0f};

  void restart() {
    body = nullptr;
    speed = 0.0;
    ground.reset();
  }

  void report(const Contact& contact) {
    const auto isKnown = [&](const Contact& known) { return known.node == contact.node; };
    if (callback && std::ranges::none_of(unreported, isKnown)) unreported.push_back(contact);
  }

  /// How far the ground has carried the body. A parent that has moved has done that already.
  [[nodiscard]] glm::dvec3 findRide() const {
    if (!settings.ridesGround || !ground || getParentWorld(*body) != parentWorld) return glm::dvec3(0.0);
    const glm::mat4 world = ground->node->getWorldTransform();
    if (world == groundWorld || ground->node->getId() == 0 || !ground->node->isVisibleInTree()) return glm::dvec3(0.0);
    const glm::dvec4 point(ground->point, 1.0);
    const glm::dvec3 ride(glm::dmat4(world) * (glm::inverse(glm::dmat4(groundWorld)) * point) - point);
    return isFinite(ride) ? ride : glm::dvec3(0.0);
  }

  void takeResult(const collision::Walker& walker) {
    position = walker.getCenter() - glm::dvec3(settings.offset);
    for (const collision::Impact& obstacle : walker.getObstacles()) report(obstacle.toContact());
    if (const std::optional<collision::Impact>& now = walker.getGround()) {
      if (!ground || ground->node != now->node) report(now->toContact());
      ground = now->toContact();
      groundWorld = now->node->getWorldTransform();
    } else {
      ground.reset();
    }
  }
};

Ref<CollisionResponse> CollisionResponse::create(const CollisionSettings& settings) {
  return new CollisionResponse(settings);
}

CollisionResponse::CollisionResponse(const CollisionSettings& settings) : state_(std::make_unique<State>()) {
  setSettings(settings);
  scheduleUpdate();
}

CollisionResponse::~CollisionResponse() = default;

const CollisionSettings& CollisionResponse::getSettings() const {
  return state_->settings;
}

void CollisionResponse::setSettings(const CollisionSettings& settings) {
  collision::checkCollider("CollisionResponse", settings.collider);
  checkFinite("CollisionResponse: the offset", settings.offset);
  checkFinite("CollisionResponse: gravity", settings.gravity);
  state_->settings = settings;
  if (settings.gravity == glm::vec3(0.0f)) state_->speed = 0.0;
}

void CollisionResponse::setCallback(Callback callback) {
  state_->callback = callback ? std::make_shared<Callback>(std::move(callback)) : nullptr;
  if (!state_->callback) state_->unreported.clear();
}

const std::optional<Contact>& CollisionResponse::getGround() const {
  return state_->ground;
}

float CollisionResponse::getVerticalSpeed() const {
  return static_cast<float>(state_->speed);
}

bool CollisionResponse::jump(float speed) {
  checkPositive("CollisionResponse::jump: the speed", speed);
  if (!isOnGround() || state_->settings.gravity == glm::vec3(0.0f)) return false;
  state_->speed = speed;
  state_->ground.reset();
  return true;
}

void CollisionResponse::teleport(const glm::vec3& position) {
  checkFinite("CollisionResponse::teleport: the position", position);
  if (!getParent()) fail("CollisionResponse::teleport: it has no parent to move");
  getParent()->setWorldPosition(position);
  state_->restart();
  correct();
}

void CollisionResponse::correct() {
  if (getParent() && (state_->body != getParent() || getParent()->getWorldPosition() != state_->placed)) step(0.0);
}

void CollisionResponse::update(float seconds) {
  step(seconds);
  std::vector<Contact>& unreported = state_->unreported;
  for (std::size_t due = unreported.size(); due > 0 && !unreported.empty(); --due) {
    const Contact contact = std::move(unreported.front());
    unreported.erase(unreported.begin());
    const std::shared_ptr<Callback> callback = state_->callback;
    (*callback)(contact);
  }
}

void CollisionResponse::step(double seconds) {
  if (!getSceneContents()) return;
  State& state = *state_;
  Node& body = *getParent();
  const glm::vec3 wanted = body.getWorldPosition();
  if (!isFinite(wanted)) return;
  const bool starts = state.body != &body;
  if (starts) {
    state.restart();
    state.body = &body;
    state.position = state.placed = wanted;
  }
  const glm::dvec3 motion =
      glm::mix(glm::dvec3(wanted) - state.position, glm::dvec3(0.0), glm::equal(wanted, state.placed));
  const glm::dvec3 gravity = state.settings.gravity;

  collision::Surroundings surroundings("CollisionResponse", *getSceneContents(), state.settings.collider, &body);
  collision::Walker walker(surroundings, state.settings.collider, state.position + glm::dvec3(state.settings.offset),
                           gravity);
  if (const glm::dvec3 ride = state.findRide(); ride != glm::dvec3(0.0)) walker.ride(*state.ground->node, ride);
  walker.escape(starts);
  state.speed = walker.move(motion, state.speed, glm::length(gravity), seconds);
  state.takeResult(walker);

  if (glm::vec3(state.position) != wanted) body.setWorldPosition(state.position);
  state.placed = body.getWorldPosition();
  state.parentWorld = getParentWorld(body);
}

void CollisionResponse::joinScene(SceneContents& scene) {
  scene.addResponse(*this);
}

// A contact may hold an ancestor, which would keep both alive.
void CollisionResponse::leaveScene(SceneContents& scene) {
  scene.removeResponse(*this);
  state_->restart();
  state_->unreported.clear();
}

MoveResult SceneManager::moveEllipsoid(const EllipsoidMove& move, const Collider& collider) {
  collision::checkCollider("SceneManager::moveEllipsoid", collider);
  checkFinite("SceneManager::moveEllipsoid: the centre", move.center);
  checkFinite("SceneManager::moveEllipsoid: the motion", move.motion);
  checkFinite("SceneManager::moveEllipsoid: the fall", move.fall);
  collision::Surroundings surroundings("SceneManager::moveEllipsoid", state_->contents, collider, nullptr);
  collision::Walker walker(surroundings, collider, move.center, move.fall);
  walker.escape(true);
  walker.move(glm::dvec3(move.motion) + glm::dvec3(move.fall));
  MoveResult result{.center = walker.getCenter()};
  if (walker.getGround()) result.ground = walker.getGround()->toContact();
  if (!walker.getObstacles().empty()) result.obstacle = walker.getObstacles().front().toContact();
  return result;
}

// NOLINTNEXTLINE(readability-convert-member-functions-to-static): it stands beside the other calls that add nodes.
Ref<CollisionResponse> SceneManager::addCollisionResponse(const Ref<Node>& node, const CollisionSettings& settings) {
  if (!node) fail("SceneManager::addCollisionResponse: the node is null");
  Ref<CollisionResponse> response = CollisionResponse::create(settings);
  node->addChild(response);
  return response;
}

}  // namespace marsh
