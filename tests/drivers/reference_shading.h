#pragma once

#include <marshlight/assets/material_properties.h>
#include <marshlight/video/view.h>

// The specifications' formulas as they are written there, in double precision. Nothing here comes from the shaders.

namespace marsh::test {

/// glTF 2.0, appendix B, times the cosine of the light's angle. The vectors have unit length.
glm::dvec3 reflected(const MaterialProperties& material, const glm::dvec3& normal, const glm::dvec3& towardsCamera,
                     const glm::dvec3& towardsLight);

struct Arrival {
  glm::dvec3 towardsLight;
  glm::dvec3 illuminance;
};

/// KHR_lights_punctual.
Arrival arrivalAt(const Light& light, const glm::dvec3& position);

/// Khronos PBR Neutral.
glm::dvec3 mapNeutral(const glm::dvec3& color);

}  // namespace marsh::test
