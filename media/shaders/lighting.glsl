// The light that reaches a surface, and tone mapping.

// The radiance that a white matte surface reflects from the ambient light and the environment.
vec3 diffuseSurroundings(vec3 n) {
  vec3 radiance = view.ambient;
  if (hasEnvironment) {
    radiance += max(view.irradiance[0].rgb + view.irradiance[1].rgb * n.x + view.irradiance[2].rgb * n.y +
                        view.irradiance[3].rgb * n.z + view.irradiance[4].rgb * (n.x * n.y) +
                        view.irradiance[5].rgb * (n.y * n.z) + view.irradiance[6].rgb * (n.z * n.x) +
                        view.irradiance[7].rgb * (n.z * n.z) + view.irradiance[8].rgb * (n.x * n.x - n.y * n.y),
                    0.0);
  }
  return radiance;
}

// The illuminance from a point or spot light on a surface that faces it, as in KHR_lights_punctual.
vec3 localIlluminance(int index, out vec3 towardsLight) {
  vec3 offset = view.localLights[index].position - surfacePosition;
  float distanceSquared = max(dot(offset, offset), 1e-12);
  float inverseDistance = inversesqrt(distanceSquared);
  towardsLight = offset * inverseDistance;
  float reach = distanceSquared * view.localLights[index].inverseRangeSquared;
  float cone = saturate(view.localLights[index].coneOffset -
                        dot(view.localLights[index].direction, towardsLight) * view.localLights[index].coneScale);
  return view.localLights[index].intensity *
         (saturate(1.0 - reach * reach) * (cone * cone) * (inverseDistance * inverseDistance));
}

// Khronos PBR Neutral.
vec3 toneMap(vec3 color) {
  if (!hasNeutralToneMapping) return color;
  const float fresnel = 0.04;
  const float knee = 0.8 - fresnel;
  const float headroom = 1.0 - knee;
  const float desaturation = 0.15;

  float toe = min(min(color.r, color.g), min(color.b, 2.0 * fresnel));
  color -= toe - toe * toe * (0.25 / fresnel);
  // Below the knee, the new peak is the old one and nothing changes.
  float peak = max(max(color.r, color.g), max(color.b, knee));
  float newPeak = 1.0 - headroom * headroom / (peak + (headroom - knee));
  float saturation = 1.0 / (desaturation * (peak - newPeak) + 1.0);
  return color * (newPeak / peak * saturation) + newPeak * (1.0 - saturation);
}
