#version 450
#extension GL_GOOGLE_include_directive : require
// A user's post effect, whose code follows. source/shader/user defines the other USER_ macros.
#define USER_EFFECT
#define VARYING in
#include "common.glsl"
#include "user_interface.h"

layout(set = 1, binding = kBaseColorSlot) uniform sampler2D picture;
layout(location = 0) out vec4 fragmentColor;
layout(constant_id = kCopiesPictureBit) const bool copiesPicture = false;

#include "user_inputs.glsl"

vec4 mlUser_effect(vec2 position);

USER_VARIABLES

void main() {
  if (copiesPicture) {
    fragmentColor = readPicture(surfaceTexCoord);
  } else {
    fragmentColor = clamp(mlUser_effect(surfaceTexCoord), 0.0, 1.0);
  }
}
