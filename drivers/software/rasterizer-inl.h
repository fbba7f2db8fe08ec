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

/// What a triangle leaves where it passes the depth test.
enum class Leaves : std::uint8_t { Stamps, Depth, Both };

/// Draws one triangle into the tile's depth, a row of blocks at a time.
template <int Samples, Leaves Result>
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
    if (right - left < kNarrowBlocks) [[likely]] {
      Start start = startAt(top, left);
      do {
        stamps = drawBlocks(start, row, left, right, stamps);
        start.edges = start.edges + shifted<kBlockBits>(stepY_);
        start.y = start.y + splat(static_cast<float>(kBlockSide));
      } while (++row <= bottom);
      return stamps;
    }
    // All rows are searched first, so that drawing one never waits for its search.
    std::uint32_t touched[kTileBlocksAcross] = {};
    findTouchedBlocks(top, bottom, touched);
    do {
      if (const std::uint32_t blocks = touched[row] & ((2u << right) - (1u << left))) {
        const int first = std::countr_zero(blocks);
        stamps = drawBlocks(startAt(row, first), row, first, 31 - std::countl_zero(blocks), stamps);
      }
    } while (++row <= bottom);
    return stamps;
  }

 private:
  /// Wider than this many blocks, a triangle is worth a search for the blocks that it touches in each row.
  static constexpr int kNarrowBlocks = Samples * kBlockParts == 1 ? 8 : 4;

  /// The first vector of pixels in a block, counted from the triangle's first pixel.
  struct Start {
    Edges edges;
    Floats x, y;
  };

  [[nodiscard]] HWY_INLINE Start startAt(int row, int column) const {
    const Ints lanes = hn::Iota(kInts, 0);
    const Ints dx = (lanes & splat(kBlockSide - 1)) + splat(column * kBlockSide - originX_);
    const Ints dy = hn::ShiftRight<kBlockBits>(lanes) + splat(row * kBlockSide - originY_);
    return {edgesAt(dx, dy), toFloats(dx), toFloats(dy)};
  }

  [[nodiscard]] HWY_INLINE Edges edgesAt(Ints dx, Ints dy) const {
    const Ints first = stepX_.first * dx + stepY_.first * dy;
    const Ints second = stepX_.second * dx + stepY_.second * dy;
    return {atOrigin_.first + first, atOrigin_.second + second, atOrigin_.third - first - second};
  }

  /// Adds to `touched[row]`, from `top` to `bottom`, a bit for each block that no edge wholly excludes.
  HWY_INLINE void findTouchedBlocks(int top, int bottom, std::uint32_t* touched) const {
    const Ints zero = splat(0);
    const Edges rising = {hn::Max(stepX_.first, zero) + hn::Max(stepY_.first, zero),
                          hn::Max(stepX_.second, zero) + hn::Max(stepY_.second, zero),
                          hn::Max(stepX_.third, zero) + hn::Max(stepY_.third, zero)};
    Edges toBestCorner = rising + rising + rising;
    if constexpr (Samples > 1) {
      const Edges falling = rising + stepX_ * -1 + stepY_ * -1;
      toBestCorner = toBestCorner + rising + falling;
    }
    for (int column = 0; column < kTileBlocksAcross; column += kLanes) {
      const Ints dx = hn::ShiftLeft<kBlockBits>(hn::Iota(kInts, 0)) + splat(column * kBlockSide - originX_);
      Edges edges = edgesAt(dx, splat(top * kBlockSide - originY_)) + toBestCorner;
      for (int row = top; row <= bottom; ++row) {
        touched[row] |= bitsOf(isInside(edges)) << column;
        edges = edges + shifted<kBlockBits>(stepY_);
      }
    }
  }

  HWY_INLINE Stamp* drawBlocks(const Start& start, int row, int left, int right, Stamp* stamps) const {
    Edges edges = start.edges;
    Floats x = start.x;
    Floats rowDepths[kBlockParts];
#pragma GCC unroll 4
    for (int part = 0; part < kBlockParts; ++part) {
      const Floats y = part == 0 ? start.y : start.y + splat(static_cast<float>(part * kPartRows));
      rowDepths[part] = splat(triangle_.depth) + splat(triangle_.depthStepY) * y;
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
      if constexpr (Result != Leaves::Depth) {
        *stamps = {&triangle_, passed, block};
        stamps += passed != 0 ? 1 : 0;
      }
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
      if constexpr (Result != Leaves::Stamps) store(select(passed, depth, nearest), stored);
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
