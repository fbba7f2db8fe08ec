#version 450
#extension GL_GOOGLE_include_directive : require
#include "fragment.glsl"

// Fills the viewport with the base colour, which is premultiplied, or with a map of the environment. For that,
// `roughness` is the side of the map, `metallic` is its share of the texture's height and `normalScale` is its scale.
void main() {
  fragmentColor = material.baseColor;
  if (hasEnvironment) {
    // The direction lies in both of the planes that project to this column and this row.
    mat4 sky = view.skyProjection;
    vec2 clip = surfaceTexCoord * 2.0 - 1.0;
    vec3 ahead = vec3(sky[0].w, sky[1].w, sky[2].w);
    vec3 direction = cross(vec3(sky[0].x, sky[1].x, sky[2].x) - ahead * clip.x, vec3(sky[0].y, sky[1].y, sky[2].y) - ahead * clip.y);
    vec2 texCoord = findInEnvironment(dot(direction, ahead) < 0.0 ? -direction : direction, material.roughness);
    vec3 root = textureLod(environmentMap, texCoord * vec2(1.0, material.metallic), 0.0).rgb;
    fragmentColor = vec4(toneMap(root * root * material.normalScale), 1.0);
  }
}
