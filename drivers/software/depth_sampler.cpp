// Filtered comparisons with a depth target, for shadows.

#include "software/kernel.h"
#include "software/target.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "software/depth_sampler.cpp"
#include <hwy/foreach_target.h>

#include "software/kernel-inl.h"

HWY_BEFORE_NAMESPACE();
namespace marsh::software::HWY_NAMESPACE {
namespace {

/// The first of two neighbouring texels, and the weight of the second.
struct TexelPair {
  Ints first;
  Floats weight;
};

HWY_INLINE TexelPair findTexels(Floats coordinate, int side) {
  const auto last = static_cast<float>(side - 1);
  const Floats position = clamp(coordinate * splat(last + 1.0f) - splat(0.5f), splat(0.0f), splat(last));
  const Ints first = hn::Min(truncate(position), splat(side - 2));
  return {first, position - toFloats(first)};
}

HWY_INLINE Floats compareRow(const float* depths, const std::uint32_t* offsets, Floats reference, Floats weight) {
  const Floats4 stored = gather4(depths, offsets);
  return hn::IfThenElseZero(lessEqual(stored.x, reference), splat(1.0f) - weight) +
         hn::IfThenElseZero(lessEqual(stored.y, reference), weight);
}

/// The first and the last tile along one axis that reads at `coordinates` touch.
HWY_INLINE glm::ivec2 findTiles(Row coordinates, std::size_t count, int side) {
  Floats least = splat(1.0f);
  Floats greatest = splat(0.0f);
  for (std::size_t lane = 0; lane < count; lane += kLanes) {
    const Floats coordinate = clamp(load(coordinates + lane), splat(0.0f), splat(1.0f));
    least = hn::Min(least, coordinate);
    greatest = hn::Max(greatest, coordinate);
  }
  return {hn::GetLane(findTexels(hn::MinOfLanes(kFloats, least), side).first) >> kTileBits,
          (hn::GetLane(findTexels(hn::MaxOfLanes(kFloats, greatest), side).first) + 1) >> kTileBits};
}

/// True only where nothing was drawn, as for most of a floor that has a model on it.
HWY_INLINE bool readsOnlyBlankTiles(const Target& target, const CompareRows& rows, std::size_t count) {
  constexpr int kMostTilesToCheck = 64;
  const glm::ivec2 across = findTiles(rows.u, count, target.screen.size.width);
  const glm::ivec2 down = findTiles(rows.v, count, target.screen.size.height);
  if ((across.y - across.x + 1) * (down.y - down.x + 1) > kMostTilesToCheck) return false;
  for (int y = down.x; y <= down.y; ++y) {
    for (int x = across.x; x <= across.y; ++x) {
      if (target.blankTiles[y * target.screen.tilesAcross + x] == 0) return false;
    }
  }
  return true;
}

}  // namespace

void compareDepths(const BoundTexture& bound, const CompareRows& rows, std::size_t count, float* channels) {
  if (readsOnlyBlankTiles(*bound.depths, rows, count)) {
    for (std::size_t lane = 0; lane < count; lane += kLanes) {
      store(hn::IfThenElseZero(lessEqual(splat(0.0f), load(rows.reference + lane)), splat(1.0f)), channels + lane);
    }
    return;
  }
  const Size size = bound.depths->screen.size;
  const float* const depths = bound.depths->depths.data();
  alignas(64) std::uint32_t offsets[kBatchSize];
  alignas(64) float weightsAcross[kBatchSize];
  alignas(64) float weightsDown[kBatchSize];
  for (std::size_t lane = 0; lane < count; lane += kLanes) {
    const TexelPair across = findTexels(load(rows.u + lane), size.width);
    const TexelPair down = findTexels(load(rows.v + lane), size.height);
    hn::Store(down.first * splat(size.width) + across.first, kInts, reinterpret_cast<std::int32_t*>(offsets + lane));
    store(across.weight, weightsAcross + lane);
    store(down.weight, weightsDown + lane);
  }
  for (std::size_t lane = 0; lane < count; lane += kLanes) {
    const Floats reference = load(rows.reference + lane);
    const Floats upper = compareRow(depths, offsets + lane, reference, load(weightsAcross + lane));
    const Floats lower = compareRow(depths + size.width, offsets + lane, reference, load(weightsAcross + lane));
    store(upper + (lower - upper) * load(weightsDown + lane), channels + lane);
  }
}

}  // namespace marsh::software::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
