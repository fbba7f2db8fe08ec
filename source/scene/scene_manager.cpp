#include <marshlight/scene/scene_manager.h>
#include <marshlight/video/video_driver.h>

#include <utility>

#include "scene/checks.h"
#include "scene/framing.h"
#include "scene/scene_state.h"
#include "video/view_checks.h"

namespace marsh {

SceneManager::SceneManager(VideoDriver& driver, FileSystem& files, JobPool& jobs, Logger& logger)
    : state_(new State{driver, files, jobs, logger}) {}

SceneManager::~SceneManager() = default;

const Ref<Node>& SceneManager::getRootNode() const {
  return state_->contents.getRoot();
}

void SceneManager::clear() {
  if (state_->assets) state_->assets->cancelAdding();
  getRootNode()->removeAllChildren();
  state_->activeCamera = nullptr;
  state_->shapes = {};
  state_->contents.freeDeadMeshes();
}

Ref<ModelNode> SceneManager::addModel(std::string_view path) {
  return add(getAssets().loadModel(path));
}

Ref<BackgroundLoad> SceneManager::addModelInBackground(std::string_view path, LoadCallback onDone) {
  return getAssets().startAdding(path, std::move(onDone));
}

void SceneManager::finishLoading() {
  if (state_->assets) state_->assets->deliver(*getRootNode(), true);
}

AssetCache& SceneManager::getAssets() {
  if (!state_->assets)
    state_->assets.reset(new AssetCache(state_->driver, state_->files, state_->jobs, state_->logger));
  return *state_->assets;
}

Ref<MeshNode> SceneManager::addMeshNode(Ref<Mesh> mesh, Ref<Material> material) {
  return add(MeshNode::create(std::move(mesh), std::move(material)));
}

Ref<MeshNode> SceneManager::addCube(const CubeShape& shape, Ref<Material> material) {
  return addMeshNode(state_->shapes.cube.get(shape), std::move(material));
}

Ref<MeshNode> SceneManager::addSphere(const SphereShape& shape, Ref<Material> material) {
  return addMeshNode(state_->shapes.sphere.get(shape), std::move(material));
}

Ref<MeshNode> SceneManager::addPlane(const PlaneShape& shape, Ref<Material> material) {
  return addMeshNode(state_->shapes.plane.get(shape), std::move(material));
}

Ref<MeshNode> SceneManager::addCylinder(const CylinderShape& shape, Ref<Material> material) {
  return addMeshNode(state_->shapes.cylinder.get(shape), std::move(material));
}

Ref<MeshNode> SceneManager::addCone(const ConeShape& shape, Ref<Material> material) {
  return addMeshNode(state_->shapes.cone.get(shape), std::move(material));
}

Ref<MeshNode> SceneManager::addTorus(const TorusShape& shape, Ref<Material> material) {
  return addMeshNode(state_->shapes.torus.get(shape), std::move(material));
}

Ref<CameraNode> SceneManager::addCamera(const glm::vec3& position, const glm::vec3& target, const Lens& lens) {
  const Ref<CameraNode> camera = CameraNode::create(lens);
  camera->setPosition(position);
  camera->lookAt(target);
  setActiveCamera(camera);
  return add(camera);
}

Ref<OrbitCamera> SceneManager::addOrbitCamera() {
  Ref<OrbitCamera> camera = add(OrbitCamera::create());
  if (const Size size = state_->driver.getTargetSize(); !size.isEmpty()) camera->pictureSize_ = size;
  camera->frameScene();
  setActiveCamera(camera);
  return camera;
}

void SceneManager::setActiveCamera(Ref<CameraNode> camera) {
  const Ref<CameraNode> previous = std::exchange(state_->activeCamera, std::move(camera));
  // It will not see the release of keys and buttons that are held now.
  if (previous && previous != state_->activeCamera) previous->handleEvent({.type = EventType::FocusLost});
}

const Ref<CameraNode>& SceneManager::getActiveCamera() const {
  return state_->activeCamera;
}

Ref<LightNode> SceneManager::addLight(const Light& light) {
  return add(LightNode::create(light));
}

void SceneManager::advance(double seconds) {
  checkNotNegative("SceneManager::advance: the step", static_cast<float>(seconds));
  UpdateList& updates = state_->contents.getUpdates();
  if (updates.isRunning()) fail("SceneManager::advance: the scene is already being advanced");
  if (state_->assets) state_->assets->deliver(*getRootNode(), false);
  state_->time += seconds;
  updates.run(static_cast<float>(seconds));
  state_->contents.correctResponses();
  state_->contents.freeDeadMeshes();
}

double SceneManager::getTime() const {
  return state_->time;
}

Box SceneManager::getBounds() const {
  return state_->contents.getBounds();
}

Box SceneManager::computeTightBounds() const {
  return marsh::computeTightBounds(state_->contents);
}

void SceneManager::prepareCamera(CameraNode& camera, Size size) {
  state_->contents.correctResponses();
  camera.prepareToDraw(state_->contents, size);
}

View SceneManager::makeView(CameraNode& camera, const Rect& viewport) {
  const Size size{viewport.width, viewport.height};
  prepareCamera(camera, size);
  View view = state_->view;
  view.view = camera.getViewMatrix();
  view.projection = camera.getProjectionMatrix(size);
  view.environmentIntensity = getEnvironmentIntensity();
  view.clipPlanes = state_->clipPlanes;
  view.viewport = viewport;
  view.time = static_cast<float>(state_->time);
  return view;
}

void SceneManager::drawAll() {
  drawAll(*state_->getCamera());
}

void SceneManager::drawAll(CameraNode& camera, const Rect& viewport, std::optional<Color> background) {
  state_->statistics = {};
  state_->contents.freeDeadMeshes();
  const Size target = state_->driver.getTargetSize();
  if (target.isEmpty()) return;
  checkViewport("SceneManager::drawAll", viewport, target);
  View view = makeView(camera, viewport.isEmpty() ? Rect{0, 0, target.width, target.height} : viewport);
  view.background = background;
  state_->statistics = state_->renderer.draw(view);
}

SurfaceImages SceneManager::readSurfaces(SurfaceChannels channels) {
  return readSurfaces(*state_->getCamera(), state_->driver.getScreenSize(), channels);
}

SurfaceImages SceneManager::readSurfaces(CameraNode& camera, Size size, SurfaceChannels channels) {
  const auto draw = [&] { state_->renderer.drawSurfaces(makeView(camera, {0, 0, size.width, size.height})); };
  return state_->driver.readSurfaces(size, draw, channels);
}

const CullingStatistics& SceneManager::getCullingStatistics() const {
  return state_->statistics;
}

bool SceneManager::handleEvent(const Event& event) {
  // A copy, since the camera may replace itself.
  const Ref<CameraNode> camera = state_->activeCamera;
  return camera && camera->handleEvent(event);
}

}  // namespace marsh
