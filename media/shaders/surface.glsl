// Reads a material at one pixel, and writes the result.
#define VARYING in
#include "common.glsl"

layout(set = 1, binding = kBaseColorSlot) uniform sampler2D baseColorMap;

layout(location = 0) out vec4 fragmentColor;

vec2 texCoordFor(int slot) {
  if (hasSecondTexCoords) {
    if ((material.secondTexCoordSlots & (1 << slot)) != 0) return surfaceSecondTexCoord;
  }
  return surfaceTexCoord;
}

vec4 readBaseColor() {
  vec4 color = material.baseColor;
  if (hasBaseColorMap) {
    vec4 texel = texture(baseColorMap, texCoordFor(kBaseColorSlot));
    if (hasPremultipliedBaseColor) color.rgb *= 1.0 / max(texel.a, 1e-6);
    color *= texel;
  }
  if (hasColors) color *= surfaceColor;
  return color;
}

// The normal of the side that the camera sees, before any normal map.
vec3 readGeometricNormal() {
  if (!hasNormals) return unit(cross(unit(dFdy(surfacePosition)), unit(dFdx(surfacePosition)))) * view.handedness;
  vec3 normal = unit(surfaceNormal);
  if (isDoubleSided) normal *= gl_FrontFacing ? 1.0 : -1.0;
  if (hasOnlyBackFaces) normal = -normal;
  return normal;
}

// Called last, since derivatives are undefined after a discard.
void writeFragment(vec3 color, float alpha) {
  if (hasAlphaMask) {
    if (alpha < material.alphaCutoff) discard;
  }
  fragmentColor = vec4(color, 1.0);
  if (hasAlphaBlend) fragmentColor = vec4(min(color, 1.0), 1.0) * saturate(alpha);
}
