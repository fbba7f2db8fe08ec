#version 450
#extension GL_GOOGLE_include_directive : require
#include "surface.glsl"
#include "lighting.glsl"

layout(set = 1, binding = kMetallicRoughnessSlot) uniform sampler2D metallicRoughnessMap;
layout(set = 1, binding = kNormalSlot) uniform sampler2D normalMap;
layout(set = 1, binding = kOcclusionSlot) uniform sampler2D occlusionMap;
layout(set = 1, binding = kEmissiveSlot) uniform sampler2D emissiveMap;
layout(set = 1, binding = kEnvironmentSlot) uniform sampler2D environmentMap;
layout(set = 1, binding = kSpecularAlbedoSlot) uniform sampler2D specularAlbedoMap;

const float kDielectricReflectance = 0.04;
// Smoother than this, the highlight of a point of light is too small to be sampled.
const float kMinRoughness = 0.045;

struct Surface {
  vec3 normal;
  vec3 towardsCamera;
  float normalDotView;
  vec3 diffuseColor;
  vec3 reflectance;
  float roughness;
};

vec3 applyNormalMap(vec3 normal) {
  vec2 texCoord = texCoordFor(kNormalSlot);
  vec3 bump = texture(normalMap, texCoord).xyz * 2.0 - 1.0;
  bump.xy *= material.normalScale;
  // A back face shows the front's mapped normal, reversed.
  float side = 1.0;
  if (isDoubleSided) side = gl_FrontFacing ? 1.0 : -1.0;
  if (hasOnlyBackFaces) side = -1.0;

  vec3 tangent;
  vec3 bitangent;
  if (hasTangents) {
    tangent = unit(surfaceTangent.xyz);
    bitangent = cross(normal, tangent) * surfaceTangent.w;
    tangent *= side;
  } else {
    // The directions in which u grows and v shrinks, since v runs down the image.
    vec3 alongX = dFdx(surfacePosition);
    vec3 alongY = dFdy(surfacePosition);
    vec2 stepX = dFdx(texCoord);
    vec2 stepY = dFdy(texCoord);
    float orientation = stepX.x * stepY.y < stepY.x * stepX.y ? -side : side;
    tangent = (alongX * stepY.y - alongY * stepX.y) * orientation;
    tangent = unit(tangent - normal * dot(normal, tangent));
    bitangent = cross(normal, tangent);
    bitangent *= dot(bitangent, alongX * stepY.x - alongY * stepX.x) * orientation < 0.0 ? -1.0 : 1.0;
  }
  return unit(tangent * bump.x + bitangent * bump.y + normal * bump.z);
}

float fifthPower(float value) {
  float squared = value * value;
  return squared * squared * value;
}

// The BRDF of the glTF specification's appendix B, times the cosine of the light's angle.
vec3 reflectLight(Surface surface, vec3 towardsLight) {
  vec3 halfway = unit(towardsLight + surface.towardsCamera);
  float normalDotLight = saturate(dot(surface.normal, towardsLight));
  float normalDotHalf = saturate(dot(surface.normal, halfway));
  float grazing = fifthPower(1.0 - saturate(dot(surface.towardsCamera, halfway)));

  float alpha = max(surface.roughness, kMinRoughness) * max(surface.roughness, kMinRoughness);
  float alphaSquared = alpha * alpha;
  float spread = (1.0 - normalDotHalf * normalDotHalf) + normalDotHalf * normalDotHalf * alphaSquared;
  float masking =
      surface.normalDotView * sqrt(alphaSquared + (1.0 - alphaSquared) * normalDotLight * normalDotLight) +
      normalDotLight * sqrt(alphaSquared + (1.0 - alphaSquared) * surface.normalDotView * surface.normalDotView);
  float specular = alphaSquared / (2.0 * kPi * spread * spread * masking);

  vec3 fresnel = surface.reflectance + (1.0 - surface.reflectance) * grazing;
  float transmitted = (1.0 - kDielectricReflectance) / kPi * (1.0 - grazing);
  return (surface.diffuseColor * transmitted + fresnel * specular) * normalDotLight;
}

