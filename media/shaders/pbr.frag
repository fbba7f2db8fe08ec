#version 450
#extension GL_GOOGLE_include_directive : require
#include "fragment.glsl"

void main() {
  Surface surface = readSurface();
  readPbrMaps(surface);
  readEmissiveMap(surface);
  readNormalMap(surface);
  readClearcoatMaps(surface);
  writeFragment(shadePbr(surface), surface.baseColor.a);
}
