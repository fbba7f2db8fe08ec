// From the fragment kernel's outputs into the tile.
// Included once for each instruction set.
#if defined(MARSHLIGHT_TILE_OUTPUT_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef MARSHLIGHT_TILE_OUTPUT_INL
#undef MARSHLIGHT_TILE_OUTPUT_INL
#else
#define MARSHLIGHT_TILE_OUTPUT_INL
#endif

#include "software/interpolation-inl.h"
#include "software/pixel_format-inl.h"

HWY_BEFORE_NAMESPACE();
namespace marsh::software::HWY_NAMESPACE {

/// Writes a shaded batch to each plane of a tile. Where a fragment is not wanted, it goes to the plane's spare place.
class alignas(64) TileOutput {
 public:
  TileOutput(const Batch& batch, Tile& tile, int samples) : batch_(batch), tile_(tile), samples_(samples) {}

  /// The first call for each batch.
  void aim(const std::uint32_t* fragments) {
    const Row discarded = batch_.outputs[shader::kDiscardRow];
    const std::size_t count = batch_.count;
    for (int sample = 0; sample < samples_; ++sample) {
      Ints strays = splat(0);
      for (std::size_t lane = 0; lane < count; lane += kLanes) {
        const Ints words = load<Ints>(fragments + lane);
        const Mask uncovered = equal(words & splat(1 << (kFragmentSampleShift + sample)), splat(0));
        const Ints places =
            select(hn::Or(uncovered, load<Mask>(discarded + lane)), splat(kTilePixels), words & splat(kTilePixels - 1));
        store(places, destinations_[sample] + lane);
        strays = strays | (places ^ (hn::Broadcast<0>(places) + (hn::Iota(kInts, 0) & splat(kBlockSide - 1))));
      }
      inRuns_[sample] = !any(hn::Not(equal(strays, splat(0))));
    }
  }

  /// For a draw that may discard. Tests depth again, since a fragment shaded after the first test may hide these.
  void writeDepths(const Interpolator& interpolator) {
    for (int sample = 0; sample < samples_; ++sample) {
      writeDepths(interpolator.depths(sample), destinations_[sample], tile_.planes[sample].depths);
      inRuns_[sample] = false;
    }
  }

  void replace(TargetFormat format) {
    if (format == TargetFormat::Depth) return;
    const std::size_t count = batch_.count;
    for (std::size_t lane = 0; lane < count; lane += kLanes) {
      const Floats4 color = loadColor(lane);
      store(format == TargetFormat::Color ? encodePixels(color) : encodeBytes(color), pixels_[0] + lane);
    }
    for (int sample = 0; sample < samples_; ++sample) scatter(pixels_[0], sample, 0, count);
  }

  /// No two of the fragments from `begin` to `end` share a sample.
  void blend(std::size_t begin, std::size_t end) {
    for (int sample = 0; sample < samples_; ++sample) gather(pixels_[sample], sample, begin, end);
    for (std::size_t lane = begin; lane < end; lane += kLanes) {
      const Floats4 color = loadColor(lane);
      Ints behind = load<Ints>(pixels_[0] + lane - begin);
      Ints blended = over(color, behind);
      store(blended, pixels_[0] + lane - begin);
      for (int sample = 1; sample < samples_; ++sample) {
        // Away from edges, the samples of a pixel are equal.
        const Ints previous = std::exchange(behind, load<Ints>(pixels_[sample] + lane - begin));
        if (any(hn::Not(equal(behind, previous)))) blended = over(color, behind);
        store(blended, pixels_[sample] + lane - begin);
      }
    }
    for (int sample = 0; sample < samples_; ++sample) scatter(pixels_[sample], sample, begin, end);
  }

 private:
  static HWY_INLINE Ints over(const Floats4& color, Ints pixels) {
    const Floats4 behind = decodePixels(pixels);
    const Floats through = splat(1.0f) - color.w;
    return encodePixels({color.x + behind.x * through, color.y + behind.y * through, color.z + behind.z * through,
                         color.w + behind.w * through});
  }

  void writeDepths(Row exactDepths, std::uint32_t* destinations, float* nearest) const {
    const std::size_t count = batch_.count;
    alignas(64) std::int32_t places[kBatchSize];
    alignas(64) float depths[kBatchSize];
    for (std::size_t lane = 0; lane < count; lane += kLanes) {
      const Ints pixel = load<Ints>(destinations + lane);
      const Ints blockColumn = pixel & splat(kTileSide - kBlockSide);
      const Ints rowInBlock = pixel & splat((kBlockSide - 1) * kTileSide);
      store((pixel ^ blockColumn ^ rowInBlock) | hn::ShiftLeft<kBlockBits>(blockColumn) |
                hn::ShiftRight<kTileBits - kBlockBits>(rowInBlock),
            places + lane);
      // Dropped fragments always pass, which keeps the branch below predictable.
      store(hn::IfThenZeroElse(equal(pixel, splat(kTilePixels)), load(exactDepths + lane)), depths + lane);
    }
    nearest[kTilePixels] = 0.0f;
    for (std::size_t lane = 0; lane < count; ++lane) {
      if (depths[lane] >= nearest[places[lane]]) {
        nearest[places[lane]] = depths[lane];
      } else {
        destinations[lane] = kTilePixels;
      }
    }
  }

  [[nodiscard]] HWY_INLINE Floats4 loadColor(std::size_t lane) const {
    return {hn::LoadU(kFloats, batch_.outputs[0] + lane), hn::LoadU(kFloats, batch_.outputs[1] + lane),
            hn::LoadU(kFloats, batch_.outputs[2] + lane), hn::LoadU(kFloats, batch_.outputs[3] + lane)};
  }

  /// Calls `copy(inBatch, inTile, bytes)` for the fragments from `begin` to `end`. `pixels` starts at `begin`.
  template <class Copy>
  HWY_INLINE void forEachPlace(std::uint32_t* pixels, int sample, std::size_t begin, std::size_t end,
                               const Copy& copy) {
    std::uint32_t* const colors = tile_.planes[sample].colors;
    const std::uint32_t* const places = destinations_[sample] + begin;
    if (inRuns_[sample] && (begin | end) % kBlockSide == 0) {
#pragma GCC unroll 4
      for (std::size_t lane = 0; lane < end - begin; lane += kBlockSide) {
        copy(pixels + lane, colors + places[lane], kBlockSide * sizeof *pixels);
      }
      return;
    }
#pragma GCC unroll 8
    for (std::size_t lane = 0; lane < end - begin; ++lane) copy(pixels + lane, colors + places[lane], sizeof *pixels);
  }

  HWY_INLINE void gather(std::uint32_t* pixels, int sample, std::size_t begin, std::size_t end) {
    forEachPlace(pixels, sample, begin, end,
                 [](void* inBatch, const void* inTile, std::size_t bytes) { std::memcpy(inBatch, inTile, bytes); });
  }

  HWY_INLINE void scatter(std::uint32_t* pixels, int sample, std::size_t begin, std::size_t end) {
    forEachPlace(pixels, sample, begin, end,
                 [](const void* inBatch, void* inTile, std::size_t bytes) { std::memcpy(inTile, inBatch, bytes); });
  }

  std::uint32_t pixels_[kMaxSamples][kBatchSize];
  /// Places in TilePlane::colors.
  std::uint32_t destinations_[kMaxSamples][kBatchSize];
  /// Whether each four fragments go to four pixels in a row, as they do inside a large triangle.
  bool inRuns_[kMaxSamples];
  const Batch& batch_;
  Tile& tile_;
  int samples_;
};

}  // namespace marsh::software::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
