#include "video/light_uniforms.h"

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/gtc/matrix_access.hpp>

#include <algorithm>
#include <array>
#include <optional>

#include "core/finite.h"

namespace marsh {
namespace {

/// Fills a fixed array with the most relevant of the lights that it is offered. The earlier one wins a tie.
template <class Packed, std::size_t Capacity>
class Selection {
 public:
  explicit Selection(std::span<Packed, Capacity> slots) : slots_(slots) {}

  void offer(const Packed& light, float relevance) {
    if (offered_ < Capacity) {
      weakestFirst_[offered_] = {relevance, offered_, offered_};
      slots_[offered_] = light;
      std::push_heap(weakestFirst_.begin(), weakestFirst_.begin() + offered_ + 1, isStronger);
    } else if (relevance > weakestFirst_.front().relevance) {
      std::ranges::pop_heap(weakestFirst_, isStronger);
      Rank& replaced = weakestFirst_.back();
      replaced = {relevance, offered_, replaced.slot};
      slots_[replaced.slot] = light;
      std::ranges::push_heap(weakestFirst_, isStronger);
    }
    ++offered_;
  }

  [[nodiscard]] int getCount() const { return static_cast<int>(std::min(offered_, Capacity)); }
  [[nodiscard]] bool keptAll() const { return offered_ <= Capacity; }

 private:
  struct Rank {
    float relevance;
    std::size_t order;
    std::size_t slot;
  };

  static bool isStronger(const Rank& a, const Rank& b) {
    return a.relevance != b.relevance ? a.relevance > b.relevance : a.order < b.order;
  }

  std::span<Packed, Capacity> slots_;
  std::array<Rank, Capacity> weakestFirst_{};
  std::size_t offered_ = 0;
};

float luminance(const glm::vec3& color) {
  return glm::dot(color, {0.2126f, 0.7152f, 0.0722f});
}

std::optional<shaders::LocalLight> packLocal(const Light& light, const glm::vec3& intensity, const glm::vec3& camera) {
  shaders::LocalLight packed{};
  packed.position = light.position - camera;
  packed.intensity = intensity;
  packed.inverseRangeSquared = light.range > 0.0f ? 1.0f / (light.range * light.range) : 0.0f;
  packed.coneOffset = 1.0f;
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

}  // namespace

bool writeLights(std::span<const Light> lights, shaders::ViewUniforms& uniforms) {
  Selection directional{std::span(uniforms.directionalLights)};
  Selection local{std::span(uniforms.localLights)};
  for (const Light& light : lights) {
    const glm::vec3 emitted = light.color * (light.intensity * uniforms.exposure);
    const glm::vec3 intensity = glm::max(emitted, 0.0f);
    if (!isFinite(emitted) || intensity == glm::vec3(0.0f)) continue;
    if (light.type == LightType::Directional) {
      const glm::vec3 towardsLight = -glm::normalize(light.direction);
      if (isFinite(towardsLight)) directional.offer({{towardsLight, 0.0f}, {intensity, 0.0f}}, luminance(intensity));
    } else if (const auto packed = packLocal(light, intensity, uniforms.cameraPosition)) {
      local.offer(*packed, rate(*packed, light.range, uniforms.viewProjection));
    }
  }
  uniforms.directionalLightCount = directional.getCount();
  uniforms.localLightCount = local.getCount();
  return directional.keptAll() && local.keptAll();
}

}  // namespace marsh