vec3 specularSurroundings(Surface surface) {
  vec3 radiance = view.ambient;
  if (hasEnvironment) {
    // A rough lobe leans from the mirror direction towards the normal.
    vec3 mirror = surface.normal * (2.0 * surface.normalDotView) - surface.towardsCamera;
    vec3 direction = mix(mirror, surface.normal, surface.roughness * surface.roughness);
    direction *= 1.0 / max(abs(direction.x) + abs(direction.y) + abs(direction.z), 1e-6);
    // The upper hemisphere is the inner diamond, and the lower one folds out into the corners.
    float fold = max(-direction.y, 0.0);
    vec2 square = direction.xz + vec2(direction.x < 0.0 ? -fold : fold, direction.z < 0.0 ? -fold : fold);

    const float side = float(kEnvironmentSide);
    const float levels = float(kEnvironmentLevels);
    float level = surface.roughness * (levels - 1.0);
    float lower = min(floor(level), levels - 2.0);
    vec2 texCoord = square * (0.5 * (side - 1.0) / side) + 0.5;
    texCoord.y = (texCoord.y + lower) * (1.0 / levels);
    vec3 sharper = textureLod(environmentMap, texCoord, 0.0).rgb;
    vec3 rougher = textureLod(environmentMap, vec2(texCoord.x, texCoord.y + 1.0 / levels), 0.0).rgb;
    radiance += mix(sharper, rougher, level - lower) * view.environmentScale;
  }
  return radiance;
}

// The share of even light from all sides that the specular lobe reflects: reflectance * x + y.
vec2 specularAlbedo(float normalDotView, float roughness) {
  const float side = float(kSpecularAlbedoSide);
  return textureLod(specularAlbedoMap, vec2(normalDotView, roughness) * ((side - 1.0) / side) + 0.5 / side, 0.0).xy;
}

void main() {
  vec4 baseColor = readBaseColor();
  float metallic = material.metallic;
  float roughness = material.roughness;
  float occlusion = 1.0;
  if (hasMetallicRoughnessMap) {
    vec3 texel = texture(metallicRoughnessMap, texCoordFor(kMetallicRoughnessSlot)).rgb;
    roughness *= texel.g;
    metallic *= texel.b;
    if (hasPackedOcclusion) occlusion = texel.r;
  }
  if (hasOcclusionMap) occlusion = texture(occlusionMap, texCoordFor(kOcclusionSlot)).r;
  vec3 emitted = material.emissive * view.exposure;
  if (hasEmissiveMap) emitted *= texture(emissiveMap, texCoordFor(kEmissiveSlot)).rgb;

  Surface surface;
  surface.normal = readGeometricNormal();
  if (hasNormalMap) surface.normal = applyNormalMap(surface.normal);
  surface.towardsCamera = view.perspective != 0.0 ? unit(-surfacePosition) : view.cameraBackward;
  surface.normalDotView = clamp(dot(surface.normal, surface.towardsCamera), 1e-4, 1.0);
  surface.diffuseColor = baseColor.rgb * (1.0 - metallic);
  surface.reflectance = kDielectricReflectance * (1.0 - metallic) + baseColor.rgb * metallic;
  surface.roughness = roughness;

  vec3 diffuseLight = diffuseSurroundings(surface.normal);
  vec3 specularLight = specularSurroundings(surface);
  vec2 albedo = specularAlbedo(surface.normalDotView, roughness);
  vec3 color = surface.diffuseColor * diffuseLight * (1.0 - (kDielectricReflectance * albedo.x + albedo.y)) +
               (surface.reflectance * albedo.x + albedo.y) * specularLight;
  color = color * (1.0 + material.occlusionStrength * (occlusion - 1.0)) + emitted;

  if (hasDirectionalLights) {
    for (int i = 0; i < view.directionalLightCount; ++i) {
      color += reflectLight(surface, view.directionalLights[i].towardsLight.xyz) *
               view.directionalLights[i].illuminance.rgb;
    }
  }
  if (hasLocalLights) {
    for (int i = 0; i < view.localLightCount; ++i) {
      vec3 towardsLight;
      vec3 illuminance = localIlluminance(i, towardsLight);
      color += reflectLight(surface, towardsLight) * illuminance;
    }
  }
  writeFragment(toneMap(color), baseColor.a);
}
