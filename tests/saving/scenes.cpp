#include "saving/scenes.h"

#include <cmath>
#include <numbers>

namespace marsh::test {
namespace {

using Property = ModelData::Channel::Property;
using Interpolation = ModelData::Channel::Interpolation;

Image makeChecks(Color light, Color dark) {
  return makeImage({4, 4}, [&](int x, int y) { return (x + y) % 2 == 0 ? light : dark; });
}

MeshData makeSquare() {
  return {.positions = {{-0.4f, -0.4f, 0}, {0.4f, -0.4f, 0}, {0.4f, 0.4f, 0}, {-0.4f, 0.4f, 0}},
          .normals = std::vector(4, glm::vec3(0, 0, 1)),
          .texCoords = {{0, 1}, {1, 1}, {1, 0}, {0, 0}},
          .indices = {0, 1, 2, 0, 2, 3}};
}

/// Puts nodes in rows of six, from the top left of the picture.
class Shelf {
 public:
  explicit Shelf(SceneManager& scene) : scene_(scene) {}

  template <class Kind>
  Ref<Kind> put(const char* name, const Ref<Kind>& node) {
    const int row = count_ / 6;
    node->setName(name);
    node->setPosition({static_cast<float>(count_++ % 6) - 2.5f, 1.0f - static_cast<float>(row), 0.0f});
    return scene_.add(node);
  }

  Ref<Material> putSquare(const char* name, const MaterialProperties& properties, const Ref<Mesh>& mesh) {
    Ref<Material> material = Material::create(properties);
    material->name = name;
    put(name, MeshNode::create(mesh, material));
    return material;
  }

