// What both stages of every mesh shader see.
#include "interface.h"

layout(std140, set = 0, binding = kViewBlock) uniform ViewBlock { ViewUniforms view; };
layout(std140, set = 0, binding = kMaterialBlock) uniform MaterialBlock { MaterialUniforms material; };
#ifndef USER_PARAMETERS
#define USER_PARAMETERS
#endif
layout(std140, set = 0, binding = kExtendedBlock) uniform ExtendedBlock { ExtendedUniforms extended; USER_PARAMETERS };
layout(set = 0, binding = kPassDataBinding) uniform samplerBuffer passData;

layout(constant_id = kBaseColorMapBit) const bool hasBaseColorMap = false;
layout(constant_id = kMetallicRoughnessMapBit) const bool hasMetallicRoughnessMap = false;
layout(constant_id = kNormalMapBit) const bool hasNormalMap = false;
layout(constant_id = kOcclusionMapBit) const bool hasOcclusionMap = false;
layout(constant_id = kEmissiveMapBit) const bool hasEmissiveMap = false;
layout(constant_id = kPackedOcclusionBit) const bool hasPackedOcclusion = false;
layout(constant_id = kSecondTexCoordsBit) const bool hasSecondTexCoords = false;
layout(constant_id = kNormalsBit) const bool hasNormals = false;
layout(constant_id = kTangentsBit) const bool hasTangents = false;
layout(constant_id = kColorsBit) const bool hasColors = false;
layout(constant_id = kAlphaMaskBit) const bool hasAlphaMask = false;
layout(constant_id = kAlphaBlendBit) const bool hasAlphaBlend = false;
layout(constant_id = kDoubleSidedBit) const bool isDoubleSided = false;
layout(constant_id = kEnvironmentBit) const bool hasEnvironment = false;
layout(constant_id = kDirectionalLightsBit) const bool hasDirectionalLights = false;
layout(constant_id = kOneDirectionalLightBit) const bool hasOneDirectionalLight = false;
layout(constant_id = kSharedLightsBit) const bool hasSharedLights = false;
layout(constant_id = kNeutralToneMappingBit) const bool hasNeutralToneMapping = false;
layout(constant_id = kBackFacesBit) const bool hasOnlyBackFaces = false;
layout(constant_id = kPremultipliedBaseColorBit) const bool hasPremultipliedBaseColor = false;
layout(constant_id = kPointsBit) const bool drawsPoints = false;
layout(constant_id = kClusteredLightsBit) const bool hasClusteredLights = false;
layout(constant_id = kShadowsBit) const bool hasShadows = false;
layout(constant_id = kFogBit) const bool hasFog = false;
layout(constant_id = kClipPlanesBit) const bool hasClipPlanes = false;
layout(constant_id = kSkinBit) const bool hasSkin = false;
layout(constant_id = kMorphBit) const bool hasMorph = false;
layout(constant_id = kInstanceColorsBit) const bool hasInstanceColors = false;
layout(constant_id = kMapTransformsBit) const bool hasMapTransforms = false;
layout(constant_id = kAdditiveBit) const bool isAdditive = false;
layout(constant_id = kSkyBit) const bool isSky = false;
layout(constant_id = kOverlayBit) const bool isOverlay = false;
layout(constant_id = kClearcoatBit) const bool hasClearcoat = false;
layout(constant_id = kClearcoatMapBit) const bool hasClearcoatMap = false;
layout(constant_id = kClearcoatRoughnessMapBit) const bool hasClearcoatRoughnessMap = false;
layout(constant_id = kClearcoatNormalMapBit) const bool hasClearcoatNormalMap = false;
layout(constant_id = kLightMapBit) const bool hasLightMap = false;
layout(constant_id = kDetailMapBit) const bool hasDetailMap = false;
layout(constant_id = kSphereMapBit) const bool hasSphereMap = false;
layout(constant_id = kHighlightBit) const bool hasHighlight = false;
layout(constant_id = kWritesDistanceBit) const bool writesDistance = false;
layout(constant_id = kWritesNormalBit) const bool writesNormal = false;
layout(constant_id = kWritesIdBit) const bool writesId = false;

layout(location = 0) VARYING vec3 surfacePosition;
layout(location = 1) VARYING vec3 surfaceNormal;
layout(location = 2) VARYING vec4 surfaceTangent;
layout(location = 3) VARYING vec2 surfaceTexCoord;
layout(location = 4) VARYING vec2 surfaceSecondTexCoord;
layout(location = 5) VARYING vec4 surfaceColor;
layout(location = 6) VARYING vec2 surfaceId;

const float kPi = 3.14159265;

float saturate(float value) { return clamp(value, 0.0, 1.0); }

// Unlike normalize(), gives zero for zero on every driver.
vec3 unit(vec3 vector) { return vector * inversesqrt(max(dot(vector, vector), 1e-36)); }
