#include <glm/geometric.hpp>

#include "drivers/canvas.h"
#include "drivers/reference_shading.h"

namespace marsh::test {
namespace {

/// A wall that fills a perspective view, under one light of each type.
class Lighting : public Canvas {
 public:
  Lighting() { view.projection = perspectiveProjection(); }

  Image renderWall(const glm::mat4& transform = glm::mat4(1.0f)) {
    view.lights = lights;
    return render(wall, *material, placed({0, 0, -2}, glm::vec3(4)) * transform);
  }

  /// `slope` is the normal of the wall's plane, and `normal` the one that it is shaded with.
  Image predict(const MaterialProperties& properties, const glm::dvec3& normal, const glm::dvec3& slope = {0, 0, 1}) {
    const bool isPerspective = view.projection[2][3] != 0.0f;
    return expect([&](int x, int y) {
      const glm::dvec3 ray(centerOf(x, y), -1);
      const glm::dvec3 position =
          isPerspective ? ray * (-2 * slope.z / glm::dot(ray, slope)) : glm::dvec3(ray.x, ray.y, -2);
      const glm::dvec3 towardsCamera = isPerspective ? -glm::normalize(ray) : glm::dvec3(0, 0, 1);
      glm::dvec3 sum(properties.emissive);
      for (const Light& light : lights) {
        const Arrival arrival = arrivalAt(light, position);
        sum += reflected(properties, glm::normalize(normal), towardsCamera, arrival.towardsLight) * arrival.illuminance;
      }
      return encode(sum * static_cast<double>(view.exposure));
    });
  }

