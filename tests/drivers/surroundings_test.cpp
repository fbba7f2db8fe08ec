#include <marshlight/scene/primitives.h>

#include <glm/gtc/matrix_transform.hpp>

#include <numbers>

#include "drivers/canvas.h"
#include "drivers/reference_shading.h"
#include "video/environment/studio.h"

namespace marsh::test {
namespace {

/// The integral of `function` over the directions of the sphere, from an even spiral of them.
glm::dvec3 integrateSphere(const std::function<glm::dvec3(const glm::dvec3&)>& function) {
  constexpr int kSamples = 60000;
  glm::dvec3 sum(0.0);
  for (int sample = 0; sample < kSamples; ++sample) {
    const double z = 1.0 - (sample + 0.5) * 2.0 / kSamples;
    const double angle = sample * 2.0 * std::numbers::pi * std::numbers::phi;
    sum += function({glm::dvec2(std::cos(angle), std::sin(angle)) * std::sqrt(1.0 - z * z), z});
  }
  return sum * (4.0 * std::numbers::pi / kSamples);
}

class Surroundings : public Canvas {
 public:
  /// The linear light that a surface with `normal` sends to the camera.
  glm::dvec3 shade(const Material& material, const glm::vec3& normal) {
    MeshData data = squareData();
    for (glm::vec3& position : data.positions) position = position * glm::mat3(view.view);
    data.normals.assign(4, normal);
    return decode(render(data, material).getPixel(32, 32));
  }
};

TEST_P(Surroundings, AWhiteSphereVanishesInEvenLight) {
  background = {180, 180, 180};
  view.ambientLight = decode(background);
  const MeshData sphere = createSphereMesh({.radius = 0.95f})->getData();
  for (const MaterialProperties& properties : {MaterialProperties{.shading = Shading::Lambert},
                                               {.roughness = 0.0f},
                                               {.roughness = 0.4f},
                                               {.roughness = 1.0f},
                                               {.metallic = 1.0f, .roughness = 0.0f}}) {
    EXPECT_TRUE(isNear(render(sphere, *Material::create(properties)), filled(background), 1)) << properties.roughness;
    EXPECT_GT(driver.getStatistics().triangles, 0u);
  }
}

TEST_P(Surroundings, RoughMetalReflectsTheIntegralOfItsBrdf) {
  view.ambientLight = glm::vec3(1.0f);
  for (const float roughness : {0.35f, 0.6f, 1.0f}) {
    const auto metal = Material::create({.baseColor = {1, 0.5f, 0, 1}, .metallic = 1.0f, .roughness = roughness});
    for (const double angle : {0.0, 0.9, 1.35}) {
      const glm::dvec3 normal(std::sin(angle), 0, std::cos(angle));
      const glm::dvec3 albedo =
          integrateSphere([&](const glm::dvec3& light) { return reflected(*metal, normal, {0, 0, 1}, light); });
      EXPECT_TRUE(isNear(encode(shade(*metal, normal)), encode(albedo), 1)) << roughness << " at " << angle;
    }
  }
}

TEST_P(Surroundings, OcclusionDarkensThemByItsStrength) {
  view.ambientLight = glm::vec3(0.8f);
  const auto material = Material::create({.occlusionStrength = 0.5f});
  material->occlusionMap.texture = solidTexture({51, 255, 0});
  const Image expected = filled(encode(glm::dvec3(0.8 * (1 + 0.5 * (0.2 - 1)))));
  EXPECT_TRUE(isNear(renderSquare(*material), expected, 1));
  material->metallicRoughnessMap = material->occlusionMap;
  EXPECT_TRUE(isNear(renderSquare(*material), expected, 1));
}

TEST_P(Surroundings, AMirrorShowsTheStudioInEveryDirection) {
  constexpr float kIntensity = 0.18f;
  view.environmentIntensity = kIntensity;
  view.projection = perspectiveProjection();
  const auto mirror = Material::create({.metallic = 1.0f, .roughness = 0.0f});
  Dice dice(1);
  for (int trial = 0; trial < 12; ++trial) {
    const glm::mat4 camera = dice.rotation();
    view.view = glm::transpose(camera);
    const Image expected = expect([&](int x, int y) {
      const glm::vec3 direction = glm::normalize(glm::mat3(camera) * glm::vec3(centerOf(x, y), 1));
      return encode(studioRadiance(direction) * kIntensity);
    });
    EXPECT_GT(psnr(render(squareData(), *mirror, camera * placed({0, 0, -0.9f})), expected), 40.0) << trial;
  }
}

TEST_P(Surroundings, AMatteSurfaceGathersTheStudiosLight) {
  view.environmentIntensity = 0.5f;
  const auto matte = Material::create({.shading = Shading::Lambert});
  Dice dice(2);
  for (int trial = 0; trial < 12; ++trial) {
    const glm::dvec3 normal(dice.rotation()[0]);
    const glm::dvec3 gathered = integrateSphere([&](const glm::dvec3& light) {
      // The clamped cosine up to its second Legendre polynomial, which is what nine coefficients can hold.
      const double cosine = glm::dot(normal, light);
      const double weight = 0.25 + cosine / 2 + 5.0 / 16 * (1.5 * cosine * cosine - 0.5);
      return glm::dvec3(studioRadiance(light)) * weight / std::numbers::pi;
    });
    EXPECT_TRUE(isNear(encode(shade(*matte, normal)), encode(gathered * 0.5), 1)) << trial;
  }
}

TEST_P(Surroundings, TheStudioLightsAWhiteSphereWellFromEverySide) {
  view.environmentIntensity = 0.5f;
  const auto white = Material::create({.roughness = 1.0f});
  for (int side = 0; side < 12; ++side) {
    view.view = glm::rotate(glm::mat4(1.0f), static_cast<float>(side) * std::numbers::pi_v<float> / 6, {0, 1, 0});
    const auto brightness = [&](float up) {
      return shade(*white, glm::normalize(glm::vec3(0, up, 1)) * glm::mat3(view.view)) / 0.5;
    };
    const glm::dvec3 upperFront = brightness(0.8f);
    EXPECT_NEAR(upperFront.g, 0.9, 0.12) << side;
    EXPECT_EQ(upperFront.r, upperFront.b);
    EXPECT_GT(brightness(-5.0f).g, 0.2) << side;
    EXPECT_LT(brightness(-5.0f).g, 0.45) << side;
  }
}

MARSHLIGHT_ON_EVERY_DRIVER(Surroundings);

}  // namespace
}  // namespace marsh::test
