#version 450
#extension GL_GOOGLE_include_directive : require
#include "surface.glsl"
#include "lighting.glsl"

void main() {
  vec4 baseColor = readBaseColor();
  vec3 normal = readGeometricNormal();

  vec3 light = diffuseSurroundings(normal);
  if (hasDirectionalLights) {
    for (int i = 0; i < view.directionalLightCount; ++i) {
      light += view.directionalLights[i].illuminance.rgb * (1.0 / kPi) *
               max(dot(normal, view.directionalLights[i].towardsLight.xyz), 0.0);
    }
  }
  if (hasLocalLights) {
    for (int i = 0; i < view.localLightCount; ++i) {
      vec3 towardsLight;
      vec3 illuminance = localIlluminance(i, towardsLight);
      light += illuminance * (max(dot(normal, towardsLight), 0.0) * (1.0 / kPi));
    }
  }
  writeFragment(toneMap(baseColor.rgb * light + material.emissive * view.exposure), baseColor.a);
}
