#version 450
#extension GL_GOOGLE_include_directive : require
// The fragment stage of a user's surface shader, whose code follows. source/shader/user defines the other USER_ macros.
#define USER_SURFACE
#include "fragment.glsl"
#include "user_interface.h"
#include "user_inputs.glsl"

layout(constant_id = kCannotBeLitBit) const bool cannotBeLit = false;

void mlUser_surface(inout Surface surface);

USER_VARIABLES

void main() {
  Surface surface = readSurface();
#ifdef USER_COLORS
  if (!hasColors) surface.baseColor *= hasInstanceColors ? vec4(1.0) : surfaceColor;
#endif
#ifdef USER_PBR
  readPbrMaps(surface);
  readClearcoatMaps(surface);
#else
  readClassicMaps(surface);
#endif
  readEmissiveMap(surface);
  readNormalMap(surface);

#ifdef USER_FUNCTION
  mlUser_surface(surface);
  surface.normal = unit(surface.normal);
  surface.metallic = saturate(surface.metallic);
  surface.roughness = saturate(surface.roughness);
#endif

#ifdef USER_FACTS
  writeSurfaceData(surface);
#else
  vec3 color = shadeUnlit(surface);
#ifdef USER_PBR
  if (!cannotBeLit) color = shadePbr(surface);
#endif
#ifdef USER_CLASSIC
  if (!cannotBeLit) color = shadeClassic(surface);
#endif
  writeFragment(color, surface.baseColor.a);
#endif
}
