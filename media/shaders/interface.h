// What the engine hands to its shaders. This file is both GLSL and C++, so that the two cannot drift apart.
#ifdef __cplusplus
#pragma once

#include <marshlight/core/geometry.h>

namespace marsh::shaders {

using glm::mat4;
using glm::vec3;
using glm::vec4;
#endif

const int kPositionLocation = 0;
const int kNormalLocation = 1;
const int kTangentLocation = 2;
const int kTexCoordLocation = 3;
const int kSecondTexCoordLocation = 4;
const int kColorLocation = 5;
const int kInstanceLocation = 8;

const int kViewBlock = 0;
const int kMaterialBlock = 1;

const int kBaseColorSlot = 0;
const int kMetallicRoughnessSlot = 1;
const int kNormalSlot = 2;
const int kOcclusionSlot = 3;
const int kEmissiveSlot = 4;
const int kEnvironmentSlot = 5;
const int kSpecularAlbedoSlot = 6;

// Features: bit numbers of a draw's feature mask. GPU drivers compile them in; the software driver branches on them.
const int kBaseColorMapBit = 0;
const int kMetallicRoughnessMapBit = 1;
const int kNormalMapBit = 2;
const int kOcclusionMapBit = 3;
const int kEmissiveMapBit = 4;
const int kPackedOcclusionBit = 5;  // In place of kOcclusionMapBit: it is the red of the metallic-roughness map.
const int kSecondTexCoordsBit = 6;  // Some map uses them.
const int kNormalsBit = 7;
const int kTangentsBit = 8;
const int kColorsBit = 9;
const int kAlphaMaskBit = 10;
const int kAlphaBlendBit = 11;
const int kDoubleSidedBit = 12;
const int kEnvironmentBit = 13;
const int kDirectionalLightsBit = 14;
const int kLocalLightsBit = 15;
const int kNeutralToneMappingBit = 16;
const int kBackFacesBit = 17;               // In place of kDoubleSidedBit: the draw has only the mesh's back faces.
const int kPremultipliedBaseColorBit = 18;  // The base colour map is a render target.
const int kPointsBit = 19;

const int kMaxDirectionalLights = 8;
const int kMaxLocalLights = 128;

// The environment texture is a column of square octahedral maps, one for each roughness from 0 to 1 in even steps.
// The centres of the outer texels lie on the octahedron's edges, so that filtering leaves no seam.
const int kEnvironmentSide = 128;
const int kEnvironmentLevels = 6;
// The specular lobe's response to even light: the cosine of the view runs across and roughness down, from the first
// texel's centre to the last. Red is the factor on the reflectance, and green is added.
const int kSpecularAlbedoSide = 32;

// Positions below are in world space, less the camera's position: that keeps their precision far from the origin.
// Exposure is already multiplied into all light.

struct DirectionalLight {
  vec4 towardsLight;
  vec4 illuminance;
};

struct LocalLight {
  vec3 position;
  float inverseRangeSquared;
  vec3 intensity;
  float coneScale;  // The cone's falloff is saturate(cos * coneScale + coneOffset) squared; 0 and 1 for a point light.
  vec3 direction;
  float coneOffset;
};

struct ViewUniforms {
  mat4 viewProjection;  // Takes positions relative to the camera.
  vec3 cameraPosition;
  float exposure;
  vec3 cameraBackward;  // The camera's +Z axis.
  float perspective;    // 1, or 0 for an orthographic camera.
  vec3 ambient;
  float environmentScale;  // Turns a texel of the environment into radiance.
  // The radiance that a white matte surface reflects from the environment, as a polynomial in its normal:
  // 1, x, y, z, xy, yz, zx, zz, xx - yy.
  vec4 irradiance[9];
  int directionalLightCount;
  int localLightCount;
  float handedness;  // 1, or -1 for a view that mirrors the world.
  int padding0;
  DirectionalLight directionalLights[kMaxDirectionalLights];
  LocalLight localLights[kMaxLocalLights];
};

struct MaterialUniforms {
  vec4 baseColor;
  vec3 emissive;
  float alphaCutoff;
  float metallic;
  float roughness;
  float normalScale;
  float occlusionStrength;
  float pointSize;
  int secondTexCoordSlots;  // Bit N: the map in slot N uses the second texture coordinates.
  int padding0;
  int padding1;
};

#ifdef __cplusplus
}  // namespace marsh::shaders
#endif
