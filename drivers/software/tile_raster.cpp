// The first half of the tile stage: coverage and depth. It leaves stamps, in drawing order, for shading.

#include <algorithm>
#include <new>

#include "software/stages.h"
#include "software/tile.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "software/tile_raster.cpp"
#include <hwy/foreach_target.h>

#include "software/pixel_format-inl.h"
#include "software/tile_shading-inl.h"

HWY_BEFORE_NAMESPACE();
namespace marsh::software::HWY_NAMESPACE {
namespace {

/// Vectors for one block, and the rows of pixels in each.
constexpr int kBlockParts = kBlockPixels / kLanes;
constexpr int kPartRows = kLanes / kBlockSide;

/// Wider than this many blocks, a triangle is worth a search for the blocks that it touches in each row.
constexpr int kNarrowBlocks = 4;

constexpr std::size_t kPrefetchDistance = 24;
/// Where the shader may discard, shading writes the depth. It runs this often, so that hidden pixels are soon skipped.
constexpr std::size_t kDiscardingStampLimit = 96;

struct Edges {
  Ints first, second, third;
};

HWY_INLINE Edges operator+(const Edges& a, const Edges& b) {
  return {a.first + b.first, a.second + b.second, a.third + b.third};
}
HWY_INLINE Edges operator*(const Edges& edges, int factor) {
  return {edges.first * splat(factor), edges.second * splat(factor), edges.third * splat(factor)};
}
template <int Bits>
HWY_INLINE Edges shifted(const Edges& edges) {
  return {hn::ShiftLeft<Bits>(edges.first), hn::ShiftLeft<Bits>(edges.second), hn::ShiftLeft<Bits>(edges.third)};
}
HWY_INLINE Edges stepsOf(const std::int32_t (&steps)[2]) {
  return {splat(steps[0]), splat(steps[1]), hn::Neg(splat(steps[0]) + splat(steps[1]))};
}
HWY_INLINE Mask isInside(const Edges& edges) {
  return less(splat(-1), hn::Or3(edges.first, edges.second, edges.third));
}

/// Draws one triangle into the tile's depth, a row of blocks at a time.
template <int Samples, bool WritesDepth>
class Rasterizer {
 public:
  HWY_INLINE Rasterizer(const Triangle& triangle, Tile& tile)
      : triangle_(triangle),
        tile_(tile),
        stepX_(stepsOf(triangle.stepX)),
        stepY_(stepsOf(triangle.stepY)),
        atOrigin_{splat(triangle.value[0]), splat(triangle.value[1]), splat(triangle.value[2])},
        originX_(triangle.first.x - tile.x),
        originY_(triangle.first.y - tile.y) {
    if constexpr (Samples > 1) {
      const Edges eighths = {splat(triangle.eighths[0]), splat(triangle.eighths[1]), splat(triangle.eighths[2])};
#pragma GCC unroll 4
      for (int sample = 0; sample < Samples; ++sample) {
        const Edges exact = eighths + stepX_ * kSampleOffsets[sample].x + stepY_ * kSampleOffsets[sample].y;
        toSamples_[sample] = {hn::ShiftRight<kSampleGridBits>(exact.first),
                              hn::ShiftRight<kSampleGridBits>(exact.second),
                              hn::ShiftRight<kSampleGridBits>(exact.third)};
        depthToSamples_[sample] = depthToSample(splat(triangle.depthStepX), splat(triangle.depthStepY), sample);
      }
    }
  }

  HWY_INLINE Stamp* draw(Stamp* stamps) const {
    const int left = std::max(originX_, 0) >> kBlockBits;
    const int top = std::max(originY_, 0) >> kBlockBits;
    const int right = std::min(triangle_.last.x - tile_.x, kTileSide - 1) >> kBlockBits;
    const int bottom = std::min(triangle_.last.y - tile_.y, kTileSide - 1) >> kBlockBits;
    int row = top;
    do {
      if (right - left < kNarrowBlocks) [[likely]] {
        stamps = drawBlocks(row, left, right, stamps);
      } else if (const std::uint32_t touched = touchedBlocks(row) & ((2u << right) - (1u << left))) {
        stamps = drawBlocks(row, std::countr_zero(touched), 31 - std::countl_zero(touched), stamps);
      }
    } while (++row <= bottom);
    return stamps;
  }

 private:
  [[nodiscard]] HWY_INLINE Edges edgesAt(Ints dx, Ints dy) const {
    const Ints first = stepX_.first * dx + stepY_.first * dy;
    const Ints second = stepX_.second * dx + stepY_.second * dy;
    return {atOrigin_.first + first, atOrigin_.second + second, atOrigin_.third - first - second};
  }

  /// A bit for each block of `row` that no edge wholly excludes.
  [[nodiscard]] HWY_INLINE std::uint32_t touchedBlocks(int row) const {
    const Ints zero = splat(0);
    const Edges rising = {hn::Max(stepX_.first, zero) + hn::Max(stepY_.first, zero),
                          hn::Max(stepX_.second, zero) + hn::Max(stepY_.second, zero),
                          hn::Max(stepX_.third, zero) + hn::Max(stepY_.third, zero)};
    Edges toBestCorner = rising + rising + rising;
    if constexpr (Samples > 1) {
      const Edges falling = rising + stepX_ * -1 + stepY_ * -1;
      toBestCorner = toBestCorner + rising + falling;
    }
    std::uint32_t touched = 0;
    for (int column = 0; column < kTileBlocksAcross; column += kLanes) {
      const Ints dx = hn::ShiftLeft<kBlockBits>(hn::Iota(kInts, 0)) + splat(column * kBlockSide - originX_);
      touched |= bitsOf(isInside(edgesAt(dx, splat(row * kBlockSide - originY_)) + toBestCorner)) << column;
    }
    return touched;
  }

