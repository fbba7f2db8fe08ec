#include "drivers/scenes.h"

#include <marshlight/scene/primitives.h>

#include <glm/gtc/matrix_transform.hpp>

namespace marsh::test {
namespace {

/// Smooth colours with hard-edged tiles, some of them transparent.
Ref<Texture> makeTiles(Size size) {
  return Texture::create(makeImage(size, [&](int x, int y) {
    const bool isDark = (x / 16 + y / 16) % 2 == 0;
    return Color{static_cast<std::uint8_t>(x * 255 / size.width), static_cast<std::uint8_t>(isDark ? 60 : 220),
                 static_cast<std::uint8_t>(y * 255 / size.height), static_cast<std::uint8_t>(isDark ? 40 : 255)};
  }));
}

Ref<Texture> makeBumps() {
  return Texture::create(makeImage({128, 128}, [](int x, int y) {
    const auto wave = [](int along) { return static_cast<std::uint8_t>(128 + 60 * std::sin(along * 0.392699)); };
    return Color{wave(x), wave(y), 230};
  }));
}

void scatter(VideoDriver& driver, int count, float size, const std::function<void(Material&, Dice&, int)>& dress) {
  const std::array meshes = {createSphereMesh(), createCubeMesh(), createTorusMesh(), createConeMesh()};
  Dice dice(7);
  for (int index = 0; index < count; ++index) {
    const auto material = Material::create({.baseColor = {dice.inCube(0.2f, 1), 1}});
    dress(*material, dice, index);
    const glm::mat4 place = placed(dice.inCube(-2, 2), glm::vec3(index % 7 == 0 ? -size : size));
    driver.drawMesh(*meshes[index % 4], *material, place * dice.rotation());
  }
}

void drawMaterials(VideoDriver& driver) {
  scatter(driver, 40, 1.0f, [](Material& material, Dice& dice, int index) {
    material.metallic = static_cast<float>(index % 3) / 2;
    material.roughness = dice.between(0, 1);
  });
}

void drawMaps(VideoDriver& driver) {
  const auto tiles = makeTiles({100, 72});
  const auto bumps = makeBumps();
  scatter(driver, 16, 1.6f, [&](Material& material, Dice&, int index) {
    material.metallic = material.roughness = 1.0f;
    material.baseColorMap.texture = material.metallicRoughnessMap.texture = material.emissiveMap.texture = tiles;
    material.occlusionMap.texture = index % 2 == 0 ? tiles : bumps;
    material.normalMap.texture = bumps;
    material.emissive = glm::vec3(index % 3 == 0 ? 0.3f : 0.0f);
  });
}

void drawTransparency(VideoDriver& driver) {
  const auto tiles = makeTiles({64, 64});
  scatter(driver, 30, 1.3f, [&](Material& material, Dice&, int index) {
    material.alphaMode = static_cast<AlphaMode>(index % 3);
    material.shading = static_cast<Shading>(index / 3 % 3);
    material.doubleSided = index % 5 < 3;
    material.baseColorMap.texture = tiles;
  });
}

void drawCrowdOnAFloor(VideoDriver& driver) {
  const auto floor = Material::create({.shading = Shading::Lambert});
  floor->baseColorMap.texture = makeTiles({256, 256});
  driver.drawMesh(*createPlaneMesh({.size = glm::vec2(150), .repeat = glm::vec2(30)}), *floor, placed({0, -1, 0}));
  scatter(driver, 600, 0.12f, [](Material& material, Dice&, int) { material.shading = Shading::Lambert; });
}

void drawPointsAndLines(VideoDriver& driver) {
  MeshData data = createTorusMesh({.radius = 2, .tubeRadius = 0.8f, .segments = 24, .rings = 10})->getData();
  for (const Topology topology : {Topology::Lines, Topology::Points}) {
    data.topology = topology;
    driver.drawMesh(*Mesh::create(data), *Material::create({.baseColor = {0.3f, 0.2f, 0.1f, 1}, .pointSize = 3}),
                    placed({0, topology == Topology::Lines ? 1 : -1, 0}));
  }
}

/// Makes x and y count pixels from the top left.
void viewPixels(VideoDriver& driver) {
  const glm::vec2 size(driver.getTargetSize().width, driver.getTargetSize().height);
  driver.setView({.projection = glm::orthoRH_ZO(0.0f, size.x, size.y, 0.0f, -1.0f, 1.0f)});
}

/// Puts the square upright over these pixels.
glm::mat4 covering(glm::vec2 corner, glm::vec2 size) {
  return placed({corner + size / 2.0f, 0}, {size.x / 2, -size.y / 2, -1});
}

Ref<Material> makeSprite(Ref<Texture> texture, const glm::vec4& color = glm::vec4(1.0f)) {
  auto material = unlit(color);
  material->doubleSided = true;
  material->baseColorMap.texture = std::move(texture);
  return material;
}

void drawTargetWithRedCorner(VideoDriver& driver) {
  const auto square = Mesh::create(squareData());
  const auto target = Texture::createRenderTarget({96, 64});
  driver.setRenderTarget(target, kBlue);
  viewPixels(driver);
  driver.drawMesh(*square, *makeSprite(nullptr, {1, 0, 0, 1}), covering({0, 0}, {32, 16}));
  driver.setRenderTarget(nullptr);
  viewPixels(driver);
  driver.drawMesh(*square, *makeSprite(target), covering({16, 32}, {96, 64}));
}

// A line leaves out the pixel that it ends in, so this one covers x = 200 to x = 300.
void drawLineOf101Pixels(VideoDriver& driver) {
  viewPixels(driver);
  driver.drawMesh(*Mesh::create({.topology = Topology::Lines, .positions = {{200.5f, 8.5f, 0}, {301.5f, 8.5f, 0}}}),
                  *unlit());
}

void drawRepeated3x5Texture(VideoDriver& driver) {
  const auto sprite = makeSprite(Texture::create(Dice(5).noise({3, 5})));
  viewPixels(driver);
  for (const auto& [corner, repeats] :
       {std::pair(glm::vec2(0, 0), 2.0f), {{64, 0}, 8.0f}, {{0, 64}, 17.0f}, {{64, 64}, 40.0f}}) {
    MeshData data = squareData();
    for (glm::vec2& texCoord : data.texCoords) texCoord *= repeats;
    driver.drawMesh(*Mesh::create(data), *sprite, covering(corner, {64, 64}));
  }
}

void drawNegativeScales(VideoDriver& driver) {
  const auto cone = createConeMesh();
  const auto material = Material::create({.baseColor = {0.9f, 0.6f, 0.2f, 1}});
  for (const float x : {-1.0f, 1.0f}) {
    for (const float y : {-1.0f, 1.0f}) {
      driver.drawMesh(*cone, *material, placed({x * 1.3f, y * 1.3f, 0}, glm::vec3(x, y, 1) * 2.0f));
    }
  }
}

// Only the last triangle is on the screen.
void drawMeshOf65538Vertices(VideoDriver& driver) {
  MeshData data{.positions = std::vector(65535, glm::vec3(-9, -9, 0)), .colors = std::vector(65535, glm::vec4(1.0f))};
  data.positions.insert(data.positions.end(), {{16, 112, 0}, {112, 112, 0}, {16, 16, 0}});
  data.colors.insert(data.colors.end(), {{1, 0, 0, 1}, {0, 1, 0, 1}, {0, 0, 1, 1}});
  viewPixels(driver);
  driver.drawMesh(*Mesh::create(data), *makeSprite(nullptr));
}

// Each has its own two pixels, but for the last and large one.
void draw20000Sprites(VideoDriver& driver) {
  std::vector<glm::mat4x3> places;
  places.reserve(20000);
  for (int index = 0; index < 19999; ++index) places.emplace_back(covering({index % 100 * 2, index / 100}, {2, 1}));
  places.emplace_back(covering({208, 84}, {32, 32}));
  const auto sprite = makeSprite(Texture::create(makeImage({2, 1}, [](int x, int) { return x == 0 ? kRed : kGreen; })));
  sprite->baseColorMap.sampler = {Filter::Nearest, Filter::Nearest, MipFilter::None};
  viewPixels(driver);
  driver.drawMeshInstances(*Mesh::create(squareData()), *sprite, places);
}

}  // namespace

// The large maxima are for a few pixels: where APIs may choose different mip levels, so that a mask flips, and line
// ends.
std::vector<Scene> listShadedScenes() {
  return {{"studio", drawMaterials, {0.15, 4}},          {"lights", drawMaterials, {0.15, 4}, true},
          {"maps", drawMaps, {0.6, 40}, true},           {"transparency", drawTransparency, {0.4, 96}, true},
          {"crowd", drawCrowdOnAFloor, {1.2, 36}, true}, {"pointsAndLines", drawPointsAndLines, {0.15, 128}}};
}

std::vector<Scene> listPitfallScenes() {
  return {{"targetWithRedCorner", drawTargetWithRedCorner},
          {.name = "lineOf101Pixels", .draw = drawLineOf101Pixels, .goldenSize = {320, 16}},
          {"repeated3x5Texture", drawRepeated3x5Texture, {0.9, 5}},
          {"negativeScales", drawNegativeScales, {0.06, 2}, true},
          {"meshOf65538Vertices", drawMeshOf65538Vertices, {0.1, 1}},
          {.name = "sprites20000", .draw = draw20000Sprites, .goldenSize = {248, 200}}};
}

Image render(const Scene& scene, VideoDriver& driver, Size size) {
  const std::vector<Light> lights = {
      {.intensity = 2, .direction = {1, -2, -1}},
      {.type = LightType::Point, .color = {1, 0.4f, 0.2f}, .intensity = 9, .position = {2, 1, 3}, .range = 8},
      {.type = LightType::Spot, .color = {0.3f, 0.5f, 1}, .intensity = 40, .position = {-1, 0, 5}}};
  driver.resize(size);
  driver.beginScene();
  driver.setView({.view = glm::lookAt(glm::vec3(1, 1.5f, 3.6f), glm::vec3(0.0f), glm::vec3(0, 1, 0)),
                  .projection = perspectiveProjection(),
                  .lights = std::span(lights).first(scene.hasLights ? 3 : 0),
                  .environmentIntensity = scene.hasLights ? 0.3f : 1.0f});
  scene.draw(driver);
  driver.endScene();
  return driver.readPixels();
}

}  // namespace marsh::test