  MeshData wall = squareData();
  Ref<Material> material = Material::create({.baseColor = {0.8f, 0.5f, 0.2f, 1}});
  std::vector<Light> lights = {
      {.color = {1, 0.9f, 0.8f}, .intensity = 1.2f, .direction = {1, -2, -3}},
      {.type = LightType::Point, .color = {0.2f, 0.5f, 1}, .intensity = 2, .position = {1, -1, -1}, .range = 2.5f},
      {.type = LightType::Spot,
       .intensity = 5,
       .position = {-1, 0, 0},
       .direction = {0.3f, -1, -4},
       .innerConeAngle = 0.2f,
       .outerConeAngle = 0.6f}};
};

TEST_P(Lighting, FollowsTheBrdfOfGltfUnderEachTypeOfLight) {
  const std::vector<Light> all = lights;
  Dice dice(1);
  for (int trial = 0; trial < 40; ++trial) {
    lights = trial % 4 == 3 ? all : std::vector{all[trial % 4]};
    material->baseColor = {dice.inCube(0, 1), 1};
    material->metallic = std::array{0.0f, 1.0f, dice.between(0, 1)}[trial % 3];
    material->roughness = trial == 0 ? 1.0f : dice.between(0.12f, 1);
    const glm::vec3 normal = glm::normalize(glm::vec3(0, 0, 1) + dice.inCube(-0.3f, 0.3f));
    wall.normals.assign(4, normal);
    EXPECT_TRUE(isNear(renderWall(), predict(*material, normal), 1)) << "trial " << trial;
  }
}

TEST_P(Lighting, AnOrthographicCameraLooksTheSameWayEverywhere) {
  view.projection = flatProjection();
  EXPECT_TRUE(isNear(renderWall(), predict(*material, {0, 0, 1}), 1));
}

TEST_P(Lighting, EmissionAddsAndExposureScales) {
  material->emissive = {0.1f, 0.0f, 0.4f};
  view.exposure = 0.6f;
  for (const Shading shading : {Shading::Pbr, Shading::Lambert}) {
    material->shading = shading;
    EXPECT_TRUE(isNear(renderWall(), predict(*material, {0, 0, 1}), 1));
  }
}

TEST_P(Lighting, EveryLightUpToTheLimitsCounts) {
  Dice dice(2);
  lights.clear();
  for (int index = 0; index < 8 + 128; ++index) {
    lights.push_back({.type = index < 8 ? LightType::Directional : LightType::Point,
                      .color = dice.inCube(0, 1),
                      .intensity = index < 8 ? 0.2f : 0.03f,
                      .position = {glm::vec2(dice.inCube(-2, 2)), -1.8f},
                      .direction = {glm::vec2(dice.inCube(-1, 1)), -1}});
  }
  EXPECT_TRUE(isNear(renderWall(), predict(*material, {0, 0, 1}), 1));
}

TEST_P(Lighting, MapsAndVertexColoursMultiplyTheFactors) {
  material->metallic = material->roughness = 0.8f;
  material->emissive = {0.2f, 0.2f, 0.1f};
  material->baseColorMap.texture = solidTexture({200, 150, 250});
  material->metallicRoughnessMap.texture = solidTexture({0, 153, 204});
  material->emissiveMap.texture = solidTexture({100, 0, 255});
  // Occlusion darkens only the light of the surroundings, and there is none.
  material->occlusionMap.texture = solidTexture(kBlack);
  wall.colors.assign(4, {0.5f, 1, 0.75f, 1});
  const MaterialProperties product{
      .baseColor = material->baseColor * wall.colors[0] * glm::vec4(decode({200, 150, 250}), 1),
      .metallic = 0.8f * 0.8f,
      .roughness = 0.8f * 0.6f,
      .emissive = material->emissive * glm::vec3(decode({100, 0, 255}))};
  EXPECT_TRUE(isNear(renderWall(), predict(product, {0, 0, 1}), 1));
}

TEST_P(Lighting, NormalsStayPerpendicularUnderUnevenScale) {
  wall.normals.assign(4, glm::normalize(glm::vec3(1, 1, 2)));
  EXPECT_TRUE(isNear(renderWall(placed({}, {4, 2, 1})), predict(*material, {0.25, 0.5, 2}), 1));
}

TEST_P(Lighting, TrianglesWithoutNormalsAreFlat) {
  wall.normals.clear();
  for (glm::vec3& position : wall.positions) position.z = -0.2f * position.x - 0.1f * position.y;
  const Image expected = predict(*material, {0.2, 0.1, 1}, {0.2, 0.1, 1});
  EXPECT_TRUE(isNear(renderWall(), expected, 1));
  material->doubleSided = true;
  std::ranges::reverse(wall.indices);
  EXPECT_TRUE(isNear(renderWall(), expected, 1));
}

TEST_P(Lighting, ABackFaceIsLitFromItsOwnSide) {
  material->doubleSided = true;
  EXPECT_TRUE(isNear(renderWall(placed({}, {-1, 1, -1})), predict(*material, {0, 0, 1}), 1));
}

TEST_P(Lighting, NormalMapsAgreeWithAndWithoutTangents) {
  material->normalMap.texture = solidTexture({190, 160, 230});
  material->normalScale = 0.6f;
  material->doubleSided = true;
  const glm::dvec3 bump = (glm::dvec3(190, 160, 230) / 127.5 - 1.0) * glm::dvec3(0.6, 0.6, 1);
  // Mirrored textures, mirroring transforms and back faces, in every combination and with every kind of attribute.
  for (int variant = 0; variant < 48; ++variant) {
    const auto sign = [&](int bit) { return (variant >> bit & 1) != 0 ? -1.0f : 1.0f; };
    const glm::vec3 scale(sign(0), sign(1), sign(2));
    wall = squareData();
    for (glm::vec2& texCoord : wall.texCoords) texCoord.x *= sign(3);
    if (variant / 16 == 1) wall.tangents.assign(4, {sign(3), 0, 0, sign(3)});
    if (variant / 16 == 2) wall.normals.clear();
    const glm::dvec3 front = bump * glm::dvec3(sign(3), 1, 1) * glm::dvec3(scale);
    EXPECT_TRUE(isNear(renderWall(placed({}, scale)), predict(*material, scale.z < 0 ? -front : front), 1)) << variant;
  }
}

TEST_P(Lighting, ToneMappingFollowsPbrNeutral) {
  driver.resize({32, 32});
  view.projection = flatProjection();
  view.toneMapping = ToneMapping::Neutral;
  Dice dice(3);
  Image expected;
  const Image picture = render([&] {
    expected = expect([&](int x, int y) {
      material->emissive = dice.inCube(0, std::array{0.1f, 1.0f, 3.0f, 40.0f}[y % 4]);
      drawSquare(*material, onPixel(x, y));
      return encode(mapNeutral(material->emissive));
    });
  });
  EXPECT_TRUE(isNear(picture, expected, 1));
}

MARSHLIGHT_ON_EVERY_DRIVER(Lighting);

}  // namespace
}  // namespace marsh::test
