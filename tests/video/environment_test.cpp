#include <gtest/gtest.h>
#include <glm/geometric.hpp>

#include <cmath>

#include "video/baked_lighting.h"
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

// Red is even, green grows along one axis, and blue with the square of it. A convolution scales each such band.
TEST(Prefilter, ScalesEachBandOfTheLightAsTheoryHasIt) {
  const glm::vec3 axis = glm::normalize(glm::vec3(1, 2, -3));
  const auto bands = [&](const glm::vec3& direction, float first, float second) {
    const float cosine = glm::dot(direction, axis);
    return glm::vec3(2.0f, 1.0f + cosine * first, 1.0f + (1.5f * cosine * cosine - 0.5f) * second);
  };
  const PrefilteredEnvironment result = prefilterEnvironment([&](const glm::vec3& d) { return bands(d, 1.0f, 1.0f); });
  ASSERT_EQ(result.radiance.size(), kEnvironmentSize.getArea());

  for (int y = 0; y < kEnvironmentSide; ++y) {
    for (int x = 0; x < kEnvironmentSide; ++x) {
      const glm::vec3 n = texelDirection(x, y);
      const auto texel = [&](int level) {
        return result.radiance[(level * kEnvironmentSide + y) * kEnvironmentSide + x];
      };
      const glm::vec3 matte = bands(n, 2.0f / 3.0f, 0.25f);
      ASSERT_LT(glm::distance(texel(0), bands(n, 1.0f, 1.0f)), 0.02f) << x << ", " << y;
      // At roughness 1 the distribution is even, which leaves the cosine.
      ASSERT_LT(glm::distance(texel(kEnvironmentLevels - 1), matte), 0.005f) << x << ", " << y;
      for (int level = 1; level < kEnvironmentLevels; ++level) ASSERT_NEAR(texel(level).r, 2.0f, 1e-3f);

      const std::array terms = {1.0f, n.x, n.y, n.z, n.x * n.y, n.y * n.z, n.z * n.x, n.z * n.z, n.x * n.x - n.y * n.y};
      glm::vec3 irradiance(0.0f);
      for (std::size_t term = 0; term < terms.size(); ++term) irradiance += result.irradiance[term] * terms[term];
      ASSERT_LT(glm::distance(irradiance, matte), 0.005f) << x << ", " << y;
    }
  }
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
