#include <marshlight/scene/primitives.h>
#include <glm/gtc/matrix_transform.hpp>

#include <numbers>

#include "drivers/canvas.h"
#include "support/expect_error.h"

namespace marsh::test {
namespace {

class Shadows : public Canvas {
 public:
  Shadows() { view.lights = {&light, 1}; }

  /// A floor at z = 0 that fills the view, under an unseen square at z = 1.
  Image renderUnder(const Material& caster, const glm::mat4& place = placed({0, 0, 1}, glm::vec3(0.25f))) {
    return render([&] {
      drawSquare(*matte);
      driver.drawMesh(*square, caster, place, {.shadowOnly = true});
    });
  }

  /// Passes if `picture` is black inside a rectangle of the view and as if lit outside, apart from its edge.
  testing::AssertionResult isDarkInside(const Image& picture, glm::dvec2 low, glm::dvec2 high) {
    const Image lit = renderSquare(*matte);
    return isNear(picture, expect([&](int x, int y) {
                    const glm::dvec2 inside = glm::min(centerOf(x, y) - low, high - centerOf(x, y));
                    const double margin = std::min(inside.x, inside.y);
                    if (std::abs(margin) < 0.05) return picture.getPixel(x, y);
                    return margin > 0.0 ? kBlack : lit.getPixel(x, y);
                  }),
                  0);
  }

