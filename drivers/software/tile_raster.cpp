// The first half of the tile stage: coverage and depth. It leaves stamps, in drawing order, for shading.

#include <algorithm>
#include <new>
#include <utility>

#include "software/stages.h"
#include "software/tile.h"
#include "software/tile_scissor.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "software/tile_raster.cpp"
#include <hwy/foreach_target.h>

#include "software/pixel_format-inl.h"
#include "software/rasterizer-inl.h"
#include "software/tile_shading-inl.h"

HWY_BEFORE_NAMESPACE();
namespace marsh::software::HWY_NAMESPACE {
namespace {

constexpr std::size_t kPrefetchDistance = 24;
/// Where the shader may discard, shading writes the depth. It runs this often, so that hidden pixels are soon skipped.
constexpr std::size_t kDiscardingStampLimit = 96;

/// Of opaque stamps, only the last on each sample shows. Drops the others, so that nothing hidden is shaded.
std::span<const Stamp> keepVisible(Stamp* begin, Stamp* end) {
  std::uint64_t covered[kTileBlocks] = {};
  Stamp* kept = end;
  for (Stamp* next = end; next != begin;) {
    Stamp stamp = *--next;
    stamp.samples &= ~covered[stamp.block];
    covered[stamp.block] |= stamp.samples;
    kept[-1] = stamp;
    kept -= stamp.samples != 0 ? 1 : 0;
  }
  return {kept, end};
}

/// Those that need shading.
std::span<const Stamp> selectStamps(Stamp* begin, Stamp* end, bool areOpaque, bool hasColor) {
  if (!areOpaque) return {begin, end};
  return hasColor ? keepVisible(begin, end) : std::span<const Stamp>();
}

/// `Writing` is what a triangle leaves if the rasteriser writes its depth.
template <int Samples, Leaves Writing>
void drawTriangles(const PreparedPass& pass, int tileIndex, Tile& tile, const Scratch& scratch) {
  Stamp* end = tile.stamps;
  const Stamp* limit = nullptr;
  std::uint32_t drawIndex = ~0u;
  bool isOpaque = true;
  bool writesDepth = true;
  constexpr bool kHasColor = Writing == Leaves::Both;
  TileScissor scissor(tile, pass.target->screen);
  const auto shade = [&] {
    shadeStamps(pass, selectStamps(tile.stamps, std::exchange(end, tile.stamps), isOpaque, kHasColor), tile, scratch);
  };

  for (const Bins& bins : pass.bins) {
    const std::span<const std::uint32_t> indices = bins.inTile(tileIndex);
    const Triangle* const triangles = bins.triangles();
    for (const std::uint32_t index : indices.first(std::min(indices.size(), kPrefetchDistance))) {
      __builtin_prefetch(triangles + index);
    }
    for (std::size_t entry = 0; entry < indices.size(); ++entry) {
      __builtin_prefetch(triangles + indices[std::min(entry + kPrefetchDistance, indices.size() - 1)]);
      const Triangle& triangle = triangles[indices[entry]];
      if (triangle.draw != drawIndex) [[unlikely]] {
        drawIndex = triangle.draw;
        const PreparedDraw& draw = pass.draws[drawIndex];
        if (!isOpaque || !draw.isOpaque()) shade();
        scissor.set(draw.viewport);
        if (draw.clearsDepth) scissor.clearDepth();
        isOpaque = draw.isOpaque();
        limit = tile.stamps + (draw.fragmentUse.discards ? kDiscardingStampLimit : kStampLimit);
        writesDepth = draw.pipeline.depthWrite && !draw.fragmentUse.discards;
      }
      end = writesDepth ? Rasterizer<Samples, Writing>(triangle, tile).draw(end)
                        : Rasterizer<Samples, Leaves::Stamps>(triangle, tile).draw(end);
      if (end >= limit) [[unlikely]] {
        shade();
      }
    }
  }
  shade();
  scissor.release();
}

void fillPixels(std::uint32_t* pixels, int count, std::uint32_t value) {
  constexpr hn::ScalableTag<std::uint32_t> kPixels;
  int index = 0;
  for (; index + static_cast<int>(kLanes) <= count; index += kLanes) {
    hn::StoreU(hn::Set(kPixels, value), kPixels, pixels + index);
  }
  std::fill(pixels + index, pixels + count, value);
}

/// Leaves the average of each pixel's samples, taken in linear light, in the first plane.
void resolveSamples(Tile& tile) {
  for (std::size_t pixel = 0; pixel < kTilePixels; pixel += kLanes) {
    const auto sampleAt = [&](int sample) HWY_ATTR { return load<Ints>(tile.planes[sample].colors + pixel); };
    const Ints first = sampleAt(0);
    if (!any(hn::Not(equal(hn::Or3(first ^ sampleAt(1), first ^ sampleAt(2), first ^ sampleAt(3)), splat(0)))))
      continue;
    Floats4 sum = decodePixels(first);
    for (int sample = 1; sample < kMaxSamples; ++sample) {
      const Floats4 color = decodePixels(sampleAt(sample));
      sum = {sum.x + color.x, sum.y + color.y, sum.z + color.z, sum.w + color.w};
    }
    const Floats share = splat(1.0f / kMaxSamples);
    store(encodePixels({sum.x * share, sum.y * share, sum.z * share, sum.w * share}), tile.planes[0].colors + pixel);
  }
}

bool hasTriangles(const PreparedPass& pass, int tileIndex) {
  return std::ranges::any_of(pass.bins, [&](const Bins& bins) { return !bins.inTile(tileIndex).empty(); });
}

/// Calls `copy(inTile, inTarget)` for each row of each block.
template <class Copy>
HWY_INLINE void forEachBlockRow(Tile& tile, const Target& target, const Copy& copy) {
  const std::ptrdiff_t stride = target.screen.size.width;
  for (int y = 0; y < kTileSide; ++y) {
    float* const row = target.depths.data() + (tile.y + y) * stride + tile.x;
    for (int x = 0; x < kTileSide; x += kBlockSide) copy(tile.planes[0].depths + placeOfDepth(x, y), row + x);
  }
}

void drawDepthTile(const PreparedPass& pass, int tileIndex, Tile& tile, const Scratch& scratch) {
  constexpr std::size_t kRowBytes = kBlockSide * sizeof(float);
  Target& target = *pass.target;
  const bool isEmpty = !hasTriangles(pass, tileIndex);
  if (isEmpty && (!pass.clear || target.blankTiles[tileIndex] != 0)) return;
  if (pass.clear) {
    fillRow(tile.planes[0].depths, splat(0.0f), kTilePixels);
  } else {
    forEachBlockRow(tile, target, [](float* inTile, float* inTarget) { std::memcpy(inTile, inTarget, kRowBytes); });
  }
  drawTriangles<1, Leaves::Depth>(pass, tileIndex, tile, scratch);
  forEachBlockRow(tile, target, [](float* inTile, float* inTarget) { std::memcpy(inTarget, inTile, kRowBytes); });
  target.blankTiles[tileIndex] = isEmpty ? 1 : 0;
}

void drawColorTile(const PreparedPass& pass, int tileIndex, Tile& tile, const Scratch& scratch) {
  const Target& target = *pass.target;
  const std::size_t stride = target.screen.size.width;
  const int width = std::min(target.screen.size.width - tile.x, kTileSide);
  const int height = std::min(target.screen.size.height - tile.y, kTileSide);
  std::uint32_t* const colors = target.colors.data() + tile.y * stride + tile.x;
  const std::span planes = std::span(tile.planes).first(target.screen.samples);
  const auto savedPlanes = [&] { return target.planes.data() + tileIndex * planes.size(); };

  if (!pass.keepDepth && !hasTriangles(pass, tileIndex)) {
    for (int row = 0; pass.clear && row < height; ++row) fillPixels(colors + row * stride, width, *pass.clear);
    return;
  }

  if (pass.clear) {
    for (TilePlane& plane : planes) {
      fillPixels(plane.colors, kTilePixels, *pass.clear);
      fillRow(plane.depths, splat(0.0f), kTilePixels);
    }
  } else {
    std::copy_n(savedPlanes(), planes.size(), planes.begin());
  }

  (planes.size() == 1 ? drawTriangles<1, Leaves::Both> : drawTriangles<kMaxSamples, Leaves::Both>)(pass, tileIndex,
                                                                                                   tile, scratch);

  if (pass.keepDepth) std::ranges::copy(planes, savedPlanes());
  if (planes.size() > 1) resolveSamples(tile);
  for (int row = 0; row < height; ++row) std::copy_n(planes[0].colors + row * kTileSide, width, colors + row * stride);
}

void runTileStage(const PreparedPass& pass, int tileIndex, const Scratch& scratch) {
  Tile& tile = *new (scratch.data()) Tile;
  tile.x = tileIndex % pass.target->screen.tilesAcross * kTileSide;
  tile.y = tileIndex / pass.target->screen.tilesAcross * kTileSide;
  (pass.target->format == TargetFormat::Depth ? drawDepthTile : drawColorTile)(pass, tileIndex, tile, scratch);
}

}  // namespace
}  // namespace marsh::software::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace marsh::software {
const PerSimdTarget<TileStage> kTileStages = MARSHLIGHT_FOR_EACH_SIMD_TARGET(runTileStage);
}
#endif
