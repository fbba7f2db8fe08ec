#include "video/view_setup.h"

#include <glm/geometric.hpp>
#include <glm/gtc/matrix_access.hpp>
#include <glm/matrix.hpp>

#include "core/fail.h"
#include "core/finite.h"
#include "video/baked_lighting.h"
#include "video/light_uniforms.h"

namespace marsh {
namespace {

void checkLevel(const char* name, float value) {
  if (!std::isfinite(value) || value < 0.0f) fail("setView: {} must be finite and not negative, not {}", name, value);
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

  const glm::dmat4 viewProjection = glm::dmat4(view.projection) * glm::dmat4(rotation);
  for (int column = 0; column < 4; ++column) {
    const glm::dvec4& clip = viewProjection[column];
    uniforms.viewProjection[column] = glm::dvec4(clip.x, -clip.y, clip.w - clip.z, clip.w);
  }

  const bool perspective = view.projection[2][3] != 0.0f;
  uniforms.perspective = perspective ? 1.0f : 0.0f;
  setup.depthAxis = glm::row(viewProjection, perspective ? 3 : 2);
  setup.mirrored = glm::determinant(rotation) * glm::determinant(glm::dmat2(view.projection)) < 0.0;
  uniforms.handedness = setup.mirrored ? -1.0f : 1.0f;
}

void setUpSurroundings(const View& view, shaders::ViewUniforms& uniforms) {
  checkLevel("exposure", view.exposure);
  checkLevel("environmentIntensity", view.environmentIntensity);
  for (int channel = 0; channel < 3; ++channel) checkLevel("ambientLight", view.ambientLight[channel]);

  uniforms.exposure = view.exposure;
  uniforms.ambient = view.ambientLight * view.exposure;
  const float strength = view.environmentIntensity * view.exposure;
  uniforms.environmentScale = kBakedLighting.environmentScale * strength;
  for (std::size_t term = 0; term < kBakedLighting.irradiance.size(); ++term) {
    const auto [red, green, blue] = kBakedLighting.irradiance[term];
    uniforms.irradiance[term] = glm::vec4(red, green, blue, 0.0f) * strength;
  }
}

}  // namespace

ViewSetup setUpView(const View& view) {
  ViewSetup setup;
  setUpCamera(view, setup);
  setUpSurroundings(view, setup.uniforms);
  setup.droppedLights = !writeLights(view.lights, setup.uniforms);
  setup.features = featureIf(setup.uniforms.environmentScale > 0.0f, shaders::kEnvironmentBit) |
                   featureIf(setup.uniforms.directionalLightCount > 0, shaders::kDirectionalLightsBit) |
                   featureIf(setup.uniforms.localLightCount > 0, shaders::kLocalLightsBit) |
                   featureIf(view.toneMapping == ToneMapping::Neutral, shaders::kNeutralToneMappingBit);
  return setup;
}

}  // namespace marsh
