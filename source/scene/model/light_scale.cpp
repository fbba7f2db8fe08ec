#include "scene/model/light_scale.h"

#include <glm/geometric.hpp>

#include <algorithm>
#include <array>

#include "core/finite.h"

namespace marsh {
namespace {

/// Lux.
constexpr double kDimmest = 0.03;
constexpr double kBrightest = 50.0;
constexpr double kWanted = 3.0;

constexpr int kProbesPerSide = 5;
constexpr int kProbeCount = kProbesPerSide * kProbesPerSide * kProbesPerSide;

/// What falls on a surface that faces the light, with no regard to cones and ranges.
double estimateIlluminance(const Light& light, const glm::dvec3& point) {
  const double strength = double{light.intensity} * std::max({light.color.r, light.color.g, light.color.b});
  if (light.type == LightType::Directional) return strength;
  const double distance = glm::distance(glm::dvec3(light.position), point);
  return distance > 0.0 ? strength / (distance * distance) : 0.0;
}

}  // namespace

float chooseLightScale(std::span<const Ref<LightNode>> lights, const Box& bounds) {
  // A file of lights alone is for lighting something else, whose place is unknown.
  if (!isFinite(bounds.getSize())) return 1.0f;
  std::array<double, kProbeCount> illuminances{};
  for (const Ref<LightNode>& node : lights) {
    const Light light = node->getLight();
    for (int probe = 0; probe < kProbeCount; ++probe) {
      const glm::ivec3 cell =
          glm::ivec3(probe, probe / kProbesPerSide, probe / (kProbesPerSide * kProbesPerSide)) % kProbesPerSide;
      const glm::dvec3 share = (glm::dvec3(cell) + 0.5) / double{kProbesPerSide};
      illuminances[probe] += estimateIlluminance(light, glm::dvec3(bounds.min) + share * glm::dvec3(bounds.getSize()));
    }
  }
  // The brightest tenth may burn out, as what is next to a lamp does in a photograph.
  auto* const bright = &illuminances[kProbeCount * 9 / 10];
  std::nth_element(illuminances.data(), bright, illuminances.data() + kProbeCount);
  if (*bright == 0.0 || (*bright >= kDimmest && *bright <= kBrightest)) return 1.0f;
  return static_cast<float>(std::min(kWanted / *bright, double{std::numeric_limits<float>::max()}));
}

}  // namespace marsh
