#version 450
#extension GL_GOOGLE_include_directive : require
#include "fragment.glsl"

void main() {
  Surface surface = readSurface();
  readClassicMaps(surface);
  readEmissiveMap(surface);
  readNormalMap(surface);
  writeFragment(shadeClassic(surface), surface.baseColor.a);
}
