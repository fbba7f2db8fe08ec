// From the triangles that show in a tile to the fragment kernel's inputs.
// Included once for each instruction set.
#if defined(MARSHLIGHT_INTERPOLATION_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef MARSHLIGHT_INTERPOLATION_INL
#undef MARSHLIGHT_INTERPOLATION_INL
#else
#define MARSHLIGHT_INTERPOLATION_INL
#endif

#include <algorithm>

#include "software/stages.h"
#include "software/tile.h"

#include "software/tile_shading-inl.h"
#include "software/vertex-inl.h"

HWY_BEFORE_NAMESPACE();
namespace marsh::software::HWY_NAMESPACE {

/// Shades the corners of a group of up to kBatchSize triangles, and interpolates the results. Fragments come sorted by
/// triangle, so the triangles of one vector are neighbours in every row, and a permutation stands in for a gather.
class alignas(64) Interpolator {
 public:
  void shadeCorners(const PreparedPass& pass, const PreparedDraw& draw, std::span<const Triangle* const> triangles,
                    const Tile& tile, const Scratch& scratch) {
    const Geometry& geometry = *draw.geometry;
    const std::size_t count = triangles.size();
    alignas(64) std::uint32_t vertexOffsets[3][kBatchSize];
    alignas(64) std::uint32_t instanceOffsets[kBatchSize];
    alignas(64) std::uint32_t extraOffsets[kBatchSize];
    // A line or a point is a triangle whose missing corners repeat its first.
    const std::size_t second = geometry.cornerCount > 1 ? 1 : 0;
    const std::size_t third = geometry.cornerCount > 2 ? 2 : 0;
    for (std::size_t index = 0; index < (count + kLanes - 1) / kLanes * kLanes; ++index) {
      const Triangle& triangle = *triangles[std::min(index, count - 1)];
      const std::uint32_t* corners = &geometry.corners[triangle.primitive * geometry.cornerCount];
      vertexOffsets[0][index] = corners[0];
      vertexOffsets[1][index] = corners[second];
      vertexOffsets[2][index] = corners[third];
      instanceOffsets[index] = triangle.instance * kInstanceRows;
      extraOffsets[index] = triangle.instance * kExtraRows;
      std::memcpy(&planes_[kOriginX][index], &triangle.first, sizeof(float));
      const std::int32_t isFrontFace = ~triangle.isBackFace;
      std::memcpy(&planes_[kFrontFacing][index], &isFrontFace, sizeof(float));
    }
    samples_ = draw.viewport.samples;
    wantsDepth_ = draw.fragmentUse.discards && draw.pipeline.depthWrite;
    for (std::size_t index = 0; wantsDepth_ && index < count; ++index) {
      planes_[kDepth][index] = triangles[index]->depth;
      planes_[kDepthStepX][index] = triangles[index]->depthStepX;
      planes_[kDepthStepY][index] = triangles[index]->depthStepY;
    }
    for (std::size_t row = 0; row < kInstanceRows; row += 4) {
      gatherRows(&pass.instances[0][0][0] + row, instanceOffsets, count, instances_[row]);
    }
    for (std::size_t row = 0; draw.pipeline.hasExtras && row < kExtraRows; row += 4) {
      gatherRows(&pass.extras[0].color.x + row, extraOffsets, count, instances_[kInstanceRows + row]);
    }
    for (std::size_t corner = 0; corner < 3; ++corner) {
      Batch& batch = corners_[corner];
      InputRows& inputs = batch.inputs[shader::kAtPixel];
      batch.count = count;
      batch.scratch = kernelScratch(scratch, pass, corner);
      fetchVertices(geometry, draw.vertexInputs, vertexOffsets[corner], count, fetched_[corner], inputs);
      for (std::size_t row = 0; row < kInstanceRows + kExtraRows; ++row)
        inputs[4 * shader::kFirstInstanceLocation + row] = instances_[row];
      draw.kernels->vertex.run(draw.state, batch);
    }
    for (std::size_t lane = 0; lane < count; lane += kLanes) {
      setUpPlanes(lane, geometry.cornerCount, draw.viewport, tile);
    }
  }

