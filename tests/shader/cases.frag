#version 450
#extension GL_GOOGLE_include_directive : require
// Computes the case on one line of cases.glsl from each pixel's own inputs, and writes the bytes of the result.
#define FALL_THROUGH
#include "divergent.glsl"
#include "language.glsl"

layout(std140, set = 0, binding = 0) uniform Choice {
  int line;
  int width;
};
layout(set = 0, binding = 15) uniform samplerBuffer inputs;
layout(set = 1, binding = 0) uniform sampler2D picture;

layout(location = 0) in vec2 place;
layout(location = 0) out vec4 bytes;

float toByte(vec4 texel) { return round(texel.r * 255.0); }

uint countEndlessTurns(float x) {
  uint turns = 0u;
  while (x < 1e9) {
    do {
      ++turns;
    } while (x < 1e9);
  }
  return turns;
}

void main() {
  vec4 given = texelFetch(inputs, int(place.y) * width + int(place.x));
  float x = given.x, y = given.y, z = given.z, w = 0.0;
  vec3 p = given.xyz, q = given.zwx;
  uint u = uint(given.x) << 16u | uint(given.y), v = uint(given.z) << 16u | uint(given.w);
  int i = int(u), j = int(v);
  uint result = 0u;
  // Not a switch, which Mesa nests deeper than llvmpipe can run.
#define NUMBER(expression, low, high, error) if (line == __LINE__) result = floatBitsToUint(expression);
#define WORD(expression) if (line == __LINE__) result = uint(expression);
#define EITHER(expression, inCpp) WORD(expression)
#include "cases.glsl"
  // These two would never end on a GPU.
  if (line == -1) result = countEndlessTurns(x);
  if (line == -2) result = floatBitsToUint(discardsInLoop(5.0, x < 0.5 ? 0.0 : 3.0));
  bytes = vec4(uvec4(result) >> uvec4(0, 8, 16, 24) & 255u) / 255.0;
}
