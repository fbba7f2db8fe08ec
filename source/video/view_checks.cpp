#include "video/view_checks.h"

#include <bit>

#include "core/fail.h"
#include "core/finite.h"

namespace marsh {

void checkShadow(const char* call, const Shadow& shadow) {
  const int side = shadow.resolution;
  if (side != 0 && (side < 64 || side > 4096 || !std::has_single_bit(static_cast<unsigned>(side)))) {
    fail("{}: a shadow's resolution must be 0 or a power of two from 64 to 4096, not {}", call, side);
  }
  if (!std::isfinite(shadow.distance) || shadow.distance < 0.0f) {
    fail("{}: a shadow's distance must be finite and not negative, not {}", call, shadow.distance);
  }
}

void checkFog(const char* call, const Fog& fog) {
  if (fog.mode == FogMode::Linear && !(std::isnormal(fog.end - fog.start) && fog.end > fog.start)) {
    fail("{}: linear fog must have a finite start before a finite end, not {} and {}", call, fog.start, fog.end);
  }
  if (!std::isfinite(fog.density * fog.density) || fog.density < 0.0f) {
    fail("{}: the fog's density must be finite and not negative, not {}", call, fog.density);
  }
}

void checkClipPlanes(const char* call, std::span<const glm::vec4> planes) {
  if (planes.size() > kMaxClipPlanes) fail("{}: {} clip planes; the most is {}", call, planes.size(), kMaxClipPlanes);
  for (const glm::vec4& plane : planes) {
    if (!isFinite(plane)) fail("{}: a clip plane is not finite", call);
  }
}

void checkViewport(const char* call, const Rect& viewport, Size target) {
  const auto [x, y, width, height] = viewport;
  if (viewport.isEmpty() || (x >= 0 && y >= 0 && width <= target.width - x && height <= target.height - y)) return;
  fail("{}: the viewport of {}x{} at ({}, {}) is not inside the target of {}x{}", call, width, height, x, y,
       target.width, target.height);
}

}  // namespace marsh
