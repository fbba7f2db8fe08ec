// Cloth that waves, and is burnt away from its free end.
uniform float wind = 0.1;
uniform vec3 glow = vec3(4.0, 0.7, 0.05);
uniform sampler2D emblem;

attribute float slack;  // 0 at the pole, and 1 at the free end.
varying float wear;

void vertex(inout Vertex vertex) {
  float phase = vertex.position.x * 5.0 + vertex.position.y * 2.0 - getTime() * 4.0;
  float depth = wind * slack;
  vertex.position.z += depth * sin(phase);
  vertex.normal = normalize(vec3(-vec2(5.0, 2.0) * depth * cos(phase), 1.0));
  wear = slack;
}

void surface(inout Surface surface) {
  vec2 at = getTexCoord() * vec2(24.0, 14.0);
  float left = 0.86 - wear + 0.07 * sin(at.y + 1.5 * sin(at.x * 0.7)) + 0.03 * sin(at.x + 2.0 * sin(at.y * 2.1));
  surface.baseColor.rgb = texture(emblem, getTexCoord()).rgb * smoothstep(0.01, 0.12, left);
  surface.emissive = glow * (1.0 - smoothstep(0.0, 0.025, left));
  if (left < 0.0) discard;
}
