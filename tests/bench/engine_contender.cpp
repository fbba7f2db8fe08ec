#include "bench/engine_contender.h"

#include <marshlight/marshlight.h>

#include <limits>
#include <numbers>

namespace marsh::bench {
namespace {

class EngineContender final : public Contender {
 public:
  EngineContender(DriverType driver, const Settings& settings, const SceneBuilder& build)
      : Contender("Marshlight " + std::string(toString(driver))),
        device_(createDevice({.driver = driver,
                              .size = settings.size,
                              .headless = true,
                              .threads = settings.threads,
                              .simd = settings.simd})),
        move_(build(*device_)) {}

  void run(int frame) override {
    VideoDriver& driver = device_->getVideoDriver();
    device_->run();
    move_(frame);
    driver.beginScene(kBackground);
    device_->getSceneManager().drawAll();
    driver.endScene();
    driver.finish();
  }

  Outcome readOutcome() override {
    VideoDriver& driver = device_->getVideoDriver();
    if (driver.getType() == DriverType::Null) return NodeCount{driver.getStatistics().instances};
    return driver.readPixels();
  }

 private:
  Ref<Device> device_;
  Mover move_;
};

class EnginePicker final : public Contender {
 public:
  explicit EnginePicker(Terrain terrain)
      : Contender("Marshlight"),
        terrain_(std::move(terrain)),
        device_(createDevice({.driver = DriverType::Null, .headless = true, .threads = 1})) {
    device_->getSceneManager().addMeshNode(Mesh::create(terrain_.mesh));
  }

  void run(int frame) override {
    distances_.clear();
    for (const auto& [from, to] : terrain_.raysAt(frame)) {
      const std::optional<RayHit> hit = device_->getSceneManager().pick(Ray{from, glm::normalize(to - from)});
      distances_.push_back(hit ? hit->distance : std::numeric_limits<float>::infinity());
    }
  }

  Outcome readOutcome() override { return distances_; }