 private:
  SceneManager& scene_;
  int count_ = 0;
};

void addMaterials(Shelf& shelf, const Ref<Texture>& checks) {
  MeshData data = makeSquare();
  data.secondTexCoords = {{0, 0.5f}, {0.5f, 0.5f}, {0.5f, 0}, {0, 0}};
  data.tangents = std::vector(4, glm::vec4(1, 0, 0, 1));
  data.colors = {{2, 1, 1, 1}, {1, 1, 1, 1}, {1, 0.5f, 1, 1}, {1, 1, 1, 1}};
  data.customAttributes = {{"heat", std::vector(4, glm::vec4(1, 2, 3, 4))}};
  const Ref<Mesh> square = Mesh::create(data);
  const Ref<Texture> bumps = Texture::create(makeChecks({170, 128, 240}, {90, 128, 240}));

  const Ref<Material> paint = shelf.putSquare(
      "paint",
      {.metallic = 0.3f, .emissive = {0, 0, 3}, .normalScale = 0.5f, .clearcoat = 1, .clearcoatRoughness = 0.25f},
      square);
  paint->baseColorMap = {
      checks, {.magFilter = Filter::Nearest, .wrapU = Wrap::Mirror}, false, {{0.5f, 0}, 0.25f, {2, 1}}};
  paint->metallicRoughnessMap = paint->occlusionMap = paint->emissiveMap = {checks, {.anisotropy = 4}};
  paint->clearcoatMap = paint->clearcoatRoughnessMap = {checks};
  paint->normalMap = paint->clearcoatNormalMap = {bumps};

  const Ref<Material> classic = shelf.putSquare(
      "classic", {.shading = Shading::BlinnPhong, .specular = {1, 0.5f, 0}, .shininess = 8, .receivesShadows = false},
      square);
  classic->detailMap = classic->sphereMap = {checks};
  shelf.putSquare("baked", {.shading = Shading::Unlit, .lightMapStrength = 2}, square)->lightMap.texture = checks;
  shelf.putSquare("glow", {.shading = Shading::Lambert, .baseColor = {3, 1, 0, 0.5f}, .alphaMode = AlphaMode::Additive},
                  square);
  shelf.putSquare(
      "wire", {.doubleSided = true, .wireframe = true, .depthMode = DepthMode::Overlay, .castsShadows = false}, square);
  shelf.putSquare("leaf", {.alphaMode = AlphaMode::Mask, .alphaCutoff = 0.75f}, square)->baseColorMap = {checks};
}

void addNodes(Shelf& shelf, const Ref<Texture>& checks) {
  const Ref<Mesh> square = Mesh::create(makeSquare());
  const Ref<ModelNode> arm = shelf.put("robot", ModelNode::create(makeArm()));
  arm->showAnimationAt(0, 0.5);

  const Ref<InstancedMeshNode> many = shelf.put("many", InstancedMeshNode::create(square));
  many->addInstance(makeTransform({-0.2f, 0, 0}, {1, 0, 0, 0}, glm::vec3(0.5f)), {1, 0, 0, 1});
  many->addInstance(glm::mat4x3(0.5f, 0, 0, 0.25f, 0.5f, 0, 0, 0, 1, 0.25f, 0, 0), {0, 1, 0, 1});
  const Ref<MeshNode> hidden = shelf.put("hidden", MeshNode::create(square));
  hidden->setVisible(false);
  hidden->addChild(MeshNode::create(square));

  const std::array<glm::vec3, 2> points = {{{-0.2f, 0, 0}, {0.2f, 0.2f, 0}}};
  shelf.put("cloud", PointCloudNode::create(points))->setPointSize(5);
  shelf.put("lines", DebugLinesNode::create())->addLine(points[0], points[1], {.color = {255, 0, 0}, .seconds = 9});

  const Ref<BillboardNode> sign = shelf.put(
      "sign", BillboardNode::create({{0.6f, 0.4f}, {0.5f, 0.75f}, BillboardFacing::Upright, 0.25f, {1, 1, 0, 1}}));
  sign->getMaterial()->baseColorMap = {checks};
  shelf.put("hill", TerrainNode::create({{3, 3}, {0, 0, 0, 0, 1, 0, 0, 0, 0}}, {{0.4f, 0.4f}, 0.5f}))
      ->setMaxPixelError(1);
  shelf.put("pond", WaterNode::create({.size = {0.8f, 0.8f}, .waveLength = 2, .reflectionScale = 0}));

  ParticleSystemOptions options{
      .emitter = {.rate = 20, .shape = emitFromMesh(square, 0.25f), .secondColor = glm::vec4(1, 0, 0, 1)},
      .affectors = {createGravityAffector({0, -3, 0}), createDragAffector(0.5f),
                    createAttractionAffector({0, 1, 0}, 0.25f), createRotationAffector({0, 1, 0}),
                    createColorAffector({{1, 1, 1, 1}, {0, 1, 1, 1}}), createSizeAffector({1, 2}),
                    createFadeAffector(0.125f, 0.25f)},
      .space = ParticleSpace::Local,
      .seed = 0xfedcba9876543210};
  shelf.put("sparks", ParticleSystemNode::create(options))->advance(0.5);
}

void addSurroundings(SceneManager& scene, const Ref<Texture>& checks) {
  const Ref<Material> air = Material::create({.shading = Shading::Unlit, .depthMode = DepthMode::Sky});
  air->baseColorMap = {checks};
  MeshData patch = makeSquare();
  for (glm::vec3& position : patch.positions) position.z = -1.0f;
  scene.add(SkyNode::create(Mesh::create(patch), air))->setName("sky");

  scene.addLight({.color = {2, 1, 1}, .intensity = 300, .direction = {0.3f, -0.2f, -1}, .shadow = {true, 256, 20}})
      ->setName("sun");
  const float quarterTurn = std::numbers::pi_v<float> / 2;
  const Ref<LightNode> lamp =
      scene.addLight({LightType::Spot, {0, 1, 0}, 400, {0, 0, 2}, {0, 0, -1}, 9, quarterTurn, quarterTurn});
  lamp->setName("lamp");
  lamp->addChild(LightNode::create({.type = LightType::Point, .intensity = 50}));
  scene.addCamera({0, 0, 1}, {}, {.orthographic = true, .height = 4, .nearPlane = -5, .farPlane = 5})->setName("plan");
  scene.addCamera({0.5f, 1, 5}, {}, {.farPlane = INFINITY})->setName("eye");

  scene.setEnvironment(Environment::create({{2, 1}, {{40, 40, 90}, {90, 60, 30}}}));
  scene.setEnvironmentIntensity(0.5f);
  scene.setEnvironmentRotation(1.0f);
  scene.setEnvironmentVisible(true);
  scene.setAmbientLight({1, 2, 3});
  scene.setExposure(1.0f / 256);
  scene.setToneMapping(ToneMapping::None);
  scene.setFog({FogMode::Linear, Color::fromRgb(0x102030), 2, 40, 0.5f});
  scene.setClipPlanes(std::array{glm::vec4(1, 0, 0, 2.6f)});
}

}  // namespace

Studio::Studio()
    : device(createDevice({.driver = DriverType::Software,
                           .size = {160, 96},
                           .headless = true,
                           .logSink = [this](LogLevel, std::string_view message) { warnings.emplace_back(message); }})),
      scene(device->getSceneManager()) {}

Image Studio::draw() const {
  VideoDriver& driver = device->getVideoDriver();
  driver.beginScene();
  scene.drawAll();
  driver.endScene();
  return driver.readPixels();
}

Ref<ModelNode> Saving::saveAndLoad() {
  first.scene.saveScene(folder / "scene.glb");
  second.scene.clear();
  return second.scene.loadScene(folder / "scene.glb");
}

ModelData makeArm() {
  MeshData strip = makeSquare();
  strip.joints = {{0, 0, 0, 0}, {0, 0, 0, 0}, {1, 0, 0, 0}, {0, 1, 0, 0}};
  strip.jointWeights = {{1, 0, 0, 0}, {1, 0, 0, 0}, {1, 0, 0, 0}, {0.25f, 0.75f, 0, 0}};
  strip.morphTargets = {{"bulge", {{-0.2f, 0, 0}, {}, {}, {}}}};
  return {.meshes = {strip},
          .materials = {{"skin", {.baseColor = {1, 0.5f, 0.25f, 1}}}},
          .nodes = {{.name = "shoulder"},
                    {.name = "elbow", .parent = 0, .position = {0, 0.25f, 0}},
                    {.name = "arm", .parts = {{0, 0}}, .skin = 0}},
          .animations = {{"wave",
                          2.0f,
                          {{1, Property::Rotation, Interpolation::Linear, {0, 1}, {0, 0, 0, 1, 0, 0, 0.6f, 0.8f}},
                           {2, Property::MorphWeights, Interpolation::Step, {0, 0.25f}, {0, 1}, {}, 0.75}}}},
          .skins = {{{0, 1}, {glm::mat4x3(1.0f), makeTransform({0, -0.25f, 0})}}}};
}

void addEverything(SceneManager& scene) {
  const Ref<Texture> checks = Texture::create(makeChecks({255, 255, 255}, {120, 160, 200, 100}));
  Shelf shelf(scene);
  addMaterials(shelf, checks);
  addNodes(shelf, checks);
  addSurroundings(scene, checks);
}

ModelData makeUntidyModel() {
  MeshData skinned = makeSquare();
  skinned.normals = {{0, 0, 5}, {0, 0.1f, 0.1f}, {0, 0, 1}, {3, 0, 3}};
  skinned.tangents = std::vector(4, glm::vec4(4, 0, 0, -1));
  skinned.joints = {{1, 1, 1, 1}, {0, 2, 0, 2}, {2, 1, 0, 0}, {1, 0, 0, 0}};
  skinned.jointWeights = {{1, 2, 3, 4}, {0.1f, 0.1f, 0.1f, 0.1f}, {0, 7, 0, 0}, {0, 0, 0, 0}};
  skinned.morphTargets = {{"\xff\"\n", {}, std::vector(4, glm::vec3(1, 0, 0))}, {}};
  MeshData bare{.positions = {{0.5f, 0, 0}, {1, 0, 0}, {1, 1, 0}}, .tangents = std::vector(3, glm::vec4(0))};
  bare.colors = {{4, -1, 0, 1}, {0, 1, 0, 1}, {0, 0, 1, 2}};
  bare.customAttributes = {{"a b", std::vector(3, glm::vec4(NAN))}, {"a\"b", std::vector(3, glm::vec4(1))}, {}};
  MeshData flat = makeSquare();
  flat.normals.assign(4, glm::vec3(0));
  flat.tangents.assign(4, glm::vec4(0));
  flat.secondTexCoords = std::exchange(flat.texCoords, {});

  ModelData model{.meshes = {skinned, bare, {}, flat}, .textures = {{"\\", makeChecks({255, 0, 0}, {0, 0, 255})}}};
  model.materials = {{.properties = {.baseColor = {2, 1, -1, 3}, .metallic = -1, .roughness = 2, .clearcoat = 5},
                      .baseColorMap = ModelData::Map{.usesSecondTexCoords = true},
                      .clearcoatNormalMap = ModelData::Map()}};
  const glm::mat4x3 sheared(1, 0, 0, 0.5f, 1, 0, 0, 0, 1, -1, 0, 0);
  model.nodes = {{.name = "left", .rotation = {3, 0, 0, 1}},
                 {.name = "right", .position = {0, 0.2f, 0}},
                 {.name = "both", .parts = {{0, 0}, {1, 0}, {2, 0}}, .skin = 0, .morphWeights = {0.5f, 0, 1}},
                 {.name = "gone", .scale = glm::vec3(0), .parts = {{3, 0}}},
                 {.name = "copies", .parts = {{1, 0}}, .instances = {sheared, glm::mat4x3(0.0f)}},
                 {.name = "empty", .parts = {{2, 0}}, .morphWeights = {1}}};
  model.skins = {{{0, 1, 1}}};
  const std::vector<float> spline = {0, 0, 0, 0, 0, 0, 0, 3, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 1, 0, 0, 0, 0};
  model.animations = {{"jump",
                       0,
                       {{1,
                         Property::Position,
                         Interpolation::Linear,
                         {-1, 0, 0, 0.5f, 0.5f, 1},
                         {9, 9, 9, 8, 8, 8, 0, 0, 0, 0, 1, 0, 0.3f, 0, 0, 0, 0, 0}},
                        {1, Property::Scale, Interpolation::Step, {0}, {9, 9, 9}},
                        {1, Property::Scale, Interpolation::CubicSpline, {0}, {0, 0, 0, 1, 2, 1, 0, 0, 0}},
                        {0, Property::Rotation, Interpolation::CubicSpline, {0, 1}, spline},
                        {2, Property::MorphWeights, Interpolation::Linear, {0, 1}, {0, 0, 0, 1, 1, 1}},
                        {5, Property::MorphWeights, Interpolation::Linear, {0}, {1}}}},
                      {"nothing", 3}};
  return model;
}

}  // namespace marsh::test
