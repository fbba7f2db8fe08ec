// How much of a light reaches the surface, from 0 to 1.
layout(set = 1, binding = kShadowSlot) uniform sampler2DShadow shadowAtlas;

// Lifts the surface clear of its own texels, by as much as the filter reaches down its slope.
vec3 liftSurface(vec3 normal, vec3 towardsLight, float texelSize) {
  float cosine = dot(normal, towardsLight);
  return surfacePosition + normal * (texelSize * (0.4 + 2.0 * sqrt(saturate(1.0 - cosine * cosine))));
}

float compareDepth(float x, float y, float depth) { return textureLod(shadowAtlas, vec3(x, y, depth), 0.0); }

float readShadowMap(int map, vec3 position) {
  int start = view.shadowData + map * kShadowMapLength;
  vec4 point = vec4(position, 1.0);
  float inverseW = 1.0 / dot(texelFetch(passData, start + 3), point);
  vec2 texel = vec2(dot(texelFetch(passData, start), point), dot(texelFetch(passData, start + 1), point)) * inverseW;
  float depth = max(dot(texelFetch(passData, start + 2), point) * inverseW, view.storedFarDepth);
  vec4 limits = texelFetch(passData, start + 4);
  vec2 margins = min(texel - limits.xy, limits.zw - texel);

  // Along each axis, four texels have the weights 1 - f, 2 - f, 1 + f and f. One bilinear read serves each pair.
  vec2 corner = floor(texel - 0.5);
  vec2 fraction = texel - 0.5 - corner;
  vec2 early = 3.0 - 2.0 * fraction;
  vec2 late = 1.0 + 2.0 * fraction;
  vec2 first = (corner - 0.5 + (2.0 - fraction) / early) * view.inverseAtlasSize;
  vec2 second = (corner + 1.5 + fraction / late) * view.inverseAtlasSize;
  float lit = (compareDepth(first.x, first.y, depth) * early.x + compareDepth(second.x, first.y, depth) * late.x) * early.y +
              (compareDepth(first.x, second.y, depth) * early.x + compareDepth(second.x, second.y, depth) * late.x) * late.y;
  return min(margins.x, margins.y) > 0.0 ? lit * (1.0 / 16.0) : 1.0;
}

float readSunShadow(DirectionalLight light, vec3 normal) {
  float depth = -dot(surfacePosition, view.cameraBackward);
  vec3 beyond = vec3(depth > light.cascadeEnds.x ? 1.0 : 0.0, depth > light.cascadeEnds.y ? 1.0 : 0.0,
                     depth > light.cascadeEnds.z ? 1.0 : 0.0);
  float texelSize = light.texelSizes.x + dot(beyond, light.texelSizes.yzw - light.texelSizes.xyz);
  int map = light.firstShadowMap + int(beyond.x + beyond.y + beyond.z);
  float lit = readShadowMap(map, liftSurface(normal, light.towardsLight, texelSize));
  return mix(1.0, lit, saturate(10.0 - depth * light.shadowFadeRate));
}

// `shadow` is the last vec4 of a LocalLight.
float readLocalShadow(vec3 lightPosition, vec4 shadow, vec3 towardsLight, vec3 normal) {
  vec3 position = liftSurface(normal, towardsLight, shadow.z * dot(lightPosition - surfacePosition, towardsLight));
  vec3 away = position - lightPosition;
  vec3 reach = abs(away);
  float face = away.z < 0.0 ? 5.0 : 4.0;
  if (reach.y >= reach.z) face = away.y < 0.0 ? 3.0 : 2.0;
  if (reach.x >= max(reach.y, reach.z)) face = away.x < 0.0 ? 1.0 : 0.0;
  return readShadowMap(int(shadow.x + face * shadow.y), position);
}