  HWY_INLINE Stamp* drawBlocks(int row, int left, int right, Stamp* stamps) const {
    const Ints lanes = hn::Iota(kInts, 0);
    const Ints dx = (lanes & splat(kBlockSide - 1)) + splat(left * kBlockSide - originX_);
    const Ints dy = hn::ShiftRight<kBlockBits>(lanes) + splat(row * kBlockSide - originY_);
    Edges edges = edgesAt(dx, dy);
    Floats x = toFloats(dx);
    Floats rowDepths[kBlockParts];
#pragma GCC unroll 4
    for (int part = 0; part < kBlockParts; ++part) {
      rowDepths[part] = splat(triangle_.depth) + splat(triangle_.depthStepY) * toFloats(dy + splat(part * kPartRows));
    }
    const Floats depthStepX = splat(triangle_.depthStepX);

    std::uint32_t block = row * kTileBlocksAcross + left;
    const std::uint32_t lastBlock = row * kTileBlocksAcross + right;
    do {
      std::uint64_t passed = 0;
      Edges partEdges = edges;
#pragma GCC unroll 4
      for (int part = 0; part < kBlockParts; ++part) {
        passed |= testSamples(partEdges, rowDepths[part] + depthStepX * x, block * kBlockPixels + part * kLanes)
                  << (part * kLanes);
        partEdges = partEdges + shifted<kPartRows / 2>(stepY_);
      }
      *stamps = {&triangle_, passed, block};
      stamps += passed != 0 ? 1 : 0;
      edges = edges + shifted<kBlockBits>(stepX_);
      x = x + splat(static_cast<float>(kBlockSide));
    } while (++block <= lastBlock);
    return stamps;
  }

  /// Tests one vector of pixels, from the values at their centres. The result is laid out as in a Stamp.
  [[nodiscard]] HWY_INLINE std::uint64_t testSamples(const Edges& edges, Floats centerDepth, std::size_t place) const {
    std::uint64_t bits = 0;
#pragma GCC unroll 4
    for (int sample = 0; sample < Samples; ++sample) {
      float* const stored = tile_.planes[sample].depths + place;
      const Floats depth = Samples == 1 ? centerDepth : centerDepth + depthToSamples_[sample];
      const Floats nearest = load(stored);
      const Mask passed =
          hn::And(isInside(Samples == 1 ? edges : edges + toSamples_[sample]), lessEqual(nearest, depth));
      if constexpr (WritesDepth) store(select(passed, depth, nearest), stored);
      bits |= std::uint64_t{bitsOf(passed)} << (sample * kBlockPixels);
    }
    return bits;
  }

  const Triangle& triangle_;
  Tile& tile_;
  Edges stepX_;
  Edges stepY_;
  Edges atOrigin_;
  Edges toSamples_[Samples];
  Floats depthToSamples_[Samples];
  /// The triangle's first pixel, counted from the tile's.
  int originX_;
  int originY_;
};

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

template <int Samples>
void drawTriangles(const PreparedPass& pass, int tileIndex, Tile& tile, const Scratch& scratch) {
  Stamp* end = tile.stamps;
  const Stamp* limit = nullptr;
  std::uint32_t drawIndex = ~0u;
  bool isOpaque = true;
  bool writesDepth = true;
  const auto shade = [&] {
    shadeStamps(pass, isOpaque ? keepVisible(tile.stamps, end) : std::span(tile.stamps, end), tile, scratch);
    end = tile.stamps;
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
        isOpaque = draw.isOpaque();
        limit = tile.stamps + (draw.fragmentUse.discards ? kDiscardingStampLimit : kStampLimit);
        writesDepth = draw.pipeline.depthWrite && !draw.fragmentUse.discards;
      }
      end = writesDepth ? Rasterizer<Samples, true>(triangle, tile).draw(end)
                        : Rasterizer<Samples, false>(triangle, tile).draw(end);
      if (end >= limit) [[unlikely]] {
        shade();
      }
    }
  }
  shade();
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

void runTileStage(const PreparedPass& pass, int tileIndex, const Scratch& scratch) {
  const Target& target = *pass.target;
  Tile& tile = *new (scratch.data()) Tile;
  tile.x = tileIndex % target.screen.tilesAcross * kTileSide;
  tile.y = tileIndex / target.screen.tilesAcross * kTileSide;
  const std::size_t stride = target.screen.size.width;
  const int width = std::min(target.screen.size.width - tile.x, kTileSide);
  const int height = std::min(target.screen.size.height - tile.y, kTileSide);
  std::uint32_t* const colors = target.colors.data() + tile.y * stride + tile.x;
  const std::span planes = std::span(tile.planes).first(target.screen.samples);
  const auto savedPlanes = [&] { return target.planes.data() + tileIndex * planes.size(); };

  const bool isEmpty = std::ranges::all_of(pass.bins, [&](const Bins& bins) { return bins.inTile(tileIndex).empty(); });
  if (isEmpty && !pass.keepDepth) {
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

  (planes.size() == 1 ? drawTriangles<1> : drawTriangles<kMaxSamples>)(pass, tileIndex, tile, scratch);

  if (pass.keepDepth) std::ranges::copy(planes, savedPlanes());
  if (planes.size() > 1) resolveSamples(tile);
  for (int row = 0; row < height; ++row) std::copy_n(planes[0].colors + row * kTileSide, width, colors + row * stride);
}

}  // namespace
}  // namespace marsh::software::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace marsh::software {
const PerSimdTarget<TileStage> kTileStages = MARSHLIGHT_FOR_EACH_SIMD_TARGET(runTileStage);
}
#endif
