#include "assets/irrlicht/scene_lights.h"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <algorithm>
#include <numbers>

#include "core/fail.h"

namespace marsh::irrlicht {
namespace {

using LightType = ModelData::Light::Type;

constexpr double kGamma = 2.2;
constexpr std::size_t kMaxProbes = 512;
constexpr std::size_t kProbesInPart = 16;

/// Points on the surfaces that take light.
std::vector<glm::dvec3> findProbes(const SceneParts& parts) {
  const ModelData& model = parts.model;
  std::vector<std::pair<std::size_t, const MeshData*>> lit;
  for (std::size_t node = 0; node < model.nodes.size(); ++node) {
    for (const ModelData::Part& part : model.nodes[node].parts) {
      const bool isLit = model.materials[part.material].properties.shading != Shading::Unlit;
      if (isLit && !model.meshes[part.mesh].positions.empty()) lit.emplace_back(node, &model.meshes[part.mesh]);
    }
  }
  std::vector<glm::dvec3> probes;
  const std::size_t count = std::min(lit.size() * kProbesInPart, kMaxProbes);
  for (std::size_t probe = 0; probe < count; ++probe) {
    const auto& [node, mesh] = lit[probe * lit.size() / count];
    const std::size_t vertex = probe % kProbesInPart * mesh->positions.size() / kProbesInPart;
    probes.emplace_back(parts.getWorld(node) * glm::dvec4(mesh->positions[vertex], 1.0));
  }
  return probes;
}

struct Strength {
  /// Of a light that makes white matte white at a distance of 1.
  double intensity = 1.0;
  /// How much of its ambient colour arrives.
  double share = 1.0;
};

/// Irrlicht divides what is shown by a polynomial of the distance and clips it, where our light falls with the square.
/// This finds the intensity that is nearest at the probes, of which the bright ones count most.
Strength fitStrength(const Attributes& light, const glm::dvec3& position, const std::vector<glm::dvec3>& probes) {
  // Of the angle at which light meets a typical surface.
  constexpr double kCosine = 0.7;
  const float radius = std::max(light.getNumber("Radius", 100.0f), 1e-3f);
  const glm::dvec3 terms = glm::max(light.getTriple("Attenuation", {0.0f, 1.0f / radius, 0.0f}), 0.0f);
  double logSum = 0.0;
  double weights = 0.0;
  double shares = 0.0;
  const auto add = [&](double distance) {
    if (!(distance > 1e-6 && distance < 1e15)) return;
    const double share = 1.0 / std::max(terms.x + (terms.y + terms.z * distance) * distance, 1e-9);
    const double shown = std::min(share * kCosine, 1.0);
    logSum += shown * shown * (kGamma * std::log(shown) + std::log(distance * distance / kCosine));
    shares += shown * shown * std::min(share, 1.0);
    weights += shown * shown;
  };
  for (const glm::dvec3& probe : probes) add(glm::distance(probe, position));
  if (weights == 0.0) add(radius);
  return {std::exp(logSum / weights), shares / weights};
}

Fog readFog(const Attributes& root) {
  const std::string_view type = root.getText("FogType");
  Fog fog{.color = Color::fromLinear(toLinearLight({glm::vec3(root.getColor("FogColor", glm::vec4(1.0f))), 1.0f})),
          .start = root.getNumber("FogStart", 50.0f),
          .end = root.getNumber("FogEnd", 100.0f),
          .density = std::max(root.getNumber("FogDensity", 0.01f), 0.0f)};
  if (type == "FogLinear" && fog.end - fog.start > 1e-6f) fog.mode = FogMode::Linear;
  if (type == "FogExp") fog.mode = FogMode::Exponential;
  if (type == "FogExp2") fog.mode = FogMode::ExponentialSquared;
  return fog;
}

/// Returns the ambient light that it adds, as shown.
glm::vec3 addLight(SceneParts& parts, const SceneNode& node, const std::vector<glm::dvec3>& probes) {
  const Attributes& attributes = node.attributes;
  const std::string_view type = attributes.getText("LightType");
  ModelData::Light light{.name = std::string(attributes.getText("Name")),
                         .color = toLinearLight(attributes.getColor("DiffuseColor", glm::vec4(1.0f)))};
  Strength strength;
  if (type != "Directional") {
    light.type = type == "Spot" ? LightType::Spot : LightType::Point;
    strength = fitStrength(attributes, parts.getWorld(node.holder)[3], probes);
    light.outerConeAngle = std::clamp(glm::radians(attributes.getNumber("OuterCone", 45.0f)), 0.001f, 1.57f);
    // Irrlicht's cone is nearly even, with a hard edge.
    light.innerConeAngle = light.outerConeAngle * 0.8f;
  }
  light.intensity = static_cast<float>(std::numbers::pi * strength.intensity);
  parts.model.nodes[node.holder].light = parts.model.lights.size();
  parts.model.lights.push_back(std::move(light));
  return attributes.getColor("AmbientColor", glm::vec4(0.0f)) * static_cast<float>(strength.share);
}

}  // namespace

SceneSettings addLighting(SceneParts& parts, const std::vector<SceneNode>& lights, const Attributes& root) {
  const std::vector<glm::dvec3> probes = findProbes(parts);
  glm::vec3 ambient = root.getColor("AmbientLight", glm::vec4(0.0f));
  for (const SceneNode& light : lights) {
    try {
      ambient += addLight(parts, light, probes);
    } catch (const Error& error) {
      fail("the light \"{}\": {}", light.attributes.getText("Name"), error.what());
    }
  }
  SceneSettings settings{.ambientLight = toLinearLight({glm::min(ambient, 1.0f), 1.0f})};
  // A scene with next to no light of its own keeps the studio's.
  constexpr float kDimmestAmbient = 0.1f;
  if (std::max({ambient.r, ambient.g, ambient.b}) >= kDimmestAmbient) settings.environmentIntensity = 0.0f;
  if (parts.usesFog()) settings.fog = readFog(root);
  return settings;
}

}  // namespace marsh::irrlicht
