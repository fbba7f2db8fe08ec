// Turns light into a pixel.
layout(location = 0) out vec4 fragmentColor;

// Khronos PBR Neutral.
vec3 toneMap(vec3 color) {
  if (!hasNeutralToneMapping) return color;
  const float fresnel = 0.04;
  const float knee = 0.8 - fresnel;
  const float headroom = 1.0 - knee;
  const float desaturation = 0.15;

  float toe = min(min(color.r, color.g), min(color.b, 2.0 * fresnel));
  color -= toe - toe * toe * (0.25 / fresnel);
  // Below the knee, the new peak is the old one and nothing changes.
  float peak = max(max(color.r, color.g), max(color.b, knee));
  float newPeak = 1.0 - headroom * headroom / (peak + (headroom - knee));
  float saturation = 1.0 / (desaturation * (peak - newPeak) + 1.0);
  return color * (newPeak / peak * saturation) + newPeak * (1.0 - saturation);
}

// Called last, since derivatives are undefined after a discard.
void discardIfCut(float alpha) {
  if (hasAlphaMask) {
    if (alpha < material.alphaCutoff) discard;
  }
  if (hasClipPlanes) {
    float inside = 0.0;
    for (int i = 0; i < kClipPlaneCount; ++i) inside = min(inside, dot(view.clipPlanes[i], vec4(surfacePosition, 1.0)));
    if (inside < 0.0) discard;
  }
}

void writeFragment(vec3 color, float alpha) {
  discardIfCut(alpha);
  if (hasFog) {
    float range = view.perspective != 0.0 ? length(surfacePosition) : max(-dot(surfacePosition, view.cameraBackward), 0.0);
    float clear = saturate(view.fog.x - view.fog.y * range) * exp2(-(view.fog.z + view.fog.w * range) * range);
    color = mix(isAdditive ? vec3(0.0) : view.fogColor, min(color, 1.0), clear);
  }
  fragmentColor = vec4(color, 1.0);
  if (hasAlphaBlend) fragmentColor = vec4(min(color, 1.0), isAdditive ? 0.0 : 1.0) * saturate(alpha);
}
