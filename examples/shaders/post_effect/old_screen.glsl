// The curve, the colour fringes, the lines and the dark corners of a picture tube.
uniform float bulge = 0.1;
uniform float lines = 90.0;

vec4 effect(vec2 position) {
  vec2 offset = position * 2.0 - 1.0;
  offset *= 1.0 + bulge * dot(offset, offset) * 0.5;
  vec2 at = offset * 0.5 + 0.5;
  vec3 color = vec3(readPicture(at + offset * 0.004).r, readPicture(at).g, readPicture(at - offset * 0.004).b);
  vec2 frame = 1.0 - smoothstep(0.93, 1.02, abs(offset));
  return vec4(color * frame.x * frame.y * (0.85 + 0.3 * cos(at.y * lines * 6.2832)), 1.0);
}
