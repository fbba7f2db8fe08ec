#version 450
#extension GL_GOOGLE_include_directive : require
#define VARYING out
#include "common.glsl"

layout(location = kPositionLocation) in vec3 position;
layout(location = kNormalLocation) in vec3 normal;
layout(location = kTangentLocation) in vec4 tangent;
layout(location = kTexCoordLocation) in vec2 texCoord;
layout(location = kSecondTexCoordLocation) in vec2 secondTexCoord;
layout(location = kColorLocation) in vec4 color;
layout(location = kInstanceLocation) in vec4 instance0;
layout(location = kInstanceLocation + 1) in vec4 instance1;
layout(location = kInstanceLocation + 2) in vec4 instance2;

void main() {
  mat3 axes = mat3(instance0.xyz, vec3(instance0.w, instance1.xy), vec3(instance1.zw, instance2.x));
  vec3 relative = axes * position + (instance2.yzw - view.cameraPosition);
  surfacePosition = relative;
  gl_Position = view.viewProjection * vec4(relative, 1.0);
  gl_PointSize = material.pointSize;
  if (drawsPoints) {
    // Drivers differ on whether the sides of the view clip a point by its centre, but all clip it by depth.
    if (max(abs(gl_Position.x), abs(gl_Position.y)) > gl_Position.w) gl_Position = vec4(0.0, 0.0, 2.0, 1.0);
  }

  if (hasNormals) {
    // Cofactors turn normals like the inverse transpose, but for its sign, and exist for flattened meshes too.
    mat3 cofactors = mat3(cross(axes[1], axes[2]), cross(axes[2], axes[0]), cross(axes[0], axes[1]));
    float handedness = dot(axes[0], cofactors[0]) < 0.0 ? -1.0 : 1.0;
    vec3 turned = cofactors * normal;
    // Its length is the square of the scale, which may overflow if it is squared again.
    surfaceNormal = unit(turned * (handedness / (abs(turned.x) + abs(turned.y) + abs(turned.z) + 1e-37)));
    if (hasTangents) surfaceTangent = vec4(unit(axes * tangent.xyz), tangent.w * handedness);
  }
  surfaceTexCoord = texCoord;
  if (hasSecondTexCoords) surfaceSecondTexCoord = secondTexCoord;
  if (hasColors) surfaceColor = color;
}
