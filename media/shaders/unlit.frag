#version 450
#extension GL_GOOGLE_include_directive : require
#include "surface.glsl"

void main() {
  vec4 color = readBaseColor();
  writeFragment(color.rgb + material.emissive, color.a);
}
