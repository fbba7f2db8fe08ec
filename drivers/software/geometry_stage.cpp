// The geometry stage: positions, culling, triangle set-up and binning, with a vertex or a triangle in each lane.

#include <algorithm>
#include <new>

#include "software/primitive_setup.h"
#include "software/stages.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "software/geometry_stage.cpp"
#include <hwy/foreach_target.h>

#include "software/vertex-inl.h"

HWY_BEFORE_NAMESPACE();
namespace marsh::software::HWY_NAMESPACE {
namespace {

/// A triangle narrower and lower than this many subpixels has edge values that fit 32 bits.
constexpr int kSmallExtent = (1 << 15) - kSubpixels;

/// A vertex's code has a bit for each side of the view that it is outside, and this one.
constexpr int kNeedsClipping = 1 << 6;

struct Corner {
  Ints x, y;
  Floats depth;
  Ints code;
};

struct alignas(64) Memory {
  float fetched[kFetchRows * kRowStride];
  /// A Corner for each vertex of the cluster.
  float projected[4 * kClusterVertices];
  /// The position and the point size, for the primitives that go to PrimitiveSetup.
  float clip[5][kClusterVertices];
  /// The quarters of a vector of Triangles. Those of lane N are in group N / 4 of vector N % 4.
  float quarters[4][4][kLanes];
};
static_assert(sizeof(Memory) <= kStageScratchBytes);

HWY_INLINE Ints bitWhere(Mask mask, int bit) {
  return asInts(hn::IfThenElseZero(mask, asFloats(splat(bit))));
}

HWY_INLINE Ints codeOf(const Floats4& clip, Mask projectable) {
  const Floats negativeW = hn::Neg(clip.w);
  return bitWhere(less(clip.x, negativeW), 1) | bitWhere(less(clip.w, clip.x), 2) |
         bitWhere(less(clip.y, negativeW), 4) | bitWhere(less(clip.w, clip.y), 8) |
         bitWhere(less(clip.z, splat(0.0f)), 16) | bitWhere(less(clip.w, clip.z), 32) |
         bitWhere(hn::Not(projectable), kNeedsClipping);
}

/// In eighths of a Triangle's unit, the value of the edge with these steps that passes (x, y) subpixels before the
/// origin, by the top-left rule.
HWY_INLINE Ints edgeValue(Ints stepX, Ints stepY, Ints x, Ints y) {
  const Ints minusOneUnlessTopLeft = hn::BroadcastSignBit(hn::ShiftLeft<16>(stepX) + stepY);
  return hn::ShiftRight<kSubpixelBits - kSampleGridBits>(stepX * x + stepY * y + minusOneUnlessTopLeft);
}

class GeometryWorker {
 public:
  GeometryWorker(const PreparedPass& pass, Bins& bins, const Scratch& scratch)
      : pass_(pass), bins_(bins), memory_(*new(scratch.data()) Memory) {
    batch_.scratch = kernelScratch(scratch, pass, 0);
  }

  /// Returns the first unit that it left out, which is `end` unless the bins reached `triangleLimit`.
  std::uint64_t addUnits(std::uint32_t drawIndex, std::uint64_t begin, std::uint64_t end, std::size_t triangleLimit) {
    const PreparedDraw& draw = pass_.draws[drawIndex];
    const std::vector<Cluster>& clusters = draw.geometry->clusters;
    PrimitiveSetup setup(draw.viewport, bins_, drawIndex, draw.pipeline.cullBackFaces, draw.pipeline.mirrored);
    KernelState state = draw.state;
    drawIndex_ = drawIndex;
    instance_ = draw.firstInstance + static_cast<std::uint32_t>(begin / clusters.size());
    fetchedFrom_ = nullptr;
    std::size_t cluster = begin % clusters.size();
    for (std::uint64_t unit = begin; unit < end; ++unit) {
      if (bins_.triangleCount() >= triangleLimit) return unit;
      state.uniforms[shader::kInstanceBlock] = reinterpret_cast<const std::byte*>(&pass_.instances[instance_]);
      if (draw.pipeline.hasExtras) {
        state.uniforms[shader::kExtraBlock] = reinterpret_cast<const std::byte*>(&pass_.extras[instance_]);
      }
      projectVertices(draw, state, clusters[cluster]);
      if (draw.geometry->cornerCount == 3) {
        addTriangles(draw, clusters[cluster], setup);
      } else {
        addLinesOrPoints(*draw.geometry, clusters[cluster], setup);
      }
      if (++cluster == clusters.size()) {
        cluster = 0;
        ++instance_;
      }
    }
    return end;
  }

