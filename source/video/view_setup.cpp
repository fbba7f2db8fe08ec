#include "video/view_setup.h"

#include <glm/geometric.hpp>
#include <glm/gtc/matrix_access.hpp>
#include <glm/matrix.hpp>

#include <numbers>

#include "core/fail.h"
#include "core/finite.h"
#include "video/environment/environment_data.h"
#include "video/view_checks.h"

namespace marsh {
namespace {

void checkLevel(const char* name, float value) {
  if (!std::isfinite(value) || value < 0.0f) fail("setView: {} must be finite and not negative, not {}", name, value);
}

/// Directions land on the far plane. An orthographic camera sees the sky as a usual lens does.
glm::mat4 makeSkyProjection(const View& view, bool perspective) {
  glm::dmat4 lens(view.projection);
  if (!perspective) {
    const double zoom = 1.0 / (std::tan(0.4) * std::hypot(lens[0][1], lens[1][1]));
    lens = glm::dmat4(glm::dmat2(lens) * zoom);
    lens[2][3] = -1.0;
  }
  glm::dmat4 sky = lens * glm::dmat4(glm::dmat3(view.view));
  for (int column = 0; column < 3; ++column) sky[column] *= glm::dvec4(1.0, -1.0, 0.0, 1.0);
  sky[3] = glm::dvec4(0.0);
  return sky;
}

void setUpCamera(const View& view, ViewSetup& setup) {
  if (!isFinite(view.view)) fail("setView: the view matrix is not finite");
  if (!isFinite(view.projection)) fail("setView: the projection matrix is not finite");
  const glm::dmat3 rotation(view.view);
  const glm::dmat3 axes = glm::inverse(rotation);
  shaders::ViewUniforms& uniforms = setup.uniforms;
  uniforms.cameraPosition = -(axes * glm::dvec3(view.view[3]));
  if (!isFinite(uniforms.cameraPosition)) fail("setView: the view matrix has no inverse");
  uniforms.cameraBackward = glm::normalize(axes[2]);
  uniforms.cameraRight = glm::normalize(axes[0]);
  uniforms.cameraUp = glm::normalize(axes[1]);

  const glm::dmat4 viewProjection = glm::dmat4(view.projection) * glm::dmat4(rotation);
  for (int column = 0; column < 4; ++column) {
    const glm::dvec4& clip = viewProjection[column];
    uniforms.viewProjection[column] = glm::dvec4(clip.x, -clip.y, clip.w - clip.z, clip.w);
  }

  const bool perspective = view.projection[2][3] != 0.0f;
  uniforms.perspective = perspective ? 1.0f : 0.0f;
  uniforms.skyProjection = makeSkyProjection(view, perspective);
  setup.depthAxis = glm::row(viewProjection, perspective ? 3 : 2);
  setup.mirrored = glm::determinant(rotation) * glm::determinant(glm::dmat2(view.projection)) < 0.0;
  uniforms.handedness = setup.mirrored ? -1.0f : 1.0f;
}

void setUpSurroundings(const View& view, const EnvironmentLighting& lighting, shaders::ViewUniforms& uniforms) {
  checkLevel("exposure", view.exposure);
  checkLevel("environmentIntensity", view.environmentIntensity);
  for (int channel = 0; channel < 3; ++channel) checkLevel("ambientLight", view.ambientLight[channel]);
  if (!std::isfinite(view.environmentRotation)) fail("setView: environmentRotation is not finite");

  uniforms.environmentTurn = {std::cos(view.environmentRotation), std::sin(view.environmentRotation)};
  uniforms.exposure = view.exposure;
  uniforms.ambient = view.ambientLight * view.exposure;
  const float strength = view.environmentIntensity * view.exposure;
  uniforms.environmentScale = lighting.maps.scale * strength;
  for (std::size_t term = 0; term < lighting.irradiance.size(); ++term) {
    const auto [red, green, blue] = lighting.irradiance[term];
    uniforms.irradiance[term] = glm::vec4(red, green, blue, 0.0f) * strength;
  }
}

void setUpFog(const Fog& fog, ViewSetup& setup) {
  checkFog("setView", fog);
  constexpr float kLog2e = std::numbers::log2e_v<float>;
  setup.hasFog = fog.mode != FogMode::None;
  setup.uniforms.fogColor = fog.color.toLinear();
  glm::vec4& terms = setup.uniforms.fog = {1.0f, 0.0f, 0.0f, 0.0f};
  if (fog.mode == FogMode::Linear) terms = glm::vec4(fog.end, 1.0f, 0.0f, 0.0f) / (fog.end - fog.start);
  if (fog.mode == FogMode::Exponential) terms.z = fog.density * kLog2e;
  if (fog.mode == FogMode::ExponentialSquared) terms.w = fog.density * fog.density * kLog2e;
}

void setUpClipPlanes(std::span<const glm::vec4> planes, ViewSetup& setup) {
  checkClipPlanes("setView", planes);
  setup.hasClipPlanes = !planes.empty();
  const glm::dvec4 camera(setup.uniforms.cameraPosition, 1.0);
  glm::vec4* next = setup.uniforms.clipPlanes;
  for (const glm::vec4& plane : planes) *next++ = glm::vec4(glm::vec3(plane), glm::dot(glm::dvec4(plane), camera));
}

}  // namespace

ViewSetup setUpView(const View& view, const EnvironmentLighting& lighting) {
  ViewSetup setup;
  setUpCamera(view, setup);
  setUpSurroundings(view, lighting, setup.uniforms);
  setUpFog(view.fog, setup);
  setUpClipPlanes(view.clipPlanes, setup);
  for (const Light& light : view.lights) checkShadow("setView", light.shadow);
  if (!std::isfinite(view.time)) fail("setView: time is not finite");
  setup.uniforms.time = view.time;
  setup.environment = view.environment;
  setup.features = featureIf(setup.uniforms.environmentScale > 0.0f, shaders::kEnvironmentBit) |
                   featureIf(view.toneMapping == ToneMapping::Neutral, shaders::kNeutralToneMappingBit);
  return setup;
}

}  // namespace marsh
