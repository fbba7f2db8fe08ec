#include "video/environment/prefilter.h"

#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "shaders/interface.h"
#include "video/octahedral.h"

namespace marsh {
namespace {

constexpr int kSide = shaders::kEnvironmentSide;

glm::vec2 texelCenter(int x, int y) {
  return glm::vec2(x, y) * (2.0f / (kSide - 1)) - 1.0f;
}

/// A small part of the sphere.
struct Patch {
  glm::vec3 direction{0.0f};
  /// Radiance times solid angle, and the solid angle.
  glm::vec4 light{0.0f};
};

Patch integrate(const RadianceFunction& radiance, glm::vec2 center, float width, int samplesAcross) {
  const float step = width / static_cast<float>(samplesAcross);
  Patch patch;
  for (int y = 0; y < samplesAcross; ++y) {
    for (int x = 0; x < samplesAcross; ++x) {
      const glm::vec3 point = toOctahedron(center + (glm::vec2(x, y) + 0.5f) * step - width / 2.0f);
      const float distance = glm::length(point);
      const float solidAngle = step * step / (distance * distance * distance);
      patch.direction += point * (solidAngle / distance);
      patch.light += glm::vec4(radiance(point / distance), 1.0f) * solidAngle;
    }
  }
  patch.direction = glm::normalize(patch.direction);
  return patch;
}

std::vector<Patch> divideSphere(const RadianceFunction& radiance, int patchesAcross) {
  const float width = 2.0f / static_cast<float>(patchesAcross);
  std::vector<Patch> patches;
  for (int y = 0; y < patchesAcross; ++y) {
    for (int x = 0; x < patchesAcross; ++x) {
      patches.push_back(integrate(radiance, (glm::vec2(x, y) + 0.5f) * width - 1.0f, width, 4 * kSide / patchesAcross));
    }
  }
  return patches;
}

/// The mean radiance under the lobe of a surface that faces `axis` and is seen from there.
glm::vec3 convolve(const std::vector<Patch>& patches, const glm::vec3& axis, float roughness) {
  const float alphaSquared = roughness * roughness * roughness * roughness;
  glm::vec4 sum(0.0f);
  for (const Patch& patch : patches) {
    const float cosine = glm::dot(axis, patch.direction);
    if (cosine <= 0.0f) continue;
    const float spread = (1.0f + cosine) * 0.5f * (alphaSquared - 1.0f) + 1.0f;
    sum += patch.light * (cosine / (spread * spread));
  }
  return glm::vec3(sum) / sum.w;
}

// Up to the second band of the spherical harmonics, max(c, 0) is 3/32 + c/2 + 15/32 c^2. Here c is the dot product of
// the normal and d, multiplied out and gathered by the normal's terms.
std::array<glm::vec3, 9> fitIrradiance(const std::vector<Patch>& patches) {
  constexpr float kSquare = 15.0f / 32.0f;
  std::array<glm::vec3, 9> terms{};
  for (const Patch& patch : patches) {
    const glm::vec3 d = patch.direction;
    const float across = (d.x * d.x + d.y * d.y) / 2.0f;
    const std::array factors = {3.0f / 32.0f + kSquare * across,
                                d.x / 2.0f,
                                d.y / 2.0f,
                                d.z / 2.0f,
                                2.0f * kSquare * d.x * d.y,
                                2.0f * kSquare * d.y * d.z,
                                2.0f * kSquare * d.z * d.x,
                                kSquare * (d.z * d.z - across),
                                kSquare * (d.x * d.x - d.y * d.y) / 2.0f};
    for (std::size_t term = 0; term < terms.size(); ++term) {
      terms[term] += glm::vec3(patch.light) * (factors[term] * std::numbers::inv_pi_v<float>);
    }
  }
  return terms;
}

}  // namespace

PrefilteredEnvironment prefilterEnvironment(const RadianceFunction& radiance) {
  PrefilteredEnvironment result;
  const auto addLevel = [&](const auto& texelAt) {
    for (int y = 0; y < kSide; ++y) {
      for (int x = 0; x < kSide; ++x) result.radiance.push_back(texelAt(texelCenter(x, y)));
    }
  };
  addLevel([&](glm::vec2 center) {
    const glm::vec4 light = integrate(radiance, center, 2.0f / (kSide - 1), 4).light;
    return glm::vec3(light) / light.w;
  });

  // Patches only have to be small beside the lobe, which widens with the square of the roughness.
  for (int level = 1; level < shaders::kEnvironmentLevels; ++level) {
    const std::vector<Patch> patches = divideSphere(radiance, std::max(kSide >> (level - 1), 32));
    const float roughness = static_cast<float>(level) / (shaders::kEnvironmentLevels - 1);
    addLevel([&](glm::vec2 center) { return convolve(patches, glm::normalize(toOctahedron(center)), roughness); });
    if (level == 1) result.irradiance = fitIrradiance(patches);
  }
  return result;
}

}  // namespace marsh
