#version 450
#extension GL_GOOGLE_include_directive : require
#define VARYING out
#include "common.glsl"

// Covers the viewport at the far plane.
layout(location = kPositionLocation) in vec2 corner;

void main() {
  gl_Position = vec4(corner, 0.0, 1.0);
  gl_PointSize = 1.0;
  surfaceTexCoord = corner * 0.5 + 0.5;
}
