// How a surface reflects the light from one direction. Each result includes the cosine of the light's angle.

const float kDielectricReflectance = 0.04;
// Smoother than this, the highlight of a point of light is too small to be sampled.
const float kMinRoughness = 0.045;

// What stays the same from one light to the next.
struct Reflector {
  bool isPbr;
  vec3 normal;
  vec3 towardsCamera;
  float normalDotView;
  vec3 diffuseColor;
  vec3 reflectance;
  float roughness;
  vec3 coatNormal;
  float coatNormalDotView;
  float coatRoughness;
  float coatShare;  // Of all light, what the clearcoat reflects before it reaches the surface below.
};

float fifthPower(float value) {
  float squared = value * value;
  return squared * squared * value;
}

Reflector prepareReflector(Surface surface, bool isPbr) {
  Reflector reflector;
  reflector.isPbr = isPbr;
  reflector.normal = surface.normal;
  reflector.towardsCamera = surface.towardsCamera;
  reflector.normalDotView = clamp(dot(surface.normal, surface.towardsCamera), 1e-4, 1.0);
  reflector.diffuseColor = surface.baseColor.rgb * (isPbr ? 1.0 - surface.metallic : 1.0);
  reflector.reflectance = kDielectricReflectance * (1.0 - surface.metallic) + surface.baseColor.rgb * surface.metallic;
  reflector.roughness = surface.roughness;
  reflector.coatNormal = surface.clearcoatNormal;
  reflector.coatRoughness = surface.clearcoatRoughness;
  reflector.coatNormalDotView = 1.0;
  reflector.coatShare = 0.0;
  if (hasClearcoat) {
    reflector.coatNormalDotView = clamp(dot(surface.clearcoatNormal, surface.towardsCamera), 1e-4, 1.0);
    reflector.coatShare = surface.clearcoat * mix(kDielectricReflectance, 1.0, fifthPower(1.0 - reflector.coatNormalDotView));
  }
  return reflector;
}

// The GGX distribution times its height-correlated visibility.
float specularLobe(float roughness, float normalDotView, float normalDotLight, float normalDotHalf) {
  float alpha = max(roughness, kMinRoughness) * max(roughness, kMinRoughness);
  float alphaSquared = alpha * alpha;
  float spread = (1.0 - normalDotHalf * normalDotHalf) + normalDotHalf * normalDotHalf * alphaSquared;
  float masking = normalDotView * sqrt(alphaSquared + (1.0 - alphaSquared) * normalDotLight * normalDotLight) +
                  normalDotLight * sqrt(alphaSquared + (1.0 - alphaSquared) * normalDotView * normalDotView);
  return alphaSquared / (2.0 * kPi * spread * spread * masking);
}

// The BRDF of the glTF specification's appendix B, under that of KHR_materials_clearcoat.
vec3 reflectPbr(Reflector reflector, vec3 towardsLight) {
  vec3 halfway = unit(towardsLight + reflector.towardsCamera);
  float normalDotLight = saturate(dot(reflector.normal, towardsLight));
  float grazing = fifthPower(1.0 - saturate(dot(reflector.towardsCamera, halfway)));
  float specular = specularLobe(reflector.roughness, reflector.normalDotView, normalDotLight,
                                saturate(dot(reflector.normal, halfway)));
  vec3 fresnel = reflector.reflectance + (1.0 - reflector.reflectance) * grazing;
  float transmitted = (1.0 - kDielectricReflectance) / kPi * (1.0 - grazing);
  vec3 reflected = (reflector.diffuseColor * transmitted + fresnel * specular) * normalDotLight;
  if (hasClearcoat) {
    float coatDotLight = saturate(dot(reflector.coatNormal, towardsLight));
    float coat = specularLobe(reflector.coatRoughness, reflector.coatNormalDotView, coatDotLight,
                              saturate(dot(reflector.coatNormal, halfway)));
    reflected = mix(reflected, vec3(coat * coatDotLight), reflector.coatShare);
  }
  return reflected;
}

vec3 reflectClassic(Reflector reflector, vec3 towardsLight) {
  float cosine = max(dot(reflector.normal, towardsLight), 0.0);
  vec3 reflected = reflector.diffuseColor * (cosine * (1.0 / kPi));
  if (hasHighlight) {
    float normalDotHalf = max(dot(reflector.normal, unit(towardsLight + reflector.towardsCamera)), 1e-6);
    // A highlight fades as the light sets, where cutting it off would leave an edge.
    reflected += material.specular * (pow(normalDotHalf, material.shininess) * min(8.0 * cosine, 1.0) * (1.0 / kPi));
  }
  return reflected;
}

vec3 reflectLight(Reflector reflector, vec3 towardsLight) {
  return reflector.isPbr ? reflectPbr(reflector, towardsLight) : reflectClassic(reflector, towardsLight);
}
