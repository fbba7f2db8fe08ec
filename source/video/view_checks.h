#pragma once

#include <marshlight/video/view.h>

// Each throws Error, in the name of `call`, for a value that a view cannot take.
namespace marsh {

void checkShadow(const char* call, const Shadow& shadow);
void checkFog(const char* call, const Fog& fog);
void checkClipPlanes(const char* call, std::span<const glm::vec4> planes);
/// An empty viewport passes.
void checkViewport(const char* call, const Rect& viewport, Size target);

}  // namespace marsh
