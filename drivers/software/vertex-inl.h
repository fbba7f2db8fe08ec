// Vertex fetch and projection, for both stages.
// Included once for each instruction set.
#if defined(MARSHLIGHT_VERTEX_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef MARSHLIGHT_VERTEX_INL
#undef MARSHLIGHT_VERTEX_INL
#else
#define MARSHLIGHT_VERTEX_INL
#endif

#include "software/geometry.h"
#include "software/screen.h"

#include "software/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace marsh::software::HWY_NAMESPACE {

using InputRows = std::array<Row, shader::kInputRows>;

/// Reads four floats at each of `offsets` from `base` into four rows.
HWY_INLINE void gatherRows(const float* base, const std::uint32_t* offsets, std::size_t count, float* rows) {
  for (std::size_t lane = 0; lane < count; lane += kLanes) {
    const Floats4 values = gather4(base, offsets + lane);
    store(values.x, rows + lane);
    store(values.y, rows + kRowStride + lane);
    store(values.z, rows + 2 * kRowStride + lane);
    store(values.w, rows + 3 * kRowStride + lane);
  }
}

/// Rows for the longest vertex, and for a last read of four floats that runs past its end.
inline constexpr std::size_t kFetchRows = 4 * kVertexAttributeCount + 3;

/// Fills the `wanted` rows of `inputs` from the vertices at `offsets`. `rows` has room for kFetchRows.
inline void fetchVertices(const Geometry& geometry, std::uint64_t wanted, const std::uint32_t* offsets,
                          std::size_t count, float* rows, InputRows& inputs) {
  alignas(64) static constexpr auto kOneRow = [] {
    std::array<float, kRowStride> row{};
    row.fill(1.0f);
    return row;
  }();
  // Row N of `rows` is float N of the vertex, so one read can serve neighbouring attributes.
  std::uint64_t floats = 0;
  constexpr std::uint64_t kVertexRows = (std::uint64_t{1} << 4 * kVertexAttributeCount) - 1;
  for (std::uint64_t remaining = wanted & kVertexRows; remaining != 0; remaining &= remaining - 1) {
    const int row = std::countr_zero(remaining);
    const VertexAttribute attribute = geometry.attributes[row / 4];
    if (row % 4 < attribute.components) {
      floats |= std::uint64_t{1} << (attribute.offset + row % 4);
      inputs[row] = rows + (attribute.offset + row % 4) * kRowStride;
    } else {
      inputs[row] = row % 4 == 3 ? kOneRow.data() : kZeroRow.data();
    }
  }
  while (floats != 0) {
    const int first = std::countr_zero(floats);
    gatherRows(geometry.vertices.data() + first, offsets, count, rows + first * kRowStride);
    floats &= ~(std::uint64_t{0xf} << first);
  }
}

HWY_INLINE Floats4 loadPosition(const Batch& batch, std::size_t lane) {
  const Row* rows = &batch.outputs[shader::kPositionRow];
  return {load(rows[0] + lane), load(rows[1] + lane), load(rows[2] + lane), load(rows[3] + lane)};
}

/// One axis of a clip-space position in subpixels. It has meaning only inside the guard band.
HWY_INLINE Ints project(Floats clip, Floats inverseW, const Viewport& viewport, int axis) {
  const Floats biased = clip * inverseW * splat(viewport.halfSize[axis] * kSubpixels) + splat(kRoundingBias);
  return asInts(biased) - splat(std::bit_cast<std::int32_t>(kRoundingBias) - viewport.center[axis]);
}

/// False for a position that needs clipping, or is not a number.
HWY_INLINE Mask isProjectable(const Floats4& clip, const Viewport& viewport) {
  const Mask inDepth = hn::And(lessEqual(splat(0.0f), clip.z), lessEqual(clip.z, clip.w));
  return hn::And(inDepth, hn::And(less(hn::Abs(clip.x), splat(viewport.guardBand.x) * clip.w),
                                  less(hn::Abs(clip.y), splat(viewport.guardBand.y) * clip.w)));
}

}  // namespace marsh::software::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
