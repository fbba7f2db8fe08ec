// The surface of a WaterNode, which sets all of these.
shading unlit;

// In the node's space: the wave vector along X and Z, the height and the phase. The longest comes first.
uniform vec4 waves[10];
// How many of the waves the mesh is fine enough to follow.
uniform int raisedWaves;
uniform vec3 alongX;
uniform vec3 alongZ;
uniform vec3 up;
uniform vec3 towardsSun;
uniform vec3 sunlight;
uniform float distortion;
uniform bool hasReflection;
uniform sampler2D reflection;
uniform vec3 sky;

varying vec2 place;

void vertex(inout Vertex vertex) {
  place = vertex.position.xz;
  for (int i = 0; i < raisedWaves; ++i) vertex.position.y += waves[i].z * sin(dot(waves[i].xy, place) + waves[i].w);
}

// Gives the slope, and in z how much of it was too fine for the pixel.
vec3 addWaves() {
  vec2 stepX = dFdx(place);
  vec2 stepY = dFdy(place);
  vec2 point = place;
  vec3 slope = vec3(0.0);
  for (int i = 0; i < 10; ++i) {
    vec4 wave = waves[i];
    float shown = saturate(1.5 - 0.75 * (abs(dot(wave.xy, stepX)) + abs(dot(wave.xy, stepY))));
    float rise = cos(dot(wave.xy, point) + wave.w);
    slope += vec3(wave.xy * (wave.z * rise * shown), (1.0 - shown) * wave.z * wave.z * dot(wave.xy, wave.xy));
    // Each wave drags the shorter ones, which hides their grid.
    point += wave.yx * (rise * shown * 0.3 / dot(wave.xy, wave.xy));
  }
  return slope;
}

void surface(inout Surface surface) {
  vec3 slope = addWaves();
  vec3 normal = normalize(up - alongX * slope.x - alongZ * slope.y);
  if (dot(up, surface.towardsCamera) < 0.0) normal = -normal;
  float grazing = 1.0 - saturate(dot(normal, surface.towardsCamera));
  float fresnel = 0.02 + 0.98 * grazing * grazing * grazing * grazing * grazing;

  vec3 mirrored = sky;
  if (hasReflection) {
    // A ripple stretches a mirror image towards the eye much more than across.
    vec3 lean = alongX * slope.x + alongZ * slope.y;
    vec2 shift = vec2(0.3 * dot(lean, cross(up, surface.towardsCamera)), dot(lean, surface.towardsCamera));
    mirrored = textureLod(reflection, getScreenPosition() + shift * distortion, 0.0).rgb;
  }

  // Waves that are too fine to draw widen the glint.
  vec3 off = normalize(towardsSun + surface.towardsCamera) - normal;
  float width = 0.0012 + 0.5 * slope.z;
  float spread = 1.0 / (1.0 + dot(off, off) / width);
  vec3 glint = sunlight * (fresnel * spread * spread * spread * 0.05 / width);

  float alpha = saturate(mix(surface.baseColor.a, 1.0, fresnel) + max(glint.r, glint.g));
  vec3 light = surface.baseColor.rgb * (surface.baseColor.a * (1.0 - fresnel)) + mirrored * fresnel + glint;
  surface.baseColor = vec4(light / alpha, alpha);
  surface.normal = normal;
}
