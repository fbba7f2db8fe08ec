// What the engine hands to its shaders. This file is both GLSL and C++, so that the two cannot drift apart.
#ifdef __cplusplus
#pragma once

#include <marshlight/core/geometry.h>

namespace marsh::shaders {

using glm::mat4;
using glm::vec2;
using glm::vec3;
using glm::vec4;
#endif

const int kPositionLocation = 0;  // A mesh with morph targets has the vertex's number in w.
const int kNormalLocation = 1;
const int kTangentLocation = 2;
const int kTexCoordLocation = 3;
const int kSecondTexCoordLocation = 4;
const int kColorLocation = 5;
const int kJointsLocation = 6;
const int kJointWeightsLocation = 7;
const int kCustomLocation = 8;
const int kInstanceLocation = 11;
// The instance's colour; then its first joint and its morph list in the poses, and the low and high halves of its id.
const int kExtraLocation = 14;

const int kViewBlock = 0;
const int kMaterialBlock = 1;
const int kExtendedBlock = 2;

const int kBaseColorSlot = 0;
const int kMetallicRoughnessSlot = 1;
const int kNormalSlot = 2;
const int kOcclusionSlot = 3;
const int kEmissiveSlot = 4;
const int kEnvironmentSlot = 5;
const int kSpecularAlbedoSlot = 6;
const int kShadowSlot = 7;
const int kClearcoatSlot = 8;
const int kClearcoatRoughnessSlot = 9;
const int kClearcoatNormalSlot = 10;
const int kMapSlotCount = 11;
// No material has both these and a clearcoat.
const int kLightMapSlot = 8;
const int kDetailSlot = 9;
const int kSphereSlot = 10;
const int kPassDataBinding = 15;
const int kMeshDataBinding = 16;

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
const int kSharedLightsBit = 15;
const int kNeutralToneMappingBit = 16;
const int kBackFacesBit = 17;               // In place of kDoubleSidedBit: the draw has only the mesh's back faces.
const int kPremultipliedBaseColorBit = 18;  // The base colour map is a render target.
const int kPointsBit = 19;
const int kClusteredLightsBit = 20;
const int kShadowsBit = 21;
const int kFogBit = 22;
const int kClipPlanesBit = 23;
const int kSkinBit = 24;
const int kMorphBit = 25;
const int kInstanceColorsBit = 26;
const int kMapTransformsBit = 27;
const int kAdditiveBit = 28;  // With kAlphaBlendBit.
const int kSkyBit = 29;
const int kOverlayBit = 30;
const int kClearcoatBit = 31;
const int kClearcoatMapBit = 32;
const int kClearcoatRoughnessMapBit = 33;
const int kClearcoatNormalMapBit = 34;
const int kLightMapBit = 35;
const int kDetailMapBit = 36;
const int kSphereMapBit = 37;
const int kHighlightBit = 38;
// In place of a colour, the draw writes four bytes about its surface, or with none of these only depth.
const int kWritesDistanceBit = 39;  // A float.
const int kWritesNormalBit = 40;    // Two 16-bit octahedral coordinates, each from 1 to 65535.
const int kWritesIdBit = 41;
// With kDirectionalLightsBit. A loop whose length is known to be 1 compiles to no loop, and to plain reads of uniforms.
const int kOneDirectionalLightBit = 42;

const int kMaxDirectionalLights = 8;
const int kMaxCascades = 4;
const int kClipPlaneCount = 6;

// The environment texture is a column of square octahedral maps, one for each roughness from 0 to 1 in even steps.
// The centres of the outer texels lie on the octahedron's edges, so that filtering leaves no seam. Texels hold square
// roots, which lets 16 bits span both the sun and the shade.
const int kEnvironmentSide = 128;
const int kEnvironmentLevels = 6;
// The specular lobe's response to even light: the cosine of the view runs across and roughness down, from the first
// texel's centre to the last. Red is the factor on the reflectance, and green is added.
const int kSpecularAlbedoSide = 32;

// Clusters divide the view evenly across and down, and by the square root of depth. The pass's data holds a vec4 for
// each, with the start and length of its list; an entry of a list is the start of a LocalLight.
const int kClusterColumns = 32;
const int kClusterRows = 16;
const int kClusterSlices = 16;

// Positions below are in world space, less the camera's position: that keeps their precision far from the origin.
// Exposure is already multiplied into all light.

struct DirectionalLight {
  vec3 towardsLight;
  int firstShadowMap;  // Or -1.
  vec3 illuminance;
  float shadowFadeRate;  // The strength of shadows at a depth is saturate(10 - depth * rate).
  vec4 cascadeEnds;      // Depths.
  vec4 texelSizes;
};

// In the pass's data.
struct LocalLight {
  vec3 position;
  float inverseRangeSquared;
  vec3 intensity;
  float coneScale;  // The cone's falloff is saturate(cos * coneScale + coneOffset) squared; 0 and 1 for a point light.
  vec3 direction;
  float coneOffset;
  float firstShadowMap;  // Or -1.
  float hasShadowCube;   // 1 for six maps, facing +X, -X, +Y, -Y, +Z and -Z; or 0 for one.
  float texelAngle;      // The size of a shadow texel, for each unit of distance.
  float padding;
};
const int kLocalLightLength = 4;

// In the pass's data. The rows take a position to texels of the atlas and to stored depth, before the division by w.
struct ShadowMap {
  vec4 rows[4];
  vec4 limits;  // The least x and y, and the greatest, of what the map holds. All else is lit.
};
const int kShadowMapLength = 5;

struct ViewUniforms {
  mat4 viewProjection;  // Takes positions relative to the camera.
  mat4 skyProjection;   // Takes directions.
  vec3 cameraPosition;
  float exposure;
  vec3 cameraBackward;  // The camera's +Z axis.
  float perspective;    // 1, or 0 for an orthographic camera.
  vec3 cameraRight;
  float handedness;  // 1, or -1 for a view that mirrors the world.
  vec3 cameraUp;
  float time;
  vec3 ambient;
  float environmentScale;  // Turns a squared texel of the environment into radiance.
  // The radiance that a white matte surface reflects from the environment, as a polynomial in its normal:
  // 1, x, y, z, xy, yz, zx, zz, xx - yy. All zero for a panorama, whose roughest map serves in its place.
  vec4 irradiance[9];
  vec2 environmentTurn;  // The cosine and sine.
  vec2 inverseAtlasSize;
  vec3 fogColor;
  float storedFarDepth;
  // At a distance d, what shows through fog is saturate(x - y * d) * exp2(-(z + w * d) * d).
  vec4 fog;
  vec4 clipPlanes[kClipPlaneCount];
  float clusterNear;
  float clusterInverseDepth;
  int directionalLightCount;
  int sharedLightCount;  // The local lights that come first, and reach every pixel.
  // Where these start in the pass's data. A joint is its three rows. A morph list is its length, and then for each
  // target the start of its positions, normals and tangents in the mesh's data, or -1, and its weight.
  int lightData;
  int clusterData;
  int shadowData;
  int poseData;
  DirectionalLight directionalLights[kMaxDirectionalLights];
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
  float lightMapStrength;
  float clearcoatNormalScale;
  vec3 specular;
  float shininess;
  float clearcoat;
  float clearcoatRoughness;
  vec2 padding;
};

// What few materials have.
struct ExtendedUniforms {
  // For each slot, the weights of u, v and 1 in its new u, and then in its new v.
  vec4 mapRows[2 * kMapSlotCount];
};

#ifdef __cplusplus
}  // namespace marsh::shaders
#endif
