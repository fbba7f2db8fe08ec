#version 450
#extension GL_GOOGLE_include_directive : require
#include "fragment.glsl"

// For shadow maps and surface images.
void main() {
  Surface surface = readSurface();
  readNormalMap(surface);
  writeSurfaceData(surface);
}
