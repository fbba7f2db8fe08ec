// All that a mesh's fragment shader can be put together from. What it does not call costs nothing.
#include "surface.glsl"
#include "octahedral.glsl"
#include "output.glsl"
#include "lighting.glsl"
#include "surface_data.glsl"
