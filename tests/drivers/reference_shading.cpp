#include "drivers/reference_shading.h"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace marsh::test {

glm::dvec3 reflected(const MaterialProperties& material, const glm::dvec3& normal, const glm::dvec3& towardsCamera,
                     const glm::dvec3& towardsLight) {
  const glm::dvec3 half = glm::normalize(towardsCamera + towardsLight);
  const double nl = glm::dot(normal, towardsLight);
  const double nv = std::abs(glm::dot(normal, towardsCamera));
  const double nh = glm::dot(normal, half);
  if (nl <= 0.0) return glm::dvec3(0.0);
  const glm::dvec3 color(material.baseColor);
  const glm::dvec3 diffuse = color / std::numbers::pi;
  if (material.shading == Shading::Lambert) return diffuse * nl;

  const double a2 = std::pow(material.roughness, 4);
  const double distribution = a2 / (std::numbers::pi * std::pow(nh * nh * (a2 - 1) + 1, 2));
  const double masking =
      2 * nl * nv / (nv * std::sqrt(a2 + (1 - a2) * nl * nl) + nl * std::sqrt(a2 + (1 - a2) * nv * nv));
  const glm::dvec3 specular(distribution * masking / (4 * nl * nv));
  const double weight = std::pow(1 - std::abs(glm::dot(towardsCamera, half)), 5);
  const glm::dvec3 dielectric = glm::mix(diffuse, specular, 0.04 + 0.96 * weight);
  const glm::dvec3 metal = specular * (color + (1.0 - color) * weight);
  return glm::mix(dielectric, metal, static_cast<double>(material.metallic)) * nl;
}

Arrival arrivalAt(const Light& light, const glm::dvec3& position) {
  const glm::dvec3 axis = glm::normalize(glm::dvec3(light.direction));
  const glm::dvec3 intensity(light.color * light.intensity);
  if (light.type == LightType::Directional) return {-axis, intensity};

  const double distance = glm::distance(glm::dvec3(light.position), position);
  const glm::dvec3 towardsLight = (glm::dvec3(light.position) - position) / distance;
  double attenuation = 1 / (distance * distance);
  if (light.range > 0.0f) attenuation *= std::clamp(1 - std::pow(distance / light.range, 4), 0.0, 1.0);
  if (light.type == LightType::Spot) {
    const double outer = std::cos(light.outerConeAngle);
    const double inside = (glm::dot(axis, -towardsLight) - outer) / (std::cos(light.innerConeAngle) - outer);
    attenuation *= std::pow(std::clamp(inside, 0.0, 1.0), 2);
  }
  return {towardsLight, intensity * attenuation};
}

glm::dvec3 mapNeutral(const glm::dvec3& color) {
  constexpr double kFresnel = 0.04;
  constexpr double kStart = 0.8 - kFresnel;
  const double least = std::min({color.r, color.g, color.b});
  const glm::dvec3 lowered = color - (least <= 2 * kFresnel ? least - least * least / (4 * kFresnel) : kFresnel);
  const double peak = std::max({lowered.r, lowered.g, lowered.b});
  if (peak <= kStart) return lowered;
  const double newPeak = 1 - std::pow(1 - kStart, 2) / (peak + 1 - 2 * kStart);
  const double kept = 1 / (0.15 * (peak - newPeak) + 1);
  return lowered * newPeak / peak * kept + newPeak * (1 - kept);
}

}  // namespace marsh::test
