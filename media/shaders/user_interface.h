// What users' shaders get beyond interface.h. This file is both GLSL and C++ too.
#ifdef __cplusplus
#pragma once

namespace marsh::shaders {
#endif

const int kFirstUserSlot = 11;
const int kFirstUserVarying = 7;
const int kUserAttributeCount = 3;

// Features. Two bits for each of the shader's attributes give its index among the mesh's custom attributes.
const int kFirstAttributeBit = 56;
const int kCannotBeLitBit = 62;    // Points or lines without normals.
const int kCopiesPictureBit = 63;  // An effect's program hands the picture on as it is.

#ifdef __cplusplus
}  // namespace marsh::shaders
#endif
