#include "order.glsl"

vec4 effect(vec2 at) { return readPicture(at).ORDER; }