 private:
  Terrain terrain_;
  Ref<Device> device_;
  HitDistances distances_;
};

ModelData makeCharacter(const Crowd& crowd) {
  ModelData data{.meshes = {crowd.characters.mesh},
                 .textures = {{.image = crowd.characters.texture}},
                 .materials = {{.properties = {.shading = Shading::Lambert}, .baseColorMap = ModelData::Map{}}}};
  ModelData::Skin& skin = data.skins.emplace_back();
  ModelData::Animation& walk = data.animations.emplace_back();
  for (const Crowd::Joint& joint : crowd.joints) {
    ModelData::Channel channel{.node = data.nodes.size(), .property = ModelData::Channel::Property::Rotation};
    for (const glm::quat& key : joint.rotations) {
      channel.times.push_back(static_cast<float>(channel.times.size()) / Crowd::kKeySteps);
      channel.values.insert(channel.values.end(), {key.x, key.y, key.z, key.w});
    }
    walk.channels.push_back(std::move(channel));
    skin.joints.push_back(data.nodes.size());
    skin.inverseBindMatrices.emplace_back(1.0f)[3] = -joint.position;
    data.nodes.push_back({.position = crowd.offsetFromParent(joint)});
    if (joint.parent >= 0) data.nodes.back().parent = joint.parent;
  }
  data.nodes.push_back({.parts = {{.mesh = 0, .material = 0}}, .skin = 0});
  return data;
}

Ref<CameraNode> addLightAndCamera(SceneManager& scene, const Objects& objects) {
  scene.addLight({.intensity = kSunlight * std::numbers::pi_v<float>, .direction = -kTowardsSun});
  scene.setAmbientLight(glm::vec3(kAmbient));
  scene.setToneMapping(ToneMapping::None);
  const Ref<CameraNode> camera = scene.addCamera();
  camera->setLens({.fieldOfView = kFieldOfView, .nearPlane = kNearPlane, .farPlane = objects.farPlane});
  return camera;
}

Mover orbit(SceneManager& scene, const Objects& objects) {
  return [objects, camera = addLightAndCamera(scene, objects)](int frame) {
    camera->setPosition(objects.cameraAt(frame));
    camera->lookAt(glm::vec3(0.0f));
  };
}

std::vector<Ref<MeshNode>> addNodes(SceneManager& scene, const Objects& objects) {
  const Ref<Mesh> mesh = Mesh::create(objects.mesh);
  const Ref<Material> material =
      Material::create({.shading = objects.look == Objects::Look::Lit ? Shading::Lambert : Shading::Unlit,
                        .alphaMode = objects.look == Objects::Look::Blended ? AlphaMode::Blend : AlphaMode::Opaque});
  material->baseColorMap.texture = Texture::create(objects.texture);
  std::vector<Ref<MeshNode>> nodes;
  for (const Objects::Object& object : objects.objects) {
    const Ref<MeshNode>& node = nodes.emplace_back(scene.addMeshNode(mesh, material));
    node->setPosition(object.position);
    node->setRotation(object.rotation);
  }
  return nodes;
}

}  // namespace

std::unique_ptr<Contender> createEngineContender(DriverType driver, const Settings& settings,
                                                 const SceneBuilder& build) {
  return std::make_unique<EngineContender>(driver, settings, build);
}

std::unique_ptr<Contender> createEnginePicker(const Terrain& terrain) {
  return std::make_unique<EnginePicker>(terrain);
}

Mover buildScene(Device& device, const Objects& objects) {
  addNodes(device.getSceneManager(), objects);
  return orbit(device.getSceneManager(), objects);
}

Mover buildScene(Device& device, const Crowd& crowd) {
  SceneManager& scene = device.getSceneManager();
  const Ref<ModelNode> original = ModelNode::create(makeCharacter(crowd));
  for (std::size_t index = 0; index < crowd.phases.size(); ++index) {
    const Ref<ModelNode> model = scene.add(original->clone());
    model->setPosition(crowd.characters.objects[index].position);
    model->setRotation(crowd.characters.objects[index].rotation);
    model->playAnimation(0, {.startTime = crowd.timeAt(index, 0)});
  }
  device.getTimer().setFixedStep(Crowd::kSecondsPerFrame);
  return orbit(scene, crowd.characters);
}

Mover buildScene(Device& device, const Graph& graph) {
  SceneManager& scene = device.getSceneManager();
  return [graph, nodes = addNodes(scene, graph.cubes), camera = addLightAndCamera(scene, graph.cubes)](int frame) {
    camera->setPosition(graph.cameraAt(frame));
    if (!graph.moves) return;
    const glm::vec3 offset = Graph::offsetAt(frame);
    const glm::quat rotation = glm::angleAxis(Graph::angleAt(frame), glm::vec3(0, 1, 0));
    for (std::size_t index = 0; index < nodes.size(); ++index) {
      nodes[index]->setPosition(graph.cubes.objects[index].position + offset);
      nodes[index]->setRotation(rotation);
    }
  };
}

Mover buildModelScene(Device& device, const std::string& path, bool shadows) {
  SceneManager& scene = device.getSceneManager();
  scene.addModel(path);
  const Box bounds = scene.computeTightBounds();
  const glm::vec3 center = bounds.getCenter();
  const float distance = bounds.getSize().y / 2 / std::tan(Lens().fieldOfView / 2) + bounds.getSize().z / 4;
  if (shadows) {
    device.getVideoDriver().setMsaa(4);
    scene.addPlane({.size = glm::vec2(4.0f * distance)}, Material::create({.baseColor = {0.4f, 0.4f, 0.4f, 1.0f}}))
        ->setPosition({center.x, bounds.min.y, center.z});
    scene.addLight({.direction = {0.2f, -0.8f, -0.55f}, .shadow = {.enabled = true}});
    scene.setEnvironmentIntensity(0.5f);
  }
  const Ref<CameraNode> camera = scene.addCamera();
  camera->setLens({.nearPlane = distance / 10, .farPlane = distance * 10});
  return [=](int frame) {
    const float yaw = 0.5f + swayAt(frame);
    camera->setPosition(center + glm::vec3(std::sin(yaw), 0.0f, std::cos(yaw)) * distance);
    camera->lookAt(center);
  };
}

}  // namespace marsh::bench
