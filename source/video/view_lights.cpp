#include "video/view_lights.h"

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/gtc/matrix_access.hpp>

#include <algorithm>
#include <optional>

#include "core/finite.h"

namespace marsh {
namespace {

/// So few lights cost less at every pixel than finding a cluster does.
constexpr std::size_t kFewLights = 4;

float luminance(const glm::vec3& color) {
  return glm::dot(color, {0.2126f, 0.7152f, 0.0722f});
}

std::optional<shaders::LocalLight> packLocal(const Light& light, const glm::vec3& intensity, const glm::vec3& camera) {
  shaders::LocalLight packed{};
  packed.position = light.position - camera;
  packed.intensity = intensity;
  packed.inverseRangeSquared = light.range > 0.0f ? 1.0f / (light.range * light.range) : 0.0f;
  packed.coneOffset = 1.0f;
  packed.firstShadowMap = -1.0f;
  if (light.type == LightType::Spot) {
    packed.direction = glm::normalize(light.direction);
    const float outer = std::cos(light.outerConeAngle);
    packed.coneScale = 1.0f / std::max(std::cos(light.innerConeAngle) - outer, 0.001f);
    packed.coneOffset = -outer * packed.coneScale;
  }
  if (!isFinite(glm::vec4(packed.position, packed.inverseRangeSquared))) return std::nullopt;
  if (!isFinite(glm::vec4(packed.direction, packed.coneOffset))) return std::nullopt;
  return packed;
}

/// Whether a sphere around `center` reaches inside the four sides of the view.
bool reachesView(const glm::vec3& center, float radius, const glm::mat4& viewProjection) {
  for (int side = 0; side < 4; ++side) {
    const glm::vec4 plane =
        glm::row(viewProjection, 3) + glm::row(viewProjection, side / 2) * (side % 2 == 0 ? 1.0f : -1.0f);
    if (glm::dot(plane, glm::vec4(center, 1.0f)) < -radius * glm::length(glm::vec3(plane))) return false;
  }
  return true;
}

float rate(const shaders::LocalLight& light, float range, const glm::mat4& viewProjection) {
  if (range > 0.0f && !reachesView(light.position, range, viewProjection)) return 0.0f;
  return luminance(light.intensity) / std::max(glm::dot(light.position, light.position), 1e-12f);
}

/// Nothing for a light that is dark or not finite.
std::optional<glm::vec3> findIntensity(const Light& light, float exposure) {
  const glm::vec3 emitted = light.color * (light.intensity * exposure);
  const glm::vec3 intensity = glm::max(emitted, 0.0f);
  if (!isFinite(emitted) || intensity == glm::vec3(0.0f)) return std::nullopt;
  return intensity;
}

}  // namespace

bool ViewLights::set(std::span<const Light> lights, ViewSetup& view) {
  shaders::ViewUniforms& uniforms = view.uniforms;
  shadowed_.clear();
  const bool keptDirectional = chooseDirectional(lights, uniforms);
  const bool keptLocal = chooseLocal(lights, uniforms);
  arrangeLocal(uniforms);
  view.features |= featureIf(uniforms.directionalLightCount > 0, shaders::kDirectionalLightsBit) |
                   featureIf(uniforms.directionalLightCount == 1, shaders::kOneDirectionalLightBit) |
                   featureIf(uniforms.sharedLightCount > 0, shaders::kSharedLightsBit) |
                   featureIf(!clustered_.empty(), shaders::kClusteredLightsBit) |
                   featureIf(!shadowed_.empty(), shaders::kShadowsBit);
  return keptDirectional && keptLocal;
}

void ViewLights::write(AppendBuffer<glm::vec4>& data, shaders::ViewUniforms& uniforms) const {
  uniforms.lightData = static_cast<int>(data.appendWhole(std::span<const shaders::LocalLight>(local_)));
  if (!clustered_.empty()) uniforms.clusterData = static_cast<int>(data.appendAll(clusters_.getData()));
}

// The earlier light wins a tie, and the order stays.
bool ViewLights::keepStrongest(std::vector<Candidate>& candidates, std::size_t limit) {
  if (candidates.size() <= limit) return true;
  const auto end = candidates.begin() + static_cast<std::ptrdiff_t>(limit);
  std::ranges::nth_element(candidates, end, [](const Candidate& a, const Candidate& b) {
    return a.relevance != b.relevance ? a.relevance > b.relevance : a.light < b.light;
  });
  candidates.erase(end, candidates.end());
  std::ranges::sort(candidates, {}, &Candidate::light);
  return false;
}

bool ViewLights::chooseDirectional(std::span<const Light> lights, shaders::ViewUniforms& uniforms) {
  candidates_.clear();
  for (const Light& light : lights) {
    if (light.type != LightType::Directional) continue;
    const auto intensity = findIntensity(light, uniforms.exposure);
    shaders::LocalLight packed{};
    packed.direction = glm::normalize(light.direction);
    if (!intensity || !isFinite(packed.direction)) continue;
    packed.intensity = *intensity;
    candidates_.push_back({&light, luminance(*intensity), packed, light.shadow.enabled});
  }
  const bool keptAll = keepStrongest(candidates_, shaders::kMaxDirectionalLights);
  for (std::size_t index = 0; index < candidates_.size(); ++index) {
    shaders::DirectionalLight& written = uniforms.directionalLights[index];
    written.towardsLight = -candidates_[index].packed.direction;
    written.illuminance = candidates_[index].packed.intensity;
    written.firstShadowMap = -1;
    if (candidates_[index].hasShadow) shadowed_.push_back({*candidates_[index].light, index});
  }
  uniforms.directionalLightCount = static_cast<int>(candidates_.size());
  return keptAll;
}

bool ViewLights::chooseLocal(std::span<const Light> lights, const shaders::ViewUniforms& uniforms) {
  candidates_.clear();
  for (const Light& light : lights) {
    if (light.type == LightType::Directional) continue;
    const auto intensity = findIntensity(light, uniforms.exposure);
    const auto packed = intensity ? packLocal(light, *intensity, uniforms.cameraPosition) : std::nullopt;
    if (packed) candidates_.push_back({&light, rate(*packed, light.range, uniforms.viewProjection), *packed, false});
  }
  const bool keptAll = keepStrongest(candidates_, kMaxLocalLights);

  casting_.clear();
  for (const Candidate& candidate : candidates_) {
    if (candidate.light->shadow.enabled) casting_.push_back(candidate);
  }
  const bool keptShadows = keepStrongest(casting_, kMaxShadowedLocalLights);
  for (const Candidate& caster : casting_) {
    std::ranges::lower_bound(candidates_, caster.light, {}, &Candidate::light)->hasShadow = true;
  }
  return keptAll && keptShadows;
}

void ViewLights::arrangeLocal(shaders::ViewUniforms& uniforms) {
  local_.clear();
  clustered_.clear();
  for (const Candidate& candidate : candidates_) {
    if (candidate.hasShadow) shadowed_.push_back({*candidate.light, local_.size()});
    const bool isShared =
        candidate.hasShadow || candidate.packed.inverseRangeSquared == 0.0f || candidates_.size() <= kFewLights;
    (isShared ? local_ : clustered_).push_back(candidate.packed);
  }
  if (!clustered_.empty()) clusters_.build(clustered_, local_, uniforms);
  uniforms.sharedLightCount = static_cast<int>(local_.size());
  local_.insert(local_.end(), clustered_.begin(), clustered_.end());
}

}  // namespace marsh
