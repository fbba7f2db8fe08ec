#version 450
#extension GL_GOOGLE_include_directive : require
#include "vertex.glsl"

void main() { writeVertex(readVertex()); }
