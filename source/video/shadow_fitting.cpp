#include "video/shadow_fitting.h"

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "video/camera_frustum.h"

namespace marsh {
namespace {

constexpr float kInfinity = std::numeric_limits<float>::infinity();
/// A cascade ends at most this many times as far away as it starts, as far as four of them allow.
constexpr double kCascadeRatio = 4.0;
/// The widest ratio of depths that cascades are spread over, with the camera inside a receiver's box, and outside all.
constexpr double kWidestRatioInside = 256.0;
constexpr double kWidestRatioOutside = 4096.0;
/// What rounding does to a depth, as a share of the casters' extent. Surfaces are lifted as if no texel were smaller.
constexpr double kDepthNoise = 2e-6;
/// A spot light that is wider than this has six maps, like a point light.
constexpr float kWidestSingleMap = std::numbers::pi_v<float> / 3.0f;

/// The rotation into the space of a light that travels along `axis`, which becomes -Z.
glm::dmat3 lookAlong(const glm::dvec3& axis) {
  const glm::dvec3 z = -glm::normalize(axis);
  const glm::dvec3 x = glm::normalize(glm::cross(std::abs(z.y) > 0.99 ? glm::dvec3(0, 0, -1) : glm::dvec3(0, 1, 0), z));
  return glm::transpose(glm::dmat3(x, glm::cross(z, x), z));
}

Box intersect(const Box& a, const Box& b) {
  return {glm::max(a.min, b.min), glm::min(a.max, b.max)};
}

/// In a directional light's space.
struct ShadowedSpace {
  Box casters;
  /// Around all that a shadow can fall on in the view.
  Box shaded;
  /// The least and the greatest depth of that.
  glm::dvec2 depths{kInfinity, -kInfinity};
  /// The camera is inside a receiver's box, which so says little about how near its surface is.
  bool enclosesCamera = false;
};

ShadowedSpace measure(const ShadowBodies& bodies, const Body* idle, const glm::mat3& toLight,
                      const CameraFrustum& frustum) {
  const glm::mat3 axes = glm::transpose(toLight);
  const glm::vec3 forward = frustum.getForward();
  ShadowedSpace space;
  const auto receiveAt = [&](const glm::vec3& point, const glm::vec3& reach, double depthReach) {
    space.shaded.add({toLight * point - reach, toLight * point + reach});
    const double depth = glm::dot(forward, point);
    space.depths = {std::min(space.depths.x, depth - depthReach), std::max(space.depths.y, depth + depthReach)};
  };
  Box others;
  for (const Body& body : bodies.get()) {
    const glm::vec3 reach(body.getReach(axes[0]), body.getReach(axes[1]), body.getReach(axes[2]));
    const Box box{toLight * body.center - reach, toLight * body.center + reach};
    if (&body != bodies.getLargestFlat()) others.add(box);
    if (body.role.casts && &body != idle) space.casters.add(box);
    if (!body.role.receives) continue;
    if (!frustum.isFarExceededBy(body)) {
      receiveAt(body.center, reach, body.getReach(forward));
      continue;
    }
    const CameraFrustum::Part part = frustum.clip(body);
    for (const glm::vec3& corner : std::span(part.corners).first(part.count)) receiveAt(corner, {}, 0.0);
    space.enclosesCamera = space.enclosesCamera || part.enclosesCamera;
  }
  Box column = intersect(space.casters, others);
  column.min.z = -kInfinity;
  column.max.z = kInfinity;
  space.shaded = intersect(space.shaded, column);

  const Box inView = space.shaded.transformed(glm::mat4x3(glm::transpose(glm::mat3(toLight * forward, {}, {}))));
  space.depths = {std::max<double>(space.depths.x, inView.min.x), std::min<double>(space.depths.y, inView.max.x)};
  return space;
}

/// Fits a map to `area`. Its texels come in few sizes and on a grid that is fixed to the world, so that the edges of
/// shadows stand still while the camera moves.
glm::dmat4 projectCascade(const Box& area, const Box& casters, const glm::dvec3& camera, int side, float& texelSize) {
  const double width = std::max({area.getSize().x, area.getSize().y, 1e-20f});
  const double texel = std::exp2(std::ceil(4.0 * std::log2(width / (side - 2 * kShadowMargin))) / 4.0);
  const glm::dvec3 center = glm::round((glm::dvec3(area.getCenter()) + camera) / texel) * texel - camera;
  const double padding = 0.01 * (casters.getSize().z + width);
  const glm::dvec3 scale(2.0 / (texel * side), 2.0 / (texel * side), 1.0 / (casters.getSize().z + 2.0 * padding));
  glm::dmat4 projection(1.0);
  for (int axis = 0; axis < 3; ++axis) projection[axis][axis] = scale[axis];
  projection[3] = {-scale * glm::dvec3(center.x, center.y, casters.min.z - padding), 1.0};
  texelSize = static_cast<float>(std::max(texel, kDepthNoise * casters.getSize().z));
  return projection;
}

}  // namespace

int countShadowMaps(const Light& light) {
  if (light.type == LightType::Directional) return shaders::kMaxCascades;
  return light.type == LightType::Spot && light.outerConeAngle <= kWidestSingleMap ? 1 : 6;
}

void fitCascades(const Shadow& shadow, int side, const ShadowBodies& bodies, const shaders::ViewUniforms& camera,
                 shaders::DirectionalLight& packed, std::vector<ShadowView>& views) {
  const glm::dmat3 toLight = lookAlong(-packed.towardsLight);
  const Body* const idle = bodies.findIdleCaster({packed.towardsLight, 0.0f});
  const CameraFrustum frustum(camera);
  const ShadowedSpace space = measure(bodies, idle, toLight, frustum);
  const double nearest = std::max(space.depths.x, frustum.getDepths().x);
  const double reach = shadow.distance > 0.0f ? shadow.distance : kInfinity;
  const double farthest = std::min({space.depths.y, frustum.getDepths().y, reach});
  if (space.shaded.isEmpty() || !(nearest <= farthest)) return;

  const double widestRatio = space.enclosesCamera ? kWidestRatioInside : kWidestRatioOutside;
  const double ratio =
      camera.perspective != 0.0f && farthest > 0.0 ? farthest / std::max(nearest, farthest / widestRatio) : 1.0;
  const int count =
      std::clamp(static_cast<int>(std::ceil(std::log(ratio) / std::log(kCascadeRatio))), 1, shaders::kMaxCascades);
  packed.firstShadowMap = static_cast<int>(views.size());
  packed.shadowFadeRate = shadow.distance > 0.0f ? 10.0f / shadow.distance : 0.0f;
  packed.cascadeEnds = glm::vec4(std::numeric_limits<float>::max());
  const auto widthOf = [](const Box& box) { return std::max(box.getSize().x, box.getSize().y); };
  double start = nearest;
  for (int cascade = 0;; ++cascade) {
    const double end = farthest / std::pow(ratio, static_cast<double>(count - 1 - cascade) / count);
    const Box rest = intersect(frustum.getSlice(start, farthest, toLight), space.shaded);
    Box area = intersect(frustum.getSlice(start, end, toLight), space.shaded);
    // A map of its own is wasted on a slice that is nearly as wide as all that is left.
    const bool isLast = cascade == count - 1 || widthOf(area) > 0.7f * widthOf(rest);
    if (isLast) area = rest;
    const bool isUsed = area.min.x <= area.max.x && area.min.y <= area.max.y;
    const glm::dmat4 projection =
        projectCascade(isUsed ? area : space.shaded, space.casters, toLight * glm::dvec3(camera.cameraPosition), side,
                       packed.texelSizes[cascade]);
    views.push_back({projection * glm::dmat4(toLight),
                     -packed.towardsLight,
                     isUsed ? side : 0,
                     idle,
                     {0.0f, 0.0f, 0.0f, kInfinity}});
    if (isLast) return;
    packed.cascadeEnds[cascade] = static_cast<float>(start = end);
  }
}

void fitLocalMaps(const Light& light, int side, const ShadowBodies& bodies, const shaders::ViewUniforms& camera,
                  shaders::LocalLight& packed, std::vector<ShadowView>& views) {
  constexpr std::array<glm::vec3, 6> kFaces = {{{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}}};
  const bool isCube = countShadowMaps(light) == 6;
  const double slope =
      (isCube ? 1.0 : std::max(std::tan(double{light.outerConeAngle}), 1e-3)) * side / (side - 2 * kShadowMargin);
  const Body* const idle = bodies.findIdleCaster({packed.position, 1.0f});
  float reach = 0.0f;
  for (const Body& body : bodies.get()) {
    if (!body.role.casts || &body == idle) continue;
    const glm::vec3 diagonal = glm::abs(body.halfAxes[0]) + glm::abs(body.halfAxes[1]) + glm::abs(body.halfAxes[2]);
    reach = std::max(reach, glm::length(glm::abs(body.center - packed.position) + diagonal));
  }
  if (light.range > 0.0f) reach = std::min(reach, light.range);
  // Depth is the near distance over the distance. A float holds that evenly however small it is, unless the far plane
  // is not stored as 0.
  glm::dmat4 lens(0.0);
  lens[0][0] = lens[1][1] = 1.0 / slope;
  lens[2][3] = -1.0;
  lens[3][2] = std::clamp(reach / 4000.0, 1e-12, camera.storedFarDepth == 0.0f ? 0.02 : 1e30);

  packed.firstShadowMap = static_cast<float>(views.size());
  packed.hasShadowCube = isCube ? 1.0f : 0.0f;
  packed.texelAngle = static_cast<float>(2.0 * slope / side);
  for (const glm::vec3& axis :
       isCube ? std::span<const glm::vec3>(kFaces) : std::span<const glm::vec3>(&packed.direction, 1)) {
    glm::dmat4 toLight(lookAlong(axis));
    toLight[3] = toLight * glm::dvec4(-packed.position, 1.0);
    views.push_back(
        {lens * toLight, axis, side, idle, {packed.position, light.range > 0.0f ? light.range : kInfinity}});
  }
}

}  // namespace marsh
