uniform vec2 pixels;
uniform vec4 scale = vec4(1.0);
uniform float timeShare;
uniform sampler2D mask;

vec4 effect(vec2 position) {
  vec4 color = readPicture(position + pixels / getPictureSize()) * scale * texture(mask, position);
  return color + vec4(getTime() * timeShare, 0.0, 0.0, 0.0);
}
