// Coverage and depth for one triangle in one tile.
// Included once for each instruction set.
#if defined(MARSHLIGHT_RASTERIZER_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef MARSHLIGHT_RASTERIZER_INL
#undef MARSHLIGHT_RASTERIZER_INL
#else
#define MARSHLIGHT_RASTERIZER_INL
#endif

#include <algorithm>

#include "software/tile.h"

#include "software/tile_shading-inl.h"

HWY_BEFORE_NAMESPACE();
namespace marsh::software::HWY_NAMESPACE {

/// Vectors for one block, and the rows of pixels in each.
inline constexpr int kBlockParts = kBlockPixels / kLanes;
inline constexpr int kPartRows = kLanes / kBlockSide;

/// Wider than this many blocks, a triangle is worth a search for the blocks that it touches in each row.
inline constexpr int kNarrowBlocks = 4;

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

}  // namespace marsh::software::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