 private:
  void projectVertices(const PreparedDraw& draw, const KernelState& state, const Cluster& cluster) {
    const Viewport viewport = draw.viewport;
    const Kernel& kernel = draw.kernels->position;
    const std::uint64_t wanted = kernel.probe(state).inputs[shader::kAtPixel];
    for (std::size_t first = 0; first < cluster.vertexCount; first += kBatchSize) {
      const std::size_t count = batch_.count = std::min<std::size_t>(cluster.vertexCount - first, kBatchSize);
      const std::uint32_t* offsets = &draw.geometry->clusterVertices[cluster.firstVertex + first];
      // The instances of a small mesh share one fetch.
      if (offsets != fetchedFrom_ || wanted != fetchedRows_) {
        fetchVertices(*draw.geometry, wanted, offsets, count, memory_.fetched, batch_.inputs[shader::kAtPixel]);
        fetchedFrom_ = offsets;
        fetchedRows_ = wanted;
      }
      kernel.run(state, batch_);
      for (std::size_t lane = 0; lane < count; lane += kLanes) {
        const Floats4 clip = loadPosition(batch_, lane);
        const Floats inverseW = splat(1.0f) / clip.w;
        hn::StoreInterleaved4(asFloats(project(clip.x, inverseW, viewport, 0)),
                              asFloats(project(clip.y, inverseW, viewport, 1)), clip.z * inverseW,
                              asFloats(codeOf(clip, isProjectable(clip, viewport))), kFloats,
                              memory_.projected + 4 * (first + lane));
        store(clip.x, memory_.clip[0] + first + lane);
        store(clip.y, memory_.clip[1] + first + lane);
        store(clip.z, memory_.clip[2] + first + lane);
        store(clip.w, memory_.clip[3] + first + lane);
      }
      if (draw.geometry->cornerCount == 1) {
        std::copy_n(batch_.outputs[shader::kPointSizeRow], count, memory_.clip[4] + first);
      }
    }
  }

  [[nodiscard]] glm::vec4 clipPosition(std::uint16_t corner) const {
    const std::size_t vertex = corner / 4;
    return {memory_.clip[0][vertex], memory_.clip[1][vertex], memory_.clip[2][vertex], memory_.clip[3][vertex]};
  }

  void addLinesOrPoints(const Geometry& geometry, const Cluster& cluster, PrimitiveSetup& setup) const {
    for (std::uint32_t index = 0; index < cluster.primitiveCount; ++index) {
      const std::uint32_t primitive = cluster.firstPrimitive + index;
      const std::uint16_t* corners = &geometry.clusterCorners[primitive * geometry.cornerCount];
      setup.select(instance_, primitive);
      if (geometry.cornerCount == 2) {
        setup.addLine(clipPosition(corners[0]), clipPosition(corners[1]));
      } else {
        setup.addPoint(clipPosition(corners[0]), memory_.clip[4][corners[0] / 4]);
      }
    }
  }

  HWY_INLINE Corner loadCorner(const std::uint16_t* corners) const {
    const Floats4 values = gather4(memory_.projected, corners, 3);
    return {asInts(values.x), asInts(values.y), values.z, asInts(values.w)};
  }

