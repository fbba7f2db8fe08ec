// Writes facts about a surface in place of its colour.

// The bytes of a word, from its low and high halves.
vec4 toBytes(int low, int high) {
  return vec4(ivec4(low, low >> 8, high, high >> 8) & 255) * (1.0 / 255.0);
}

void writeSurfaceData(Surface surface) {
  fragmentColor = vec4(0.0);
  if (writesDistance) {
    int bits = floatBitsToInt(-dot(surfacePosition, view.cameraBackward));
    fragmentColor = toBytes(bits, bits >> 16);
  }
  if (writesNormal) {
    ivec2 steps = ivec2(toOctahedralSquare(surface.normal) * 32767.0 + 32768.5);
    fragmentColor = toBytes(steps.x, steps.y);
  }
  if (writesId) fragmentColor = toBytes(int(surfaceId.x + 0.5), int(surfaceId.y + 0.5));
  discardIfCut(surface.baseColor.a);
}