  Light light{.direction = {0.5f, 0.0f, -1.0f}, .shadow = {.enabled = true, .resolution = 256}};
  Ref<Mesh> square = Mesh::create(squareData());
  Ref<Material> matte = Material::create({.shading = Shading::Lambert});
};
MARSHLIGHT_ON_EVERY_DRIVER(Shadows);

TEST_P(Shadows, FallWhereEachKindOfLightSendsThem) {
  EXPECT_TRUE(isDarkInside(renderUnder(*matte), {0.25, -0.25}, {0.75, 0.25}));
  for (const LightType type : {LightType::Spot, LightType::Point}) {
    light = {.type = type, .intensity = 8.0f, .position = {0.2f, 0, 2}, .shadow = {.enabled = true}};
    EXPECT_TRUE(isDarkInside(renderUnder(*matte), {-0.7, -0.5}, {0.3, 0.5}));
  }
  // This shadow crosses from the face of the cube that looks down to two of those beside it.
  light.position = {0, 0, 0.5f};
  const Image picture = renderUnder(*matte, placed({0.25f, 0.25f, 0.25f}, glm::vec3(0.15f)));
  EXPECT_EQ(driver.getStatistics().shadowMaps, 3u);
  EXPECT_TRUE(isDarkInside(picture, {0.2, 0.2}, {0.8, 0.8}));
}

TEST_P(Shadows, FollowTheMaterial) {
  const auto caster = Material::create({.alphaMode = AlphaMode::Mask});
  caster->baseColorMap = {Texture::create(makeImage({2, 1}, [](int x, int) { return x == 0 ? kWhite : kClear; })),
                          {.magFilter = Filter::Nearest}};
  EXPECT_TRUE(isDarkInside(renderUnder(*caster), {0.25, -0.25}, {0.5, 0.25}));

  const Image lit = renderSquare(*matte);
  EXPECT_EQ(renderUnder(*Material::create({.castsShadows = false})), lit);
  EXPECT_EQ(renderUnder(*unlit({1, 1, 1, 0.4f}, AlphaMode::Blend)), lit);
  EXPECT_NE(renderUnder(*unlit({1, 1, 1, 0.6f}, AlphaMode::Blend)), lit);
  matte->receivesShadows = false;
  EXPECT_EQ(renderUnder(*caster), lit);
}

TEST_P(Shadows, HaveSoftEdgesAndFollowAPose) {
  light.shadow.resolution = 64;
  MeshData data = squareData();
  data.morphTargets = {{.positions = std::vector(4, glm::vec3(-2, 0, 0))}};
  const std::array weights = {1.0f};
  const Image picture = render([&] {
    drawSquare(*matte);
    driver.drawMesh(*Mesh::create(data), *matte, placed({0, 0, 1}, glm::vec3(0.5f)),
                    {.pose = {.morphWeights = weights}, .shadowOnly = true});
  });
  EXPECT_EQ(picture.getPixel(16, 32), kBlack);
  const int mixed = 64 * 64 - countPixels(picture, kBlack) - countPixels(picture, picture.getPixel(60, 32));
  EXPECT_GT(mixed, 64);
  EXPECT_LT(mixed, 400);
}

TEST_P(Shadows, LeaveLitSurfacesClean) {
  const auto ball = createSphereMesh({.radius = 0.9f});
  const auto draw = [&] { driver.drawMesh(*ball, *matte); };
  const Image shadowed = render(draw);
  EXPECT_EQ(driver.getStatistics().shadowMaps, 1u);
  light.shadow.enabled = false;
  EXPECT_GE(psnr(shadowed, render(draw)), 50.0);
}

TEST_P(Shadows, LeaveCleanWhatHasBentNormalsOrIsHuge) {
  MeshData card = squareData();
  card.normals.assign(4, {-1, 0, 0});
  const auto bent = Mesh::create(card);
  const auto draw = [&] {
    driver.drawMesh(*bent, *matte, placed({0, 0, -1}, glm::vec3(3e4f)));
    driver.drawMesh(*bent, *matte, placed({-0.5f, 0, -2}));
  };
  const Image shadowed = render(draw);
  EXPECT_EQ(driver.getStatistics().shadowMaps, 1u);
  light.shadow.enabled = false;
  EXPECT_EQ(shadowed, render(draw));
}

TEST_P(Shadows, StaySharpOnAThickGroundThatReachesFarOutside) {
  const Image picture = render([&] {
    driver.drawMesh(*createCubeMesh(), *matte, placed({0, 0, -0.5f}, {1000, 1000, 1}));
    driver.drawMesh(*square, *matte, placed({0, 0, 1}, glm::vec3(0.25f)), {.shadowOnly = true});
  });
  EXPECT_TRUE(isDarkInside(picture, {0.25, -0.25}, {0.75, 0.25}));
}

TEST_P(Shadows, LetLightOutOfABulbButNotOutOfABox) {
  light = {.type = LightType::Point, .position = {0, 0, 1}, .shadow = {.enabled = true, .resolution = 64}};
  const auto renderInside = [&](const Material& material) {
    return render([&] {
      drawSquare(*matte);
      driver.drawMesh(*createCubeMesh(), material, placed(light.position), {.shadowOnly = true});
    });
  };
  EXPECT_EQ(renderInside(*unlit()), renderSquare(*matte));
  EXPECT_EQ(renderInside(*matte), filled(kBlack));
}

TEST_P(Shadows, ReachFromNearToFarInCascadesAndFadeAtTheirDistance) {
  driver.resize({128, 128});
  const glm::vec3 eye(3000, 1, -2000);
  view.view = glm::translate(glm::mat4(1.0f), -eye);
  view.projection = perspectiveProjection(0.1f, 500.0f);
  light = {.direction = {0, -1, 0}, .shadow = {.enabled = true, .resolution = 512}};
  const auto plane = createPlaneMesh();
  const auto draw = [&] {
    driver.drawMesh(*plane, *matte, placed(eye - glm::vec3(0, 1, 0), glm::vec3(400)));
    for (const float depth : {2.0f, 8.0f, 40.0f}) {
      driver.drawMesh(*plane, *matte, placed(eye + glm::vec3(depth / 2, 2, -depth), glm::vec3(depth / 2)),
                      {.shadowOnly = true});
    }
  };
  // Row 64 + 64 / d shows the floor at the depth d, and column 96 is half as far to the right.
  const Image picture = render(draw);
  EXPECT_GE(driver.getStatistics().shadowMaps, 3u);
  const Color lit = picture.getPixel(32, 96);
  EXPECT_NE(lit, kBlack);
  for (const int row : {96, 72, 65}) EXPECT_EQ(picture.getPixel(96, row), kBlack) << row;
  for (const int row : {120, 80, 67}) EXPECT_EQ(picture.getPixel(96, row), lit) << row;

  light.shadow.distance = 20.0f;
  const Image faded = render(draw);
  EXPECT_EQ(faded.getPixel(96, 72), kBlack);
  EXPECT_EQ(faded.getPixel(96, 65), lit);
}

TEST_P(Shadows, AreKeptApartForEachViewOfAFrame) {
  const Image picture = render([&] {
    for (int column = 0; column < 8; ++column) {
      light.direction.x = column % 2 == 0 ? 0.5f : -0.5f;
      view.viewport = {8 * column, 0, 8, 64};
      driver.setView(view);
      drawSquare(*matte);
      driver.drawMesh(*square, *matte, placed({0, 0, 1}, glm::vec3(0.4f)), {.shadowOnly = true});
    }
  });
  for (int column = 0; column < 8; ++column) {
    EXPECT_EQ(picture.getPixel(8 * column + 6, 32) == kBlack, column % 2 == 0) << column;
    EXPECT_EQ(picture.getPixel(8 * column + 1, 32) == kBlack, column % 2 != 0) << column;
  }
  light.shadow.resolution = 1000;
  EXPECT_TRUE(failsWith([&] { renderSquare(*matte); }, {"resolution", "1000"}));
}

using ManyLights = Canvas;
MARSHLIGHT_ON_EVERY_DRIVER(ManyLights);

TEST_P(ManyLights, AddUpAsIfEachReachedEveryPixel) {
  Dice dice(7);
  std::vector<Light> lights(300, {.type = LightType::Point});
  for (Light& light : lights) {
    light.position = dice.inCube(-1.0f, 1.0f) * glm::vec3(12, 0.4f, 12) + glm::vec3(0, -0.5f, -11);
    light.color = dice.inCube(0.0f, 0.15f);
    light.range = &light == &lights[9] ? 30.0f : dice.between(0.5f, 2.5f);
  }
  view.lights = lights;
  const auto shade = [&](const glm::dvec3& point) {
    glm::dvec3 sum(0.0);
    for (const Light& light : lights) {
      const glm::dvec3 offset = glm::dvec3(light.position) - point;
      const double distance = glm::length(offset);
      const double window = std::max(1.0 - std::pow(distance / light.range, 4.0), 0.0);
      sum += glm::dvec3(light.color * light.intensity) * (window * offset.y / std::pow(distance, 3.0));
    }
    return encode(glm::min(sum / std::numbers::pi, 1.0));
  };
  const auto floor = createPlaneMesh({.size = {300, 300}});
  const auto draw = [&] {
    driver.drawMesh(*floor, *Material::create({.shading = Shading::Lambert}), placed({0, -1, 0}));
  };

  view.projection = perspectiveProjection();
  const Image ahead = render(draw);
  EXPECT_LT(countPixels(ahead, kBlack), 2600);
  EXPECT_TRUE(isNear(ahead, expect([&](int x, int y) {
                       const glm::dvec3 ray(centerOf(x, y), -1.0);
                       return ray.y < 0.0 ? shade(ray / -ray.y) : kBlack;
                     }),
                     3));

  view.view = glm::lookAt(glm::vec3(0, 0, -11), glm::vec3(0, -1, -11), glm::vec3(0, 0, -1));
  view.projection = flatProjection() * placed({}, {0.1f, 0.1f, 1.0f});
  const auto below = [&](int x, int y) {
    return shade({10.0 * centerOf(x, y).x, -1.0, -11.0 - 10.0 * centerOf(x, y).y});
  };
  EXPECT_TRUE(isNear(render(draw), expect(below), 3));
}

}  // namespace
}  // namespace marsh::test
