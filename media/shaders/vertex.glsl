// Reads a vertex in its pose, and places it in the view.
#define VARYING out
#include "common.glsl"

layout(set = 0, binding = kMeshDataBinding) uniform samplerBuffer meshData;

layout(location = kPositionLocation) in vec4 meshPosition;
layout(location = kNormalLocation) in vec3 meshNormal;
layout(location = kTangentLocation) in vec4 meshTangent;
layout(location = kTexCoordLocation) in vec2 meshTexCoord;
layout(location = kSecondTexCoordLocation) in vec2 meshSecondTexCoord;
layout(location = kColorLocation) in vec4 meshColor;
layout(location = kJointsLocation) in vec4 meshJoints;
layout(location = kJointWeightsLocation) in vec4 meshJointWeights;
layout(location = kInstanceLocation) in vec4 instance0;
layout(location = kInstanceLocation + 1) in vec4 instance1;
layout(location = kInstanceLocation + 2) in vec4 instance2;
layout(location = kExtraLocation) in vec4 instanceColor;
layout(location = kExtraLocation + 1) in vec4 instanceNumbers;

// In the mesh's own space.
struct Vertex {
  vec3 position;
  vec3 normal;
  vec4 tangent;
  vec2 texCoord;
  vec4 color;
  float pointSize;
};

vec3 readMorphOffset(float start, float weight) {
  return texelFetch(meshData, int(max(start, 0.0) + meshPosition.w)).xyz * (start < 0.0 ? 0.0 : weight);
}

void applyMorphs(inout Vertex vertex) {
  int list = view.poseData + int(instanceNumbers.y);
  int count = int(texelFetch(passData, list).x);
  for (int index = 1; index <= count; ++index) {
    vec4 target = texelFetch(passData, list + index);
    vertex.position += readMorphOffset(target.x, target.w);
    if (hasNormals) vertex.normal += readMorphOffset(target.y, target.w);
    if (hasTangents) vertex.tangent.xyz += readMorphOffset(target.z, target.w);
  }
}

void turnDirections(inout Vertex vertex, mat3 axes) {
  if (hasNormals) {
    // Cofactors turn normals like the inverse transpose, but for its sign, and exist for flattened meshes too.
    mat3 cofactors = mat3(cross(axes[1], axes[2]), cross(axes[2], axes[0]), cross(axes[0], axes[1]));
    float handedness = dot(axes[0], cofactors[0]) < 0.0 ? -1.0 : 1.0;
    vec3 turned = cofactors * vertex.normal;
    // Its length is the square of the scale, which may overflow if it is squared again.
    vertex.normal = unit(turned * (handedness / (abs(turned.x) + abs(turned.y) + abs(turned.z) + 1e-37)));
    if (hasTangents) vertex.tangent = vec4(unit(axes * vertex.tangent.xyz), vertex.tangent.w * handedness);
  }
}

vec4 blendJointRow(ivec4 rows) {
  return texelFetch(passData, rows.x) * meshJointWeights.x + texelFetch(passData, rows.y) * meshJointWeights.y +
         texelFetch(passData, rows.z) * meshJointWeights.z + texelFetch(passData, rows.w) * meshJointWeights.w;
}

void applySkin(inout Vertex vertex) {
  ivec4 rows = ivec4(meshJoints * 3.0) + (view.poseData + int(instanceNumbers.x));
  vec4 x = blendJointRow(rows);
  vec4 y = blendJointRow(rows + 1);
  vec4 z = blendJointRow(rows + 2);
  mat3 axes = mat3(x.x, y.x, z.x, x.y, y.y, z.y, x.z, y.z, z.z);
  vertex.position = axes * vertex.position + vec3(x.w, y.w, z.w);
  turnDirections(vertex, axes);
}

Vertex readVertex() {
  Vertex vertex = Vertex(meshPosition.xyz, meshNormal, meshTangent, meshTexCoord, vec4(1.0), material.pointSize);
  if (hasColors) vertex.color = meshColor;
  if (hasInstanceColors) vertex.color *= instanceColor;
  if (hasMorph) applyMorphs(vertex);
  if (hasSkin) applySkin(vertex);
  return vertex;
}

void writeVertex(Vertex vertex) {
  mat3 axes = mat3(instance0.xyz, vec3(instance0.w, instance1.xy), vec3(instance1.zw, instance2.x));
  vec3 relative = axes * vertex.position + (isSky ? vec3(0.0) : instance2.yzw - view.cameraPosition);
  surfacePosition = relative;
  gl_Position = view.viewProjection * vec4(relative, 1.0);
  if (isSky) gl_Position = view.skyProjection * vec4(relative, 1.0);
  if (isOverlay) gl_Position.z = gl_Position.w * 0.999999;
  gl_PointSize = vertex.pointSize;
  if (drawsPoints) {
    // Drivers differ on whether the sides of the view clip a point by its centre, but all clip it by depth.
    if (max(abs(gl_Position.x), abs(gl_Position.y)) > gl_Position.w) gl_Position = vec4(0.0, 0.0, 2.0, 1.0);
  }

  turnDirections(vertex, axes);
  if (hasNormals) surfaceNormal = vertex.normal;
  if (hasTangents) surfaceTangent = vertex.tangent;
  surfaceTexCoord = vertex.texCoord;
  if (hasSecondTexCoords) surfaceSecondTexCoord = meshSecondTexCoord;
  if (hasColors) {
    surfaceColor = vertex.color;
  } else if (hasInstanceColors) {
    surfaceColor = vertex.color;
  }
  if (writesId) surfaceId = instanceNumbers.zw;
}
