#version 450
#extension GL_GOOGLE_include_directive : require
#include "divergent.glsl"

layout(std140, binding = 0) uniform Block {
  int limit;
  vec4 table[8];
};
layout(constant_id = 0) const bool addsZ = false;
layout(constant_id = 1) const bool discards = false;

layout(location = 0) in vec4 value;
layout(location = 0) out vec4 results;
layout(location = 1) out vec4 more;

void main() {
  results = vec4(nestedLoops(value.x, value.y, limit), swapsAndEarlyReturns(value.x, value.y),
                 guardedLoop(value.x, value.y), table[int(value.x)].y);
  more = vec4(dFdx(results.x), dFdy(results.z), 0.0, 0.0);
  if (addsZ) more.z = value.z + 1.0;
  if (discards) {
    if (value.x > value.y) discard;
  }
}
