// What a user's shader may call. docs/shaders.md describes it. The engine's other names are hidden from that code.

float getTime() { return view.time; }

#ifndef USER_EFFECT
vec3 getCameraPosition() { return view.cameraPosition; }
#endif

#ifdef USER_VERTEX
mat4 getWorldTransform() {
  return mat4(vec4(instance0.xyz, 0.0), vec4(instance0.w, instance1.xy, 0.0), vec4(instance1.zw, instance2.x, 0.0),
              vec4(instance2.yzw, 1.0));
}
#endif

#ifdef USER_SURFACE
vec3 getWorldPosition() { return surfacePosition + view.cameraPosition; }

vec2 getTexCoord() { return surfaceTexCoord; }

vec2 getScreenPosition() {
  vec4 clip = view.viewProjection * vec4(surfacePosition, 1.0);
  if (isSky) clip = view.skyProjection * vec4(surfacePosition, 1.0);
  return clip.xy * (0.5 / clip.w) + 0.5;
}
#endif

#ifdef USER_EFFECT
// The base colour is the viewport's place and size in texels of the picture, and `specular` the size of a texel.
vec2 getPictureSize() { return material.baseColor.zw; }

vec4 readPicture(vec2 position) {
  vec2 texel = clamp(position * getPictureSize(), vec2(0.5), getPictureSize() - 0.5);
  return textureLod(picture, (material.baseColor.xy + texel) * material.specular.xy, 0.0);
}
#endif
