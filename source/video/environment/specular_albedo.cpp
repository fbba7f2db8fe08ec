#include "video/environment/specular_albedo.h"

#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "shaders/interface.h"

namespace marsh {
namespace {

constexpr int kSamples = 4096;

// Samples the microfacets that the camera sees, so that each sample's weight is just the share of it that the light
// sees too. On a surface stretched to roughness 1, the directions that they mirror into fill a spherical cap evenly.
glm::dvec2 integrate(double normalDotView, double roughness) {
  const double alpha = roughness * roughness;
  const auto stretch = [&](const glm::dvec3& vector) { return glm::normalize(vector * glm::dvec3(alpha, alpha, 1.0)); };
  const auto slant = [&](double cosine) { return std::sqrt(alpha * alpha + (1.0 - alpha * alpha) * cosine * cosine); };
  const glm::dvec3 view(std::sqrt(1.0 - normalDotView * normalDotView), 0.0, normalDotView);
  const glm::dvec3 stretchedView = stretch(view);

  glm::dvec2 sum(0.0);
  for (int sample = 0; sample < kSamples; ++sample) {
    const double angle = 2.0 * std::numbers::pi * std::numbers::phi * sample;
    const double height = 1.0 - (sample + 0.5) / kSamples * (1.0 + stretchedView.z);
    const double radius = std::sqrt(1.0 - height * height);
    const glm::dvec3 facet =
        stretch(stretchedView + glm::dvec3(radius * std::cos(angle), radius * std::sin(angle), height));
    const double viewDotFacet = glm::dot(view, facet);
    const double normalDotLight = 2.0 * viewDotFacet * facet.z - view.z;
    if (normalDotLight <= 0.0) continue;
    const double lit =
        normalDotLight * (view.z + slant(view.z)) / (view.z * slant(normalDotLight) + normalDotLight * slant(view.z));
    const double grazing = std::pow(1.0 - viewDotFacet, 5);
    sum += glm::dvec2(1.0 - grazing, grazing) * lit;
  }
  return sum / static_cast<double>(kSamples);
}

}  // namespace

std::vector<glm::vec3> tabulateSpecularAlbedo() {
  constexpr int kLast = shaders::kSpecularAlbedoSide - 1;
  std::vector<glm::vec3> table;
  for (int y = 0; y <= kLast; ++y) {
    for (int x = 0; x <= kLast; ++x) {
      table.emplace_back(integrate(std::max(static_cast<double>(x) / kLast, 1e-4), static_cast<double>(y) / kLast),
                         0.0f);
    }
  }
  return table;
}

}  // namespace marsh
