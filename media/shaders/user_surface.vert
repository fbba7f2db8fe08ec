#version 450
#extension GL_GOOGLE_include_directive : require
// The vertex stage of a user's surface shader, whose code follows. source/shader/user defines the other USER_ macros.
#define USER_VERTEX
#include "vertex.glsl"
#include "user_interface.h"
#include "user_inputs.glsl"

layout(location = kCustomLocation) in vec4 meshCustom0;
layout(location = kCustomLocation + 1) in vec4 meshCustom1;
layout(location = kCustomLocation + 2) in vec4 meshCustom2;

layout(constant_id = kFirstAttributeBit) const bool attribute0Is1 = false;
layout(constant_id = kFirstAttributeBit + 1) const bool attribute0Is2 = false;
layout(constant_id = kFirstAttributeBit + 2) const bool attribute1Is1 = false;
layout(constant_id = kFirstAttributeBit + 3) const bool attribute1Is2 = false;
layout(constant_id = kFirstAttributeBit + 4) const bool attribute2Is1 = false;
layout(constant_id = kFirstAttributeBit + 5) const bool attribute2Is2 = false;

vec4 chooseCustomAttribute(bool is1, bool is2) {
  if (is1) return meshCustom1;
  if (is2) return meshCustom2;
  return meshCustom0;
}

vec4 readCustomAttribute(int index) {
  if (index == 0) return chooseCustomAttribute(attribute0Is1, attribute0Is2);
  if (index == 1) return chooseCustomAttribute(attribute1Is1, attribute1Is2);
  return chooseCustomAttribute(attribute2Is1, attribute2Is2);
}

void mlUser_vertex(inout Vertex vertex);

USER_VARIABLES

void main() {
  USER_CLEARING
  Vertex vertex = readVertex();
#ifdef USER_FUNCTION
  mlUser_vertex(vertex);
  vertex.pointSize = clamp(vertex.pointSize, 1.0, 64.0);
#endif
  writeVertex(vertex);
#ifdef USER_COLORS
  surfaceColor = vertex.color;
#endif
}
