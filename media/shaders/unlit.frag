#version 450
#extension GL_GOOGLE_include_directive : require
#include "fragment.glsl"

void main() {
  Surface surface = readSurface();
  readClassicMaps(surface);
  writeFragment(shadeUnlit(surface), surface.baseColor.a);
}