  void addTriangles(const PreparedDraw& draw, const Cluster& cluster, PrimitiveSetup& setup) {
    const Ints zero = splat(0);
    const Viewport viewport = draw.viewport;
    const Ints roundUp = splat(kSubpixels - 1 - viewport.sampleReach);
    const Ints roundDown = splat(viewport.sampleReach - 1);
    const Ints mirrored = splat(draw.pipeline.mirrored ? -1 : 0);
    const Ints culled = splat(draw.pipeline.cullBackFaces ? -1 : 0);
    const std::uint32_t end = cluster.firstPrimitive + cluster.primitiveCount;

    for (std::uint32_t primitive = cluster.firstPrimitive; primitive < end; primitive += kLanes) {
      const std::uint16_t* corners = &draw.geometry->clusterCorners[3 * primitive];
      const Corner a = loadCorner(corners);
      const Corner b = loadCorner(corners + 1);
      const Corner c = loadCorner(corners + 2);

      const Mask inView = hn::And(hn::FirstN(kFloats, std::min<std::size_t>(end - primitive, kLanes)),
                                  equal(a.code & b.code & c.code & splat(kNeedsClipping - 1), zero));
      const Ints left = hn::Min(hn::Min(a.x, b.x), c.x);
      const Ints right = hn::Max(hn::Max(a.x, b.x), c.x);
      const Ints top = hn::Min(hn::Min(a.y, b.y), c.y);
      const Ints bottom = hn::Max(hn::Max(a.y, b.y), c.y);
      const Mask isSmall = hn::And(less(a.code | b.code | c.code, splat(kNeedsClipping)),
                                   less(hn::Max(right - left, bottom - top), splat(kSmallExtent)));

      const Ints firstX = hn::Max(hn::ShiftRight<kSubpixelBits>(left + roundUp), splat(viewport.first.x));
      const Ints firstY = hn::Max(hn::ShiftRight<kSubpixelBits>(top + roundUp), splat(viewport.first.y));
      const Ints lastX = hn::Min(hn::ShiftRight<kSubpixelBits>(right + roundDown), splat(viewport.last.x));
      const Ints lastY = hn::Min(hn::ShiftRight<kSubpixelBits>(bottom + roundDown), splat(viewport.last.y));
      const Ints area = (b.x - a.x) * (c.y - a.y) - (c.x - a.x) * (b.y - a.y);
      const Ints counterClockwise = hn::BroadcastSignBit(area);
      const Ints isBackFace = hn::Not(counterClockwise ^ mirrored);
      const Mask drawsNothing =
          hn::Or(less((lastX - firstX) | (lastY - firstY) | (isBackFace & culled), zero), equal(area, zero));

      const std::uint32_t small = bitsOf(hn::AndNot(drawsNothing, hn::And(inView, isSmall)));
      const std::uint32_t large = bitsOf(hn::AndNot(isSmall, inView));
      if (small != 0) {
        setUp(a, b, c, {firstX, firstY, lastX, lastY, area, isBackFace}, primitive);
      }
      for (std::uint32_t remaining = small | large; remaining != 0; remaining &= remaining - 1) {
        const int lane = std::countr_zero(remaining);
        if ((small >> lane & 1) != 0) [[likely]] {
          addSetUp(lane);
        } else {
          const std::uint16_t* own = corners + 3 * lane;
          setup.select(instance_, primitive + lane);
          setup.addTriangle(clipPosition(own[0]), clipPosition(own[1]), clipPosition(own[2]));
        }
      }
    }
  }

  struct Shape {
    Ints firstX, firstY, lastX, lastY, area, isBackFace;
  };

  HWY_INLINE void storeQuarter(std::size_t quarter, const Floats4& fields) {
    const Floats4 groups = transpose(fields);
    store(groups.x, memory_.quarters[quarter][0]);
    store(groups.y, memory_.quarters[quarter][1]);
    store(groups.z, memory_.quarters[quarter][2]);
    store(groups.w, memory_.quarters[quarter][3]);
  }

  HWY_INLINE void addSetUp(unsigned lane) {
    const float* const fields = &memory_.quarters[0][lane % 4][lane & ~3u];
    constexpr std::size_t kStep = 4 * kLanes;
    auto* const triangle = reinterpret_cast<std::byte*>(&bins_.add(
        std::bit_cast<PixelPosition>(fields[3 * kStep]), std::bit_cast<PixelPosition>(fields[3 * kStep + 1])));
#pragma GCC unroll 4
    for (std::size_t quarter = 0; quarter < 4; ++quarter) {
      std::memcpy(triangle + 16 * quarter, fields + quarter * kStep, 16);
    }
  }

