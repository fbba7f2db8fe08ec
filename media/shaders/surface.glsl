// Reads a material at one pixel.
#define VARYING in
#include "common.glsl"

layout(set = 1, binding = kBaseColorSlot) uniform sampler2D baseColorMap;
layout(set = 1, binding = kMetallicRoughnessSlot) uniform sampler2D metallicRoughnessMap;
layout(set = 1, binding = kNormalSlot) uniform sampler2D normalMap;
layout(set = 1, binding = kOcclusionSlot) uniform sampler2D occlusionMap;
layout(set = 1, binding = kEmissiveSlot) uniform sampler2D emissiveMap;
// The clearcoat's three maps, or the light, detail and sphere maps.
layout(set = 1, binding = kClearcoatSlot) uniform sampler2D firstLayerMap;
layout(set = 1, binding = kClearcoatRoughnessSlot) uniform sampler2D secondLayerMap;
layout(set = 1, binding = kClearcoatNormalSlot) uniform sampler2D thirdLayerMap;

// Directions are unit vectors in world space, and colours are linear light.
struct Surface {
  vec4 baseColor;
  vec3 emissive;
  vec3 normal;
  vec3 geometricNormal;  // Before any normal map.
  vec3 towardsCamera;
  float metallic;
  float roughness;
  float occlusion;
  float clearcoat;
  float clearcoatRoughness;
  vec3 clearcoatNormal;
  vec3 bakedLight;
};

vec2 texCoordFor(int slot) {
  vec2 texCoord = surfaceTexCoord;
  if (hasSecondTexCoords) {
    if ((material.secondTexCoordSlots & (1 << slot)) != 0) texCoord = surfaceSecondTexCoord;
  }
  if (hasMapTransforms) {
    vec3 point = vec3(texCoord, 1.0);
    texCoord = vec2(dot(extended.mapRows[2 * slot].xyz, point), dot(extended.mapRows[2 * slot + 1].xyz, point));
  }
  return texCoord;
}

vec4 readBaseColor() {
  vec4 color = material.baseColor;
  if (hasBaseColorMap) {
    vec4 texel = texture(baseColorMap, texCoordFor(kBaseColorSlot));
    if (hasPremultipliedBaseColor) color.rgb *= 1.0 / max(texel.a, 1e-6);
    color *= texel;
  }
  if (hasColors) {
    color *= surfaceColor;
  } else if (hasInstanceColors) {
    color *= surfaceColor;
  }
  return color;
}

vec3 readFaceNormal() { return unit(cross(unit(dFdy(surfacePosition)), unit(dFdx(surfacePosition)))) * view.handedness; }

// The normal of the side that the camera sees.
vec3 readGeometricNormal() {
  if (!hasNormals) return readFaceNormal();
  vec3 normal = unit(surfaceNormal);
  if (isDoubleSided) normal *= gl_FrontFacing ? 1.0 : -1.0;
  if (hasOnlyBackFaces) normal = -normal;
  return normal;
}

vec3 findTowardsCamera() { return view.perspective != 0.0 ? unit(-surfacePosition) : view.cameraBackward; }

// Leans `normal` by a texel of a normal map, which was read at `texCoord`.
vec3 bend(vec3 normal, vec3 texel, float scale, vec2 texCoord) {
  vec3 bump = texel * 2.0 - 1.0;
  bump.xy *= scale;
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

// What every kind of shading reads.
Surface readSurface() {
  Surface surface;
  surface.baseColor = readBaseColor();
  surface.emissive = material.emissive;
  surface.geometricNormal = readGeometricNormal();
  surface.normal = surface.geometricNormal;
  surface.towardsCamera = findTowardsCamera();
  surface.metallic = material.metallic;
  surface.roughness = material.roughness;
  surface.occlusion = 1.0;
  surface.clearcoat = material.clearcoat;
  surface.clearcoatRoughness = material.clearcoatRoughness;
  surface.clearcoatNormal = surface.geometricNormal;
  surface.bakedLight = vec3(0.0);
  return surface;
}

void readNormalMap(inout Surface surface) {
  if (hasNormalMap) {
    vec2 texCoord = texCoordFor(kNormalSlot);
    surface.normal = bend(surface.normal, texture(normalMap, texCoord).xyz, material.normalScale, texCoord);
  }
}

void readEmissiveMap(inout Surface surface) {
  if (hasEmissiveMap) surface.emissive *= texture(emissiveMap, texCoordFor(kEmissiveSlot)).rgb;
}

void readPbrMaps(inout Surface surface) {
  float occlusion = 1.0;
  if (hasMetallicRoughnessMap) {
    vec3 texel = texture(metallicRoughnessMap, texCoordFor(kMetallicRoughnessSlot)).rgb;
    surface.roughness *= texel.g;
    surface.metallic *= texel.b;
    if (hasPackedOcclusion) occlusion = texel.r;
  }
  if (hasOcclusionMap) occlusion = texture(occlusionMap, texCoordFor(kOcclusionSlot)).r;
  surface.occlusion = 1.0 + material.occlusionStrength * (occlusion - 1.0);
}

void readClearcoatMaps(inout Surface surface) {
  if (hasClearcoatMap) surface.clearcoat *= texture(firstLayerMap, texCoordFor(kClearcoatSlot)).r;
  if (hasClearcoatRoughnessMap) {
    surface.clearcoatRoughness *= texture(secondLayerMap, texCoordFor(kClearcoatRoughnessSlot)).g;
  }
  if (hasClearcoatNormalMap) {
    vec2 texCoord = texCoordFor(kClearcoatNormalSlot);
    surface.clearcoatNormal =
        bend(surface.clearcoatNormal, texture(thirdLayerMap, texCoord).xyz, material.clearcoatNormalScale, texCoord);
  }
}

void readClassicMaps(inout Surface surface) {
  // Twice the byte doubles what is shown, which is its power of 2.2 in linear light. The square is near enough.
  if (hasDetailMap) {
    vec3 detail = texture(secondLayerMap, texCoordFor(kDetailSlot)).rgb * (255.0 / 128.0);
    surface.baseColor.rgb *= detail * detail;
  }
  if (hasSphereMap) {
    // The normal, in the camera's space, of the spot on a distant mirror ball that reflects the same direction.
    vec3 normal = readGeometricNormal();
    vec3 towardsCamera = findTowardsCamera();
    vec3 onBall = unit(normal * (2.0 * dot(normal, towardsCamera)) - towardsCamera + view.cameraBackward);
    vec2 texCoord = vec2(dot(onBall, view.cameraRight), -dot(onBall, view.cameraUp)) * 0.5 + 0.5;
    surface.baseColor.rgb *= texture(thirdLayerMap, texCoord).rgb;
  }
  if (hasLightMap) surface.bakedLight = texture(firstLayerMap, texCoordFor(kLightMapSlot)).rgb * material.lightMapStrength;
}
