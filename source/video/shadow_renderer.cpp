#include "video/shadow_renderer.h"

#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include <algorithm>
#include <array>

namespace marsh {
namespace {

constexpr int kSmallestSide = 64;
/// How far the filter reads from a position, in texels.
constexpr double kFilterReach = 2.5;

int chooseSide(const Light& light, int halvings) {
  int side = light.type == LightType::Directional ? 2048 : 512;
  if (countShadowMaps(light) == 1) side = 1024;
  return std::max((light.shadow.resolution != 0 ? light.shadow.resolution : side) >> halvings, kSmallestSide);
}

/// How often all maps must be halved to fit one atlas.
int countHalvings(std::span<const ShadowedLight> lights) {
  for (int halvings = 0;; ++halvings) {
    std::size_t area = 0;
    for (const auto& [light, index] : lights) {
      const int side = chooseSide(light, halvings);
      area += Size{side, side * countShadowMaps(light)}.getArea();
    }
    if (area <= Size{kMaxAtlasSide, kMaxAtlasSide}.getArea()) return halvings;
  }
}

/// Tells which bodies cast into a map.
class CasterTest {
 public:
  explicit CasterTest(const ShadowView& view) : view_(view) {
    const glm::dmat4 rows = glm::transpose(view.projection);
    planes_ = {rows[3] + rows[0], rows[3] - rows[0], rows[3] + rows[1], rows[3] - rows[1]};
  }

  bool operator()(const Body& body) const {
    if (!body.role.casts || &body == view_.idle) return false;
    if (body.role.glows && body.contains(view_.sphere)) return false;
    const auto reachesInside = [&](const glm::vec4& plane) {
      return glm::dot(plane, glm::vec4(body.center, 1.0f)) >= -body.getReach(plane);
    };
    const glm::vec3 away = body.center - glm::vec3(view_.sphere);
    return std::ranges::all_of(planes_, reachesInside) &&
           !(glm::dot(away, away) - body.getReach(away) > view_.sphere.w * glm::length(away));
  }

 private:
  const ShadowView& view_;
  std::array<glm::vec4, 4> planes_{};
};

}  // namespace

void ShadowRenderer::add(const DrawSetup* caster, ShadowRole role, const Box& bounds, const Instances& instances,
                         const glm::vec3& camera) {
  const bool hasColors = caster && hasFeature(caster->draw.pipeline.features, shaders::kInstanceColorsBit);
  const std::size_t firstBody = bodies_.get().size();
  const std::size_t firstTransform = transforms_.size();
  const auto firstColor = hasColors ? std::optional(colors_.size()) : std::nullopt;
  for (std::size_t index = 0; index < instances.transforms.size(); ++index) {
    if (!bodies_.add(bounds, instances.transforms[index], camera, role)) continue;
    if (caster) transforms_.push_back(instances.transforms[index]);
    if (hasColors) colors_.push_back(instances.colors[index]);
  }
  if (!caster) return;
  casters_.push_back(
      {*caster, instances.numbers, firstBody, firstTransform, firstColor, transforms_.size() - firstTransform});
}

void ShadowRenderer::clear() {
  bodies_.clear();
  casters_.clear();
  transforms_.clear();
  colors_.clear();
  queue_.clear();
}

TextureHandle ShadowRenderer::render(ViewLights& lights, shaders::ViewUniforms& uniforms,
                                     std::span<const glm::vec4> poses, PassBuilder& reader,
                                     FrameStatistics& statistics) {
  if (casters_.empty() || std::ranges::none_of(bodies_.get(), [](const Body& body) { return body.role.receives; }))
    return {};
  fitMaps(lights, uniforms);
  const Size needed = packShadowMaps(views_);
  if (needed.isEmpty()) return {};
  const AtlasPool::Atlas atlas = atlases_.acquire(needed, reader);

  pass_.begin(atlas.handle, atlas.size, {});
  shaders::ViewUniforms fromLight = uniforms;
  fromLight.poseData = static_cast<int>(pass_.getData().appendAll(poses));
  FrameStatistics counts;
  for (const ShadowView& view : views_) {
    if (view.place.isEmpty()) continue;
    queueCasters(view, uniforms.cameraPosition);
    fromLight.viewProjection = view.projection;
    queue_.flush({pass_, fromLight, view.place}, counts);
    ++statistics.shadowMaps;
  }
  statistics.shadowDrawCalls += counts.drawCalls;
  pass_.execute(backend_, false);
  describeMaps(atlas.size, reader.getData(), uniforms);
  return atlas.handle;
}

void ShadowRenderer::fitMaps(ViewLights& lights, shaders::ViewUniforms& uniforms) {
  views_.clear();
  uniforms.storedFarDepth = backend_.getStoredFarDepth();
  const int halvings = countHalvings(lights.getShadowed());
  for (const auto& [light, index] : lights.getShadowed()) {
    const int side = chooseSide(light, halvings);
    if (light.type == LightType::Directional) {
      fitCascades(light.shadow, side, bodies_, uniforms, uniforms.directionalLights[index], views_);
    } else {
      fitLocalMaps(light, side, bodies_, uniforms, lights.getLocal()[index], views_);
    }
  }
  for (ShadowView& view : views_) {
    if (std::ranges::none_of(bodies_.get(), CasterTest(view))) view.side = 0;
  }
}

void ShadowRenderer::queueCasters(const ShadowView& view, const glm::vec3& camera) {
  const CasterTest castsIntoMap(view);
  for (const Caster& caster : casters_) {
    culledTransforms_.clear();
    culledColors_.clear();
    for (std::size_t index = 0; index < caster.count; ++index) {
      if (!castsIntoMap(bodies_.get()[caster.body + index])) continue;
      culledTransforms_.push_back(transforms_[caster.transform + index]);
      if (caster.color) culledColors_.push_back(colors_[*caster.color + index]);
    }
    if (culledTransforms_.empty()) continue;
    queue_.add(caster.setup, {culledTransforms_, culledColors_, caster.numbers}, camera, view.axis);
  }
}

void ShadowRenderer::describeMaps(Size atlas, AppendBuffer<glm::vec4>& data, shaders::ViewUniforms& uniforms) const {
  const double farDepth = uniforms.storedFarDepth;
  uniforms.inverseAtlasSize = 1.0f / glm::vec2(atlas.width, atlas.height);
  uniforms.shadowData = static_cast<int>(data.size());
  for (const ShadowView& view : views_) {
    const glm::dmat4 rows = glm::transpose(view.projection);
    const double half = view.side / 2.0;
    const glm::dvec2 middle = glm::dvec2(view.place.x, view.place.y) + half;
    // A map without a place has limits that hold nothing.
    const shaders::ShadowMap map{{rows[0] * half + rows[3] * middle.x, rows[1] * half + rows[3] * middle.y,
                                  rows[2] * (1.0 - farDepth) + rows[3] * farDepth, rows[3]},
                                 {middle - (half - kFilterReach), middle + (half - kFilterReach)}};
    data.appendWhole(std::span(&map, 1));
  }
}

}  // namespace marsh
