// What both stages of every mesh shader see.
#include "interface.h"

layout(std140, set = 0, binding = kViewBlock) uniform ViewBlock { ViewUniforms view; };
layout(std140, set = 0, binding = kMaterialBlock) uniform MaterialBlock { MaterialUniforms material; };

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
layout(constant_id = kLocalLightsBit) const bool hasLocalLights = false;
layout(constant_id = kNeutralToneMappingBit) const bool hasNeutralToneMapping = false;
layout(constant_id = kBackFacesBit) const bool hasOnlyBackFaces = false;
layout(constant_id = kPremultipliedBaseColorBit) const bool hasPremultipliedBaseColor = false;
layout(constant_id = kPointsBit) const bool drawsPoints = false;

layout(location = 0) VARYING vec3 surfacePosition;
layout(location = 1) VARYING vec3 surfaceNormal;
layout(location = 2) VARYING vec4 surfaceTangent;
layout(location = 3) VARYING vec2 surfaceTexCoord;
layout(location = 4) VARYING vec2 surfaceSecondTexCoord;
layout(location = 5) VARYING vec4 surfaceColor;

const float kPi = 3.14159265;

float saturate(float value) { return clamp(value, 0.0, 1.0); }

// Unlike normalize(), gives zero for zero on every driver.
vec3 unit(vec3 vector) { return vector * inversesqrt(max(dot(vector, vector), 1e-36)); }
