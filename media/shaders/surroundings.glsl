// The ambient light and the environment.
layout(set = 1, binding = kEnvironmentSlot) uniform sampler2D environmentMap;

vec3 toEnvironmentSpace(vec3 direction) {
  vec2 turn = view.environmentTurn;
  return vec3(turn.x * direction.x - turn.y * direction.z, direction.y, turn.y * direction.x + turn.x * direction.z);
}

// Where an octahedral map of `side` texels holds a direction.
vec2 findInEnvironment(vec3 direction, float side) {
  return toOctahedralSquare(toEnvironmentSpace(direction)) * (0.5 * (side - 1.0) / side) + 0.5;
}

// The radiance that a white matte surface reflects.
vec3 diffuseSurroundings(vec3 normal) {
  vec3 radiance = view.ambient;
  if (hasEnvironment) {
    // A panorama has no polynomial, which would ring around a sun. The lobe of its roughest map is the cosine.
    if (view.irradiance[0].r == 0.0) {
      const float levels = float(kEnvironmentLevels);
      vec2 texCoord = findInEnvironment(normal, float(kEnvironmentSide));
      vec3 root = textureLod(environmentMap, vec2(texCoord.x, (texCoord.y + (levels - 1.0)) * (1.0 / levels)), 0.0).rgb;
      radiance += root * root * view.environmentScale;
    } else {
      vec3 n = toEnvironmentSpace(normal);
      radiance += max(view.irradiance[0].rgb + view.irradiance[1].rgb * n.x + view.irradiance[2].rgb * n.y +
                          view.irradiance[3].rgb * n.z + view.irradiance[4].rgb * (n.x * n.y) +
                          view.irradiance[5].rgb * (n.y * n.z) + view.irradiance[6].rgb * (n.z * n.x) +
                          view.irradiance[7].rgb * (n.z * n.z) + view.irradiance[8].rgb * (n.x * n.x - n.y * n.y),
                      0.0);
    }
  }
  return radiance;
}

// The mean radiance under a specular lobe.
vec3 specularSurroundings(vec3 normal, float normalDotView, vec3 towardsCamera, float roughness) {
  vec3 radiance = view.ambient;
  if (hasEnvironment) {
    // A rough lobe leans from the mirror direction towards the normal.
    vec3 mirror = normal * (2.0 * normalDotView) - towardsCamera;
    vec2 texCoord = findInEnvironment(mix(mirror, normal, roughness * roughness), float(kEnvironmentSide));

    const float levels = float(kEnvironmentLevels);
    float level = roughness * (levels - 1.0);
    float lower = min(floor(level), levels - 2.0);
    texCoord.y = (texCoord.y + lower) * (1.0 / levels);
    vec3 sharper = textureLod(environmentMap, texCoord, 0.0).rgb;
    vec3 rougher = textureLod(environmentMap, vec2(texCoord.x, texCoord.y + 1.0 / levels), 0.0).rgb;
    radiance += mix(sharper * sharper, rougher * rougher, level - lower) * view.environmentScale;
  }
  return radiance;
}
