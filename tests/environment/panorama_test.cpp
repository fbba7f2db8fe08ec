#include <marshlight/assets/image_io.h>
#include <marshlight/io/file_system.h>

#include <glm/gtc/matrix_transform.hpp>

#include <numbers>

#include "drivers/canvas.h"
#include "support/expect_error.h"

namespace marsh::test {
namespace {

constexpr double kPi = std::numbers::pi;

glm::dvec3 getDirection(int x, int y, Size size) {
  const double down = kPi * (y + 0.5) / size.height;
  const double around = 2.0 * kPi * ((x + 0.5) / size.width - 0.5);
  return {std::cos(around) * std::sin(down), std::cos(down), std::sin(around) * std::sin(down)};
}

/// What a white matte surface reflects, summed pixel by pixel.
glm::dvec3 gather(const FloatImage& panorama, const glm::dvec3& normal) {
  const Size size = panorama.size;
  glm::dvec3 sum(0.0);
  for (int y = 0; y < size.height; ++y) {
    const double solidAngle =
        2.0 * kPi / size.width * (std::cos(kPi * y / size.height) - std::cos(kPi * (y + 1) / size.height));
    for (int x = 0; x < size.width; ++x) {
      sum += glm::dvec3(panorama.pixels[y * size.width + x]) * solidAngle *
             std::max(glm::dot(normal, getDirection(x, y, size)), 0.0);
    }
  }
  return sum / kPi;
}

class Panorama : public Canvas {
 public:
  Color shadeMatte(const glm::vec3& normal) {
    MeshData data = squareData();
    data.normals.assign(4, normal);
    return render(data, *Material::create({.shading = Shading::Lambert})).getPixel(32, 32);
  }
};

TEST_P(Panorama, ATinySunLightsMatteByTheCosineAndLeavesTheShadeEven) {
  FloatImage sky{{256, 128}, std::vector<glm::vec3>(std::size_t{256} * 128, glm::vec3(0.02f))};
  sky.pixels[40 * 256 + 170] = {5000.0f, 4000.0f, 2000.0f};
  view.environment = Environment::create(sky);
  view.environmentIntensity = 1.0f;
  const glm::dvec3 sun = getDirection(170, 40, sky.size);
  const glm::dvec3 aside = glm::normalize(glm::cross(sun, {1.0, 2.0, 3.0}));
  for (const double angle : {0.0, 0.7, 1.3, 1.75, 2.2, 2.7, kPi}) {
    const glm::dvec3 normal = sun * std::cos(angle) + aside * std::sin(angle);
    EXPECT_TRUE(isNear(shadeMatte(normal), encode(gather(sky, normal)), 1)) << angle;
  }
}

TEST_P(Panorama, IsSeenBehindAndInAMirrorWhereItsPixelsPoint) {
  const auto colorOf = [](const glm::dvec3& direction) { return direction * 0.4 + 0.5; };
  FloatImage sky{{128, 64}};
  for (int index = 0; index < 128 * 64; ++index)
    sky.pixels.emplace_back(colorOf(getDirection(index % 128, index / 128, sky.size)));
  view.environment = Environment::create(sky);
  view.environmentIntensity = 1.0f;
  view.showsEnvironment = true;
  view.projection = perspectiveProjection();
  const auto mirror = Material::create({.metallic = 1.0f, .roughness = 0.0f});
  Dice dice(1);
  for (int trial = 0; trial < 6; ++trial) {
    const glm::mat4 camera = dice.rotation();
    view.view = glm::transpose(camera);
    view.environmentRotation = static_cast<float>(trial);
    const glm::mat3 toSky(glm::rotate(glm::mat4(1.0f), -view.environmentRotation, {0, 1, 0}) * camera);
    const auto seenAlong = [&](double z) {
      return expect(
          [&](int x, int y) { return encode(colorOf(glm::normalize(toSky * glm::vec3(centerOf(x, y), z)))); });
    };
    EXPECT_TRUE(isNear(render([] {}), seenAlong(-1.0), 2)) << trial;
    EXPECT_TRUE(isNear(render(squareData(), *mirror, camera * placed({0, 0, -0.9f})), seenAlong(1.0), 2)) << trial;
  }
}

TEST_P(Panorama, ARealOneLightsMatteAsItsPixelsAddUp) {
  constexpr const char* kPath = MARSHLIGHT_SAMPLES "/environments/dresden_square_1k.hdr";
  if (!FileSystem().exists(kPath)) GTEST_SKIP() << kPath << " is absent";
  const FloatImage square = loadFloatImage(FileSystem(), kPath);
  view.environment = Environment::create(square);
  view.environmentIntensity = 0.3f;
  const glm::dvec3 normal = glm::normalize(glm::dvec3(1, 1, -2));
  EXPECT_TRUE(isNear(shadeMatte(normal), encode(gather(square, normal) * 0.3), 1));
}

MARSHLIGHT_ON_EVERY_DRIVER(Panorama);

TEST(Environments, RefuseWhatIsNotLight) {
  EXPECT_TRUE(failsWith([] { Environment::create({}); }, {"Environment::create", "empty"}));
  EXPECT_TRUE(failsWith([] { Environment::create({{2, 1}, {glm::vec3(1.0f)}}); }, {"2x1"}));
  for (const float bad : {-1.0f, std::numeric_limits<float>::infinity(), std::numeric_limits<float>::quiet_NaN()}) {
    EXPECT_TRUE(failsWith([&] { Environment::create({{2, 1}, {glm::vec3(1.0f), {1.0f, bad, 1.0f}}}); }, {"(1, 0)"}));
  }
}

}  // namespace
}  // namespace marsh::test