  /// Points the inputs of `batch` at the rows that interpolate() fills.
  void bindInputs(const KernelUse& use, Batch& batch) {
    const std::uint64_t atNeighbors = use.inputs[shader::kAtRightNeighbor] | use.inputs[shader::kAtLowerNeighbor];
    const std::uint64_t wanted = use.inputs[shader::kAtPixel] | atNeighbors;
    float* next = interpolated_[0];
    varyingCount_ = 0;
    // Those with derivatives come first.
    for (const bool withNeighbors : {true, false}) {
      std::uint64_t rows = (withNeighbors ? atNeighbors : wanted & ~atNeighbors) & kVaryingBits;
      for (; rows != 0; rows &= rows - 1) {
        const int row = std::countr_zero(rows);
        varyings_[varyingCount_++] = {outputOf(0, row), outputOf(1, row), outputOf(2, row), next};
        for (std::size_t point = 0; point < (withNeighbors ? shader::kSamplePointCount : 1); ++point) {
          batch.inputs[point][row] = std::exchange(next, next + kRowStride);
        }
      }
      if (withNeighbors) differentiatedCount_ = varyingCount_;
    }
    wantsFacing_ = (wanted >> shader::kFrontFacingRow & 1) != 0;
    for (InputRows& inputs : batch.inputs) inputs[shader::kFrontFacingRow] = frontFacing_;
  }

  void interpolate(const std::uint32_t* fragments, std::size_t count) {
    const std::size_t differentiatedCount = differentiatedCount_;
    const std::size_t varyingCount = varyingCount_;
    for (std::size_t lane = 0; lane < count; lane += kLanes) {
      const Ints words = load<Ints>(fragments + lane);
      const Picker pick(words, fragments[lane] >> kFragmentTriangleShift);
      const Floats x = toFloats(words & splat(kTileSide - 1)) - pick(planes_[kOriginX]);
      const Floats y = toFloats(hn::ShiftRight<kTileBits>(words) & splat(kTileSide - 1)) - pick(planes_[kOriginY]);
      const Shares stepX = pickShares(pick, kStepX);
      const Shares stepY = pickShares(pick, kStepY);
      const Shares shares = pickShares(pick, kAtOrigin).moved(stepX, x).moved(stepY, y);
      const Weights here = shares.weights();

      std::size_t index = 0;
      if (differentiatedCount != 0) {
        const Weights right = shares.moved(stepX, splat(1.0f)).weights();
        const Weights lower = shares.moved(stepY, splat(1.0f)).weights();
        for (; index < differentiatedCount; ++index) {
          const Gradient gradient = pickGradient(pick, varyings_[index]);
          float* const rows = varyings_[index].rows + lane;
          store(gradient.at(here), rows);
          store(gradient.at(right), rows + shader::kAtRightNeighbor * kRowStride);
          store(gradient.at(lower), rows + shader::kAtLowerNeighbor * kRowStride);
        }
      }
      for (; index < varyingCount; ++index) {
        store(pickGradient(pick, varyings_[index]).at(here), varyings_[index].rows + lane);
      }
      if (wantsFacing_) store(pick(planes_[kFrontFacing]), frontFacing_ + lane);
      if (wantsDepth_) storeDepths(pick, x, y, lane);
    }
  }

  /// As the rasteriser computes them. Filled only for a draw that leaves its depth writes to shading.
  [[nodiscard]] Row depths(int sample) const { return depths_[sample]; }