  /// Fills memory_.quarters.
  HWY_INLINE void setUp(const Corner& a, const Corner& b, const Corner& c, const Shape& shape,
                        std::uint32_t firstPrimitive) {
    // Edges run clockwise, so the steps of a counter-clockwise triangle are negated.
    const Ints flip = hn::BroadcastSignBit(shape.area);
    const Ints stepX0 = ((a.y - b.y) ^ flip) - flip;
    const Ints stepY0 = ((b.x - a.x) ^ flip) - flip;
    const Ints stepX1 = ((c.y - a.y) ^ flip) - flip;
    const Ints stepY1 = ((a.x - c.x) ^ flip) - flip;
    const Ints originX = hn::ShiftLeft<kSubpixelBits>(shape.firstX);
    const Ints originY = hn::ShiftLeft<kSubpixelBits>(shape.firstY);
    const Ints fromAx = originX - a.x;
    const Ints fromAy = originY - a.y;

    const Floats inverseArea = splat(1.0f) / toFloats(hn::Abs(shape.area));
    const Floats riseB = (b.depth - a.depth) * inverseArea;
    const Floats riseC = (c.depth - a.depth) * inverseArea;
    const Floats slopeX = toFloats(stepX1) * riseB + toFloats(stepX0) * riseC;
    const Floats slopeY = toFloats(stepY1) * riseB + toFloats(stepY0) * riseC;
    const Floats pixel = splat(static_cast<float>(kSubpixels));

    storeQuarter(0, {asFloats(stepX0), asFloats(stepX1), asFloats(stepY0), asFloats(stepY1)});
    const Ints value0 = edgeValue(stepX0, stepY0, fromAx, fromAy);
    const Ints value1 = edgeValue(stepX1, stepY1, fromAx, fromAy);
    const Ints value2 = edgeValue(hn::Neg(stepX0 + stepX1), hn::Neg(stepY0 + stepY1), originX - b.x, originY - b.y);
    const Ints eighths = splat((1 << kSampleGridBits) - 1);
    storeQuarter(
        1, {asFloats(hn::ShiftRight<kSampleGridBits>(value0)), asFloats(hn::ShiftRight<kSampleGridBits>(value1)),
            asFloats(hn::ShiftRight<kSampleGridBits>(value2)),
            asFloats((value0 & eighths) | hn::ShiftLeft<8>(value1 & eighths) | hn::ShiftLeft<16>(value2 & eighths) |
                     hn::ShiftLeft<24>(shape.isBackFace))});
    storeQuarter(2, {a.depth + (slopeX * toFloats(fromAx) + slopeY * toFloats(fromAy)), slopeX * pixel, slopeY * pixel,
                     asFloats(splat(static_cast<std::int32_t>(firstPrimitive)) + hn::Iota(kInts, 0))});
    storeQuarter(3, {asFloats(shape.firstX | hn::ShiftLeft<16>(shape.firstY)),
                     asFloats(shape.lastX | hn::ShiftLeft<16>(shape.lastY)),
                     asFloats(splat(static_cast<std::int32_t>(instance_))),
                     asFloats(splat(static_cast<std::int32_t>(drawIndex_)))});
  }

  const PreparedPass& pass_;
  Bins& bins_;
  Memory& memory_;
  Batch batch_;
  std::uint32_t drawIndex_ = 0;
  std::uint32_t instance_ = 0;
  const std::uint32_t* fetchedFrom_ = nullptr;
  std::uint64_t fetchedRows_ = 0;
};

void runGeometryStage(const PreparedPass& pass, Chunk& chunk, Bins& bins, const Scratch& scratch) {
  bins.clear(pass.target->screen);
  GeometryWorker worker(pass, bins, scratch);
  WorkPosition position = chunk.begin;
  while (position != chunk.end) {
    const std::uint64_t unitCount = pass.draws[position.draw].unitCount();
    position.unit = worker.addUnits(static_cast<std::uint32_t>(position.draw), position.unit,
                                    position.draw == chunk.end.draw ? chunk.end.unit : unitCount, chunk.triangleLimit);
    if (position.unit < unitCount) break;
    position = {position.draw + 1, 0};
  }
  chunk.reached = position;
  bins.sortByTile();
}

}  // namespace
}  // namespace marsh::software::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace marsh::software {
const PerSimdTarget<GeometryStage> kGeometryStages = MARSHLIGHT_FOR_EACH_SIMD_TARGET(runGeometryStage);
}
#endif
