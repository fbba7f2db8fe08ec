// Spreads what is bright over its surroundings.
uniform float radius = 0.03;  // A share of the picture's height.
uniform float strength = 1.0;

vec4 effect(vec2 position) {
  vec2 reach = radius * getPictureSize().y / getPictureSize();
  vec2 direction = vec2(1.0, 0.0);
  vec3 glow = vec3(0.0);
  for (int i = 0; i < 24; ++i) {
    // A spiral that turns by the golden angle covers the disc evenly.
    direction = vec2(-0.7374 * direction.x - 0.6755 * direction.y, 0.6755 * direction.x - 0.7374 * direction.y);
    vec3 color = readPicture(position + direction * reach * (float(i) + 0.5) / 24.0).rgb;
    glow += color * smoothstep(0.6, 1.0, max(color.r, max(color.g, color.b)));
  }
  return readPicture(position) + vec4(glow * strength / 24.0, 0.0);
}