 private:
  static constexpr std::size_t kInstanceRows = 4 * kInstanceAttributeCount;
  static constexpr std::size_t kExtraRows = 4 * kExtraAttributeCount;
  static constexpr std::uint64_t kVaryingBits = (std::uint64_t{1} << shader::kVaryingRows) - 1;
  enum PlaneRow : std::uint8_t { kOriginX, kOriginY, kFrontFacing, kDepth, kDepthStepX, kDepthStepY, kStepX };
  /// From kStepX on, three rows hold the members of a Shares.
  static constexpr std::size_t kStepY = kStepX + 3;
  static constexpr std::size_t kAtOrigin = kStepY + 3;
  static constexpr std::size_t kPlaneRows = kAtOrigin + 3;

  struct Varying {
    Row first, second, third;
    float* rows;
  };

  /// Gives each lane its own triangle's entry of a row.
  class Picker {
   public:
    HWY_INLINE Picker(Ints words, std::uint32_t firstTriangle)
        : first_(firstTriangle),
          lanes_(hn::IndicesFromVec(kFloats, hn::ShiftRight<kFragmentTriangleShift>(words) -
                                                 splat(static_cast<std::int32_t>(firstTriangle)))) {}
    HWY_INLINE Floats operator()(Row row) const {
      return hn::TableLookupLanes(hn::LoadU(kFloats, row + first_), lanes_);
    }

   private:
    std::size_t first_;
    decltype(hn::IndicesFromVec(kFloats, Ints())) lanes_;
  };

  /// The perspective-correct weights of the second and third corners.
  struct Weights {
    Floats second, third;
  };

  /// The weights before they are divided by their total. Unlike the weights, these are linear across the screen.
  struct Shares {
    Floats total, second, third;

    [[nodiscard]] HWY_INLINE Shares moved(const Shares& step, Floats distance) const {
      return {total + step.total * distance, second + step.second * distance, third + step.third * distance};
    }
    [[nodiscard]] HWY_INLINE Weights weights() const {
      const Floats scale = splat(1.0f) / total;
      return {second * scale, third * scale};
    }
  };

  struct Gradient {
    Floats first, toSecond, toThird;

    [[nodiscard]] HWY_INLINE Floats at(const Weights& weights) const {
      return first + (toSecond * weights.second + toThird * weights.third);
    }
  };

  /// A corner in pixels from its triangle's origin, times w. In this form it needs no clipping.
  struct Homogeneous {
    Floats x, y, w;
  };

  [[nodiscard]] Row outputOf(std::size_t corner, int row) const {
    return corners_[corner].outputs[row] != nullptr ? corners_[corner].outputs[row] : kZeroRow.data();
  }

  [[nodiscard]] HWY_INLINE Shares pickShares(const Picker& pick, std::size_t row) const {
    return {pick(planes_[row]), pick(planes_[row + 1]), pick(planes_[row + 2])};
  }

  static HWY_INLINE Gradient pickGradient(const Picker& pick, const Varying& varying) {
    const Floats first = pick(varying.first);
    return {first, pick(varying.second) - first, pick(varying.third) - first};
  }

  HWY_INLINE void storeDepths(const Picker& pick, Floats x, Floats y, std::size_t lane) {
    const Floats stepX = pick(planes_[kDepthStepX]);
    const Floats stepY = pick(planes_[kDepthStepY]);
    const Floats center = pick(planes_[kDepth]) + stepY * y + stepX * x;
    for (int sample = 0; sample < samples_; ++sample) {
      store(samples_ == 1 ? center : center + depthToSample(stepX, stepY, sample), depths_[sample] + lane);
    }
  }

  /// Snapped as it was for coverage, so that a covered pixel never lies outside the corners. A triangle that was
  /// clipped is left exact: at its near end, the error would grow by the ratio of its corners' distances.
  static HWY_INLINE Floats placeAxis(Floats clip, Floats w, Mask projectable, Ints origin, const Viewport& viewport,
                                     int axis) {
    const Ints originSubpixels = hn::ShiftLeft<kSubpixelBits>(origin);
    const Ints subpixels =
        select(projectable, project(clip, splat(1.0f) / w, viewport, axis), splat(viewport.center[axis]));
    return toFloats(subpixels - originSubpixels) * splat(1.0f / kSubpixels) * w +
           hn::IfThenZeroElse(projectable, clip * splat(viewport.halfSize[axis]));
  }

