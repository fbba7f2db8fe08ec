// Neighbouring vertices and pixels take different branches, and leave loops at different turns.
#include "escape.glsl"

uniform int limit = 12;
uniform sampler2D palette;
varying float lift;

void vertex(inout Vertex vertex) {
  for (int i = 0; i < 8; ++i) {
    if (float(i) * 0.25 - 0.9 > vertex.position.x) break;
    lift += 0.1;
  }
  vertex.position.y *= 0.6 + 0.4 * lift;
}

void surface(inout Surface surface) {
  vec2 at = getTexCoord() * 2.0 - 1.0;
  int turns = countTurns(at * 1.2 - vec2(0.5, 0.0), limit);
  if (turns == 4) discard;
  vec3 color = vec3(0.0);
  for (int i = 0; i < turns; ++i) {
    if (i % 3 == 1) continue;
    color += 0.15 * textureLod(palette, vec2(float(i) * 0.11, lift), 0.0).rgb;
  }
  if (turns < limit) {
    surface.baseColor.rgb = color;
  } else {
    surface.metallic = 1.0;
    surface.normal += vec3(sin(at * 9.0) * 0.3, 0.0);
  }
}
