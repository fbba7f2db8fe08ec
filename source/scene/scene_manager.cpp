#include <marshlight/scene/scene_manager.h>
#include <marshlight/video/video_driver.h>

#include <utility>

#include "assets/model_loader.h"
#include "scene/checks.h"
#include "scene/framing.h"
#include "scene/scene_contents.h"

namespace marsh {
namespace {

/// The mesh last made for one kind of shape.
template <class Shape, Ref<Mesh> (*create)(const Shape&)>
class ShapeCache {
 public:
  const Ref<Mesh>& get(const Shape& shape) {
    if (!mesh_ || shape != shape_) mesh_ = create(shape);
    shape_ = shape;
    return mesh_;
  }

 private:
  Shape shape_;
  Ref<Mesh> mesh_;
};

struct ShapeCaches {
  ShapeCache<CubeShape, createCubeMesh> cube;
  ShapeCache<SphereShape, createSphereMesh> sphere;
  ShapeCache<PlaneShape, createPlaneMesh> plane;
  ShapeCache<CylinderShape, createCylinderMesh> cylinder;
  ShapeCache<ConeShape, createConeMesh> cone;
  ShapeCache<TorusShape, createTorusMesh> torus;
};

}  // namespace

struct SceneManager::State {
  VideoDriver& driver;
  FileSystem& files;
  JobPool& jobs;
  Logger& logger;
  SceneContents contents{jobs};
  ShapeCaches shapes{};
  Ref<CameraNode> activeCamera{};
  Ref<CameraNode> fallbackCamera = OrbitCamera::create();
  View view{};
  std::optional<float> environmentIntensity{};
  std::vector<Light> lightsInView{};
  CullingStatistics statistics{};

  template <class Kind>
  Ref<Kind> add(Ref<Kind> node) {
    contents.getRoot()->addChild(node);
    return node;
  }

  void cullLights(const Frustum& frustum) {
    lightsInView.clear();
    lightsInView.reserve(contents.getLights().size());
    for (const LightNode* node : contents.getLights()) {
      if (!node->isVisibleInTree()) continue;
      const Light light = node->getLight();
      const bool unlimited = light.type == LightType::Directional || light.range == 0.0f;
      if (isFinite(light.position) && (unlimited || frustum.touchesSphere(light.position, light.range))) {
        lightsInView.push_back(light);
      } else {
        ++statistics.culledLights;
      }
    }
    statistics.drawnLights = lightsInView.size();
  }
};

SceneManager::SceneManager(VideoDriver& driver, FileSystem& files, JobPool& jobs, Logger& logger)
    : state_(new State{driver, files, jobs, logger}) {}

SceneManager::~SceneManager() = default;

const Ref<Node>& SceneManager::getRootNode() const {
  return state_->contents.getRoot();
}

void SceneManager::clear() {
  getRootNode()->removeAllChildren();
  state_->activeCamera = nullptr;
  state_->shapes = {};
}

Ref<ModelNode> SceneManager::addModel(std::string_view path) {
  ModelData data = loadModelData(state_->files, path, state_->jobs, state_->logger);
  Ref<ModelNode> model;
  try {
    model = ModelNode::create(std::move(data));
  } catch (const Error& error) {
    fail("{}: {}", path, error.what());
  }
  model->setName(std::string(path));
  return state_->add(model);
}

Ref<MeshNode> SceneManager::addMeshNode(Ref<Mesh> mesh, Ref<Material> material) {
  return state_->add(MeshNode::create(std::move(mesh), std::move(material)));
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
  return state_->add(camera);
}

Ref<OrbitCamera> SceneManager::addOrbitCamera() {
  Ref<OrbitCamera> camera = state_->add(OrbitCamera::create());
  if (const Size size = state_->driver.getTargetSize(); !size.isEmpty()) camera->pictureSize_ = size;
  camera->frameScene();
  setActiveCamera(camera);
  return camera;
}

void SceneManager::setActiveCamera(Ref<CameraNode> camera) {
  state_->activeCamera = std::move(camera);
}

const Ref<CameraNode>& SceneManager::getActiveCamera() const {
  return state_->activeCamera;
}

Ref<LightNode> SceneManager::addLight(const Light& light) {
  return state_->add(LightNode::create(light));
}

void SceneManager::setEnvironmentIntensity(std::optional<float> intensity) {
  if (intensity) checkNotNegative("SceneManager::setEnvironmentIntensity: the intensity", *intensity);
  state_->environmentIntensity = intensity;
}

float SceneManager::getEnvironmentIntensity() const {
  return state_->environmentIntensity.value_or(state_->contents.getLights().empty() ? 1.0f : 0.0f);
}

void SceneManager::setAmbientLight(const glm::vec3& light) {
  checkNotNegative("SceneManager::setAmbientLight: the light", light);
  state_->view.ambientLight = light;
}

glm::vec3 SceneManager::getAmbientLight() const {
  return state_->view.ambientLight;
}

void SceneManager::setExposure(float exposure) {
  checkNotNegative("SceneManager::setExposure: the exposure", exposure);
  state_->view.exposure = exposure;
}

float SceneManager::getExposure() const {
  return state_->view.exposure;
}

void SceneManager::setToneMapping(ToneMapping toneMapping) {
  state_->view.toneMapping = toneMapping;
}

ToneMapping SceneManager::getToneMapping() const {
  return state_->view.toneMapping;
}

Box SceneManager::getBounds() const {
  return state_->contents.getBounds();
}

Box SceneManager::computeTightBounds() const {
  return marsh::computeTightBounds(state_->contents);
}

void SceneManager::drawAll() {
  State& state = *state_;
  state.statistics = {};
  const Size target = state.driver.getTargetSize();
  if (target.isEmpty()) return;

  CameraNode& camera = state.activeCamera ? *state.activeCamera : *state.fallbackCamera;
  camera.prepareToDraw(state.contents, target);
  View view = state.view;
  view.view = camera.getViewMatrix();
  view.projection = camera.getProjectionMatrix(target);
  view.environmentIntensity = getEnvironmentIntensity();
  const Frustum frustum(view.view, view.projection);
  state.cullLights(frustum);
  view.lights = state.lightsInView;
  state.driver.setView(view);
  for (const MeshBatch& batch : state.contents.updateBatches()) batch.draw(frustum, state.driver, state.statistics);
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
