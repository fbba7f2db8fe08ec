#version 450
// x and y are in clip space, and z and w in pixels.
layout(location = 0) in vec4 corner;
layout(location = 0) out vec2 place;

void main() {
  gl_Position = vec4(corner.xy, 0.5, 1.0);
  gl_PointSize = 1.0;
  place = corner.zw;
}
