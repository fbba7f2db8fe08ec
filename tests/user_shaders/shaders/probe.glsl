// Shows the input that `show` chooses. Some names are also those of the engine's own GLSL, or of a member.
shading unlit;

uniform int show;
uniform float distance = 0.25;
uniform vec3 color = vec3(0.5, 0.25, 1);
uniform bool view = true;
uniform vec2 pair = vec2(0.5);
uniform float steps[3] = {0.1, 0.2, 3e-1};
uniform mat4 bend = mat4(1.0);
uniform float cut = 2.0;
uniform float fade = 2.0;
uniform float push;
uniform sampler2D picture;
uniform data sampler2D numbers;

attribute vec2 first;
attribute float second;
varying vec3 handed;

struct Sample {
  float distance;
};

void vertex(inout Vertex vertex) {
  handed = vec3(first, second);
  if (show == 9) handed = (getWorldTransform() * vec4(0.0, 0.0, 0.0, 1.0)).xyz;
  if (show == 10) vertex.color = vec4(color, 1.0);
  vertex.position.x += push * texture(numbers, vec2(0.5)).r;
}

void surface(inout Surface surface) {
  vec3 shown = surface.baseColor.rgb;
  Sample own = Sample(distance);
  if (show == 0) shown = view ? color : vec3(own.distance, pair);
  if (show == 1) shown = (bend * vec4(steps[0], steps[1], steps[2], 1.0)).xyz;
  if (show == 2) shown = texture(picture, getTexCoord()).rgb;
  if (show == 3) shown = texture(numbers, getTexCoord()).rgb;
  if (show == 4 || show == 9) shown = handed;
  if (show == 5) shown = vec3(getScreenPosition(), getTime());
  if (show == 6) shown = getWorldPosition() * 0.5 + 0.5;
  if (show == 7) shown = getCameraPosition();
  if (show == 8) shown = surface.normal * 0.5 + 0.5;
  surface.baseColor = vec4(shown, getTexCoord().y > fade ? 0.0 : 1.0);
  if (getTexCoord().x > cut) discard;
}
