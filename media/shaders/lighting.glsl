// The light that leaves a surface for the camera.
#include "reflection.glsl"
#include "shadows.glsl"
#include "surroundings.glsl"

layout(set = 1, binding = kSpecularAlbedoSlot) uniform sampler2D specularAlbedoMap;

// The illuminance from the LocalLight at `start` on a surface that faces it, as in KHR_lights_punctual.
vec3 localIlluminance(int start, out vec3 towardsLight) {
  vec4 place = texelFetch(passData, start);
  vec4 intensity = texelFetch(passData, start + 1);
  vec4 axis = texelFetch(passData, start + 2);
  vec3 offset = place.xyz - surfacePosition;
  float distanceSquared = max(dot(offset, offset), 1e-12);
  float inverseDistance = inversesqrt(distanceSquared);
  towardsLight = offset * inverseDistance;
  float reach = distanceSquared * place.w;
  float cone = saturate(axis.w - dot(axis.xyz, towardsLight) * intensity.w);
  return intensity.rgb * (saturate(1.0 - reach * reach) * (cone * cone) * (inverseDistance * inverseDistance));
}

// The start and the length of this pixel's list of lights.
ivec2 findCluster() {
  vec4 clip = view.viewProjection * vec4(surfacePosition, 1.0);
  float depth = (-dot(surfacePosition, view.cameraBackward) - view.clusterNear) * view.clusterInverseDepth;
  const vec3 counts = vec3(kClusterColumns, kClusterRows, kClusterSlices);
  vec3 cell = floor(clamp(vec3(clip.xy * (0.5 / clip.w) + 0.5, sqrt(max(depth, 0.0))) * counts, vec3(0.0), counts - 1.0));
  return ivec2(texelFetch(passData, view.clusterData + int((cell.z * counts.y + cell.y) * counts.x + cell.x)).xy);
}

vec3 addLights(vec3 color, Reflector reflector) {
  // Shadow maps hold the triangles, whatever their normals say.
  vec3 faceNormal = vec3(0.0);
  if (hasShadows) faceNormal = readFaceNormal();
  if (hasDirectionalLights) {
    int count = hasOneDirectionalLight ? 1 : view.directionalLightCount;
    for (int i = 0; i < count; ++i) {
      vec3 illuminance = view.directionalLights[i].illuminance;
      float lit = 1.0;
      if (hasShadows && view.directionalLights[i].firstShadowMap >= 0) {
        lit = readSunShadow(view.directionalLights[i], faceNormal);
      }
      color += reflectLight(reflector, view.directionalLights[i].towardsLight) * (illuminance * lit);
    }
  }
  if (hasSharedLights) {
    for (int i = 0; i < view.sharedLightCount; ++i) {
      int start = view.lightData + i * kLocalLightLength;
      vec3 towardsLight;
      vec3 illuminance = localIlluminance(start, towardsLight);
      vec4 shadow = texelFetch(passData, start + 3);
      if (hasShadows && shadow.x >= 0.0) {
        illuminance *= readLocalShadow(texelFetch(passData, start).xyz, shadow, towardsLight, faceNormal);
      }
      color += reflectLight(reflector, towardsLight) * illuminance;
    }
  }
  if (hasClusteredLights) {
    ivec2 list = findCluster();
    for (int i = 0; i < list.y; ++i) {
      vec3 towardsLight;
      int start = view.lightData + int(texelFetch(passData, view.clusterData + list.x + i).x);
      vec3 illuminance = localIlluminance(start, towardsLight);
      color += reflectLight(reflector, towardsLight) * illuminance;
    }
  }
  return color;
}

// The share of even light from all sides that the specular lobe reflects: reflectance * x + y.
vec2 specularAlbedo(float normalDotView, float roughness) {
  const float side = float(kSpecularAlbedoSide);
  return textureLod(specularAlbedoMap, vec2(normalDotView, roughness) * ((side - 1.0) / side) + 0.5 / side, 0.0).xy;
}

vec3 shadePbr(Surface surface) {
  Reflector reflector = prepareReflector(surface, true);
  vec3 diffuseLight = diffuseSurroundings(surface.normal);
  vec3 specularLight = specularSurroundings(surface.normal, reflector.normalDotView, surface.towardsCamera, surface.roughness);
  vec2 albedo = specularAlbedo(reflector.normalDotView, surface.roughness);
  vec3 color = reflector.diffuseColor * diffuseLight * (1.0 - (kDielectricReflectance * albedo.x + albedo.y)) +
               (reflector.reflectance * albedo.x + albedo.y) * specularLight;
  color = color * surface.occlusion + surface.emissive * view.exposure;
  if (hasClearcoat) {
    vec3 coatLight = specularSurroundings(reflector.coatNormal, reflector.coatNormalDotView, surface.towardsCamera,
                                          reflector.coatRoughness);
    vec2 coatAlbedo = specularAlbedo(reflector.coatNormalDotView, reflector.coatRoughness);
    color = mix(color, coatLight * ((coatAlbedo.x + coatAlbedo.y) * surface.occlusion), reflector.coatShare);
  }
  return toneMap(addLights(color, reflector));
}

vec3 shadeClassic(Surface surface) {
  vec3 light = diffuseSurroundings(surface.normal) * surface.occlusion;
  if (hasLightMap) light += surface.bakedLight * view.exposure;
  vec3 color = surface.baseColor.rgb * light + surface.emissive * view.exposure;
  return toneMap(addLights(color, prepareReflector(surface, false)));
}

vec3 shadeUnlit(Surface surface) {
  vec3 color = surface.baseColor.rgb;
  if (hasLightMap) color *= surface.bakedLight;
  return color + surface.emissive;
}
