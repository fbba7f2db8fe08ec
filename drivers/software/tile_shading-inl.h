// The second half of the tile stage.
// Included once for each instruction set.
#if defined(MARSHLIGHT_TILE_SHADING_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef MARSHLIGHT_TILE_SHADING_INL
#undef MARSHLIGHT_TILE_SHADING_INL
#else
#define MARSHLIGHT_TILE_SHADING_INL
#endif

#include <span>

#include "software/stages.h"
#include "software/tile.h"

#include "software/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace marsh::software::HWY_NAMESPACE {

/// The change in depth from a multisampled pixel's centre to its `sample`.
HWY_INLINE Floats depthToSample(Floats depthStepX, Floats depthStepY, int sample) {
  const glm::vec2 offset = glm::vec2(kSampleOffsets[sample]) / static_cast<float>(1 << kSampleGridBits);
  return depthStepX * splat(offset.x) + depthStepY * splat(offset.y);
}

/// Shades every pixel of `stamps` into `tile`, with the result of doing so in order.
void shadeStamps(const PreparedPass& pass, std::span<const Stamp> stamps, Tile& tile, const Scratch& scratch);

}  // namespace marsh::software::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