  static HWY_INLINE Homogeneous place(const Floats4& clip, Mask projectable, Ints originX, Ints originY,
                                      const Viewport& viewport) {
    return {placeAxis(clip.x, clip.w, projectable, originX, viewport, 0),
            placeAxis(clip.y, clip.w, projectable, originY, viewport, 1), clip.w};
  }

  /// Zero along the line through `a` and `b`: the steps in x and y, and the value at the origin.
  static HWY_INLINE Homogeneous lineThrough(const Homogeneous& a, const Homogeneous& b) {
    return {a.y * b.w - a.w * b.y, a.w * b.x - a.x * b.w, a.x * b.y - a.y * b.x};
  }

  HWY_INLINE void storeShares(std::size_t row, std::size_t lane, Floats first, Floats second, Floats third) {
    store(first + second + third, planes_[row] + lane);
    store(second, planes_[row + 1] + lane);
    store(third, planes_[row + 2] + lane);
  }

  HWY_INLINE void setUpPlanes(std::size_t lane, std::uint32_t cornerCount, const Viewport& viewport, const Tile& tile) {
    const Ints packedOrigin = load<Ints>(planes_[kOriginX] + lane);
    const Ints originX = packedOrigin & splat(0xffff);
    const Ints originY = hn::ShiftRight<16>(packedOrigin);
    store(toFloats(originX - splat(tile.x)), planes_[kOriginX] + lane);
    store(toFloats(originY - splat(tile.y)), planes_[kOriginY] + lane);

    const Floats4 clipA = loadPosition(corners_[0], lane);
    const Floats4 clipB = loadPosition(corners_[1], lane);
    const Floats4 clipC = loadPosition(corners_[2], lane);
    const Mask projectable = hn::And(isProjectable(clipA, viewport),
                                     hn::And(isProjectable(clipB, viewport), isProjectable(clipC, viewport)));
    const Homogeneous a = place(clipA, projectable, originX, originY, viewport);
    Homogeneous b = place(clipB, projectable, originX, originY, viewport);
    Homogeneous c = place(clipC, projectable, originX, originY, viewport);
    if (cornerCount < 3) {
      // Repeated corners move aside, across the primitive, so that attributes are constant in that direction.
      const Floats aside = a.w * splat(static_cast<float>(kTileSide));
      if (cornerCount == 1) b.x = b.x + aside;
      const Homogeneous along = lineThrough(a, b);
      const Mask isFlat = lessEqual(hn::Abs(along.x), hn::Abs(along.y));
      c.x = c.x + hn::IfThenZeroElse(isFlat, aside);
      c.y = c.y + hn::IfThenElseZero(isFlat, aside);
    }
    const Homogeneous first = lineThrough(b, c);
    const Homogeneous second = lineThrough(c, a);
    const Homogeneous third = lineThrough(a, b);
    storeShares(kStepX, lane, first.x, second.x, third.x);
    storeShares(kStepY, lane, first.y, second.y, third.y);
    storeShares(kAtOrigin, lane, first.w, second.w, third.w);
  }

  float planes_[kPlaneRows][kRowStride];
  float instances_[kInstanceRows + kExtraRows][kRowStride];
  float fetched_[3][kFetchRows * kRowStride];
  float frontFacing_[kRowStride];
  float depths_[kMaxSamples][kRowStride];
  float interpolated_[shader::kSamplePointCount * shader::kVaryingRows][kRowStride];
  Batch corners_[3];
  Varying varyings_[shader::kVaryingRows];
  std::size_t varyingCount_;
  std::size_t differentiatedCount_;
  int samples_;
  bool wantsFacing_;
  bool wantsDepth_;
};

}  // namespace marsh::software::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
