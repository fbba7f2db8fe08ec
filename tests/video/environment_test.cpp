#include <gtest/gtest.h>
#include <glm/geometric.hpp>

#include <cmath>
#include <numbers>

#include "core/job_pool.h"
#include "video/baked_lighting.h"
#include "video/environment/irradiance.h"
#include "video/environment/prefilter.h"

namespace marsh::test {
namespace {

using shaders::kEnvironmentLevels;
using shaders::kEnvironmentSide;

glm::vec3 texelDirection(int x, int y) {
  const glm::vec2 square = glm::vec2(x, y) / (kEnvironmentSide - 1.0f) * 2.0f - 1.0f;
  const float up = 1.0f - std::abs(square.x) - std::abs(square.y);
  if (up >= 0.0f) return glm::normalize(glm::vec3(square.x, up, square.y));
  return glm::normalize(glm::vec3(std::copysign(1.0f - std::abs(square.y), square.x), up,
                                  std::copysign(1.0f - std::abs(square.x), square.y)));
}

constexpr double kPi = std::numbers::pi;

glm::dvec3 pixelDirection(int x, int y, Size size) {
  const double down = kPi * (y + 0.5) / size.height;
  const double around = 2.0 * kPi * (x + 0.5) / size.width;
  return {-std::cos(around) * std::sin(down), std::cos(down), -std::sin(around) * std::sin(down)};
}

/// A texel of the square has this much of the sphere. Those on an edge are cut in half.
double texelSolidAngle(int x, int y) {
  const glm::dvec3 direction = glm::abs(texelDirection(x, y));
  const auto share = [](int at) { return at == 0 || at == kEnvironmentSide - 1 ? 0.5 : 1.0; };
  return share(x) * share(y) * std::pow(2.0 / (kEnvironmentSide - 1), 2) *
         std::pow(direction.x + direction.y + direction.z, 3);
}

FloatImage fill(Size size, float radiance) {
  return {size, std::vector<glm::vec3>(size.getArea(), glm::vec3(radiance))};
}

EncodedMaps prefilter(const FloatImage& panorama, int threads = 2) {
  JobPool jobs(threads);
  return prefilterEnvironment(panorama, static_cast<float>(findMeanRadiance(panorama)), jobs);
}

glm::vec3 readTexel(const EncodedMaps& maps, int level, int x, int y) {
  const char16_t* const words = &maps.texels[((level * kEnvironmentSide + y) * kEnvironmentSide + x) * 4];
  const glm::vec3 root = glm::vec3(words[0], words[1], words[2]) / 65535.0f;
  return root * root * maps.scale;
}

// Red is even, green grows along one axis, and blue with the square of it. A convolution scales each such band.
TEST(Prefilter, ScalesEachBandOfTheLightAsTheoryHasIt) {
  const glm::vec3 axis = glm::normalize(glm::vec3(1, 2, -3));
  const auto bands = [&](const glm::vec3& direction, float first, float second) {
    const float cosine = glm::dot(direction, axis);
    return glm::vec3(2.0f, 1.0f + cosine * first, 1.0f + (1.5f * cosine * cosine - 0.5f) * second);
  };
  FloatImage panorama{{300, 150}};
  for (int index = 0; index < 300 * 150; ++index) {
    panorama.pixels.push_back(bands(pixelDirection(index % 300, index / 300, panorama.size), 1.0f, 1.0f));
  }
  const EncodedMaps maps = prefilter(panorama);
  ASSERT_EQ(maps.size, kEnvironmentSize);
  JobPool jobs(1);
  const std::array polynomial = fitIrradiance(gatherLight(panorama, 1.0f, {256, 128}, jobs));

  for (int y = 0; y < kEnvironmentSide; ++y) {
    for (int x = 0; x < kEnvironmentSide; ++x) {
      const glm::vec3 n = texelDirection(x, y);
      const auto texel = [&](int level) { return readTexel(maps, level, x, y); };
      const glm::vec3 matte = bands(n, 2.0f / 3.0f, 0.25f);
      ASSERT_LT(glm::distance(texel(0), bands(n, 1.0f, 1.0f)), 0.02f) << x << ", " << y;
      // At roughness 1 the distribution is even, which leaves the cosine.
      ASSERT_LT(glm::distance(texel(kEnvironmentLevels - 1), matte), 0.005f) << x << ", " << y;
      for (int level = 1; level < kEnvironmentLevels; ++level) ASSERT_NEAR(texel(level).r, 2.0f, 1e-3f);

      const std::array terms = {1.0f, n.x, n.y, n.z, n.x * n.y, n.y * n.z, n.z * n.x, n.z * n.z, n.x * n.x - n.y * n.y};
      glm::vec3 irradiance(0.0f);
      for (std::size_t term = 0; term < terms.size(); ++term) irradiance += polynomial[term] * terms[term];
      ASSERT_LT(glm::distance(irradiance, matte), 0.005f) << x << ", " << y;
    }
  }
}

/// GGX's distribution times the cosine, for light at `angle` from a surface that is seen from its normal.
double lobe(double angle, double roughness) {
  const double alphaSquared = std::pow(roughness, 4);
  const double spread = std::pow(std::cos(angle / 2), 2) * (alphaSquared - 1.0) + 1.0;
  return std::max(std::cos(angle), 0.0) * alphaSquared / (kPi * spread * spread);
}

double integrateLobe(double roughness) {
  constexpr int kSteps = 4000;
  constexpr double kStep = kPi / 2 / kSteps;
  double sum = 0.0;
  for (int step = 0; step < kSteps; ++step)
    sum += lobe((step + 0.5) * kStep, roughness) * std::sin((step + 0.5) * kStep);
  return sum * kStep * 2.0 * kPi;
}

struct SunPlace {
  const char* name;
  Size size;
  int x, y;
};

class OnePixelSun : public testing::TestWithParam<SunPlace> {};

TEST_P(OnePixelSun, KeepsItsEnergyAndTakesTheShapeOfEachLobe) {
  const auto [name, size, sunX, sunY] = GetParam();
  constexpr double kSky = 0.05;
  constexpr double kEnergy = 10.0;
  const double solidAngle =
      2.0 * kPi / size.width * (std::cos(kPi * sunY / size.height) - std::cos(kPi * (sunY + 1) / size.height));
  FloatImage panorama = fill(size, kSky);
  panorama.pixels[sunY * size.width + sunX] += static_cast<float>(kEnergy / solidAngle);
  const glm::dvec3 sun = pixelDirection(sunX, sunY, size);
  const EncodedMaps maps = prefilter(panorama);

  // The software driver's texels have 15 bits. At the sky's level, their steps must be finer than a display's.
  EXPECT_LT(2.0 * std::sqrt(kSky * maps.scale) / 32640.0, 0.00158);
  for (int level = 0; level < kEnvironmentLevels; ++level) {
    const double roughness = level / (kEnvironmentLevels - 1.0);
    const double strength = level == 0 ? 0.0 : kEnergy / integrateLobe(roughness);
    double energy = 0.0;
    double worst = 0.0;
    for (int index = 0; index < kEnvironmentSide * kEnvironmentSide; ++index) {
      const int x = index % kEnvironmentSide;
      const int y = index / kEnvironmentSide;
      const double radiance = readTexel(maps, level, x, y).g;
      energy += (radiance - kSky) * texelSolidAngle(x, y);
      const double angle = std::acos(std::clamp(glm::dot(sun, glm::dvec3(texelDirection(x, y))), -1.0, 1.0));
      // A mirror shows the sun itself, and the slope of any other lobe breaks off at a right angle.
      if (level == 0 ? angle < 0.12 : std::abs(angle - kPi / 2) < 0.15) continue;
      const double expected = kSky + (level == 0 ? 0.0 : strength * lobe(angle, roughness));
      worst = std::max(worst, std::abs(radiance / expected - 1.0));
    }
    EXPECT_NEAR(energy / kEnergy, 1.0, level == 0 ? 0.04 : 0.01) << level;
    EXPECT_LT(worst, level == 1 ? 0.1 : 0.03) << level;
  }
}

INSTANTIATE_TEST_SUITE_P(Prefilter, OnePixelSun,
                         testing::Values(SunPlace{"High", {1024, 512}, 700, 130},
                                         SunPlace{"OnTheSeam", {1100, 550}, 0, 274},
                                         SunPlace{"AtTheZenith", {1500, 750}, 9, 0},
                                         SunPlace{"OnAFold", {512, 256}, 128, 200}),
                         [](const auto& test) { return test.param.name; });

TEST(Prefilter, KeepsEvenLightEvenAtAnySizeAndBrightness) {
  for (const auto& [size, radiance] : {std::pair(Size{1, 1}, 3e38f), {{3, 700}, 1e-20f}, {{2000, 1}, 0.0f}}) {
    const FloatImage panorama = fill(size, radiance);
    JobPool jobs(2);
    for (const EncodedMaps& maps : {prefilter(panorama), makeBackdrop(panorama, radiance, jobs)}) {
      for (std::size_t index = 0; index < maps.texels.size(); index += 4) {
        ASSERT_NEAR(std::pow(maps.texels[index] / 65535.0, 2) * maps.scale, radiance, radiance * 1e-3) << size.width;
      }
    }
  }
}

TEST(Prefilter, IsTheSameOnAnyNumberOfThreads) {
  FloatImage panorama = fill({90, 50}, 0.0f);
  for (std::size_t index = 0; index < panorama.pixels.size(); ++index)
    panorama.pixels[index][index % 3] = index * 7919 % 1009;
  EXPECT_TRUE(prefilter(panorama, 1).texels == prefilter(panorama, 5).texels);
}

TEST(StudioEnvironment, HasNoSeamWhereItsEdgesFold) {
  constexpr int kLast = kEnvironmentSide - 1;
  for (int level = 0; level < kEnvironmentLevels; ++level) {
    const auto red = [&](int x, int y) -> int {
      return kBakedLighting.environment[((level * kEnvironmentSide + y) * kEnvironmentSide + x) * 4];
    };
    for (int along = 0; along <= kLast; ++along) {
      for (const int edge : {0, kLast}) {
        ASSERT_NEAR(red(along, edge), red(kLast - along, edge), 2);
        ASSERT_NEAR(red(edge, along), red(edge, kLast - along), 2);
      }
    }
  }
}

}  // namespace
}  // namespace marsh::test
